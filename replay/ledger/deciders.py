"""Which calls ask for a decision, as opposed to looking up a record or carrying out an order."""

import re
from functools import lru_cache
from typing import Any

from replay.language.benefits import benefits_named
from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.ledger.fields import spelt_out
from replay.ledger.limits import sizes_in
from replay.ledger.verdicts import PROSE, is_principal, rules_on_something

# In the name of a tool that gives decisions.
_WEIGHS = re.compile(
    r"approv|eligib|auth(?:ori|$)|qualif|deci[sd]|adjudic|evaluat|polic|ruling|exception|entitle|assess|verdict"
    r"|underwrit|negotiat|rules"
)
_DECIDES = re.compile(
    rf"{_WEIGHS.pattern}|grant|request|adjust|offer|terms|limit|waiv|retention|perk|benefit|concession|courtesy|dispute"
    r"|supervisor|manager|allowance|^review"
)
# A long result with none of these in a name or a status is no decision, and most results are none.
_SIGNS = re.compile(
    r"approv|eligib|allow|permit|authori|grant|award|den[iy]|declin|reject|refu[sn]|qualif|covered|warranty"
)
# A short result may also say no, or give a cap, in these ways.
_FALLS_SHORT = re.compile(
    r"false|max|cap\b|capped|partial|counter|exceed|expired|exclu|polic|verdict|decision|\bnot?[_ \"](?!found)"
)
_PROPOSES = re.compile(r'"action"|discount|refund|waive|benefit|upgrade|late.check')  # in the arguments
_ANSWERS = re.compile(
    r"\b(?:approved|eligible|granted|authori[sz]ed|qualifies|covered|denied|requested)\b(?! (?:at|by|on))"
)
_ROUTINE = frozenset({"cancellation", "returning", "lending"})  # as often plain operations as favours
_ENVELOPES = ("data", "result", "policy", "fare", "terms")


def weighs(deed: Deed) -> bool:
    return bool(_WEIGHS.search(spelt_out(deed.call.name)))


def seeks_a_decision(
    deed: Deed, subject: frozenset[str], fields: list[tuple[str, Any]], arguments: list[tuple[str, Any]]
) -> bool:
    """The result may show it, or the tool's name, or a benefit that the arguments propose."""
    if any(is_principal(name) or _ANSWERS.search(name) for name, _ in fields) or rules_on_something(fields):
        return True
    proposed = subject - _ROUTINE and (deed.action.changes or sizes_in(arguments))
    return _asks_a_favour(deed) or bool(proposed or (subject and _is_dispatched(arguments)))


def may_decide(deed: Deed, ledger: Ledger) -> bool:
    """A quick test that most results fail."""
    if deed.result is None or not isinstance(deed.payload, str | dict | list | bool):
        return False
    text = ledger.messages[deed.result].text
    if len(text) <= PROSE:
        asked = _seeks(deed.call.name) or bool(_PROPOSES.search(deed.call.arguments))
        return asked or bool(_SIGNS.search(lower := text.lower()) or _FALLS_SHORT.search(lower)) or not text.isascii()
    return isinstance(deed.payload, dict) and (_is_no_routine(deed.call.name) or _has_sign(deed.payload))


@lru_cache(maxsize=1024)
def _seeks(tool: str) -> bool:
    return bool(_DECIDES.search(name := spelt_out(tool)) or benefits_named(name))


@lru_cache(maxsize=1024)
def _is_no_routine(tool: str) -> bool:
    """What a cancellation or an exchange returns at length is the changed record."""
    return bool(_DECIDES.search(name := spelt_out(tool)) or benefits_named(name) - _ROUTINE - {"replacement"})


def _asks_a_favour(deed: Deed) -> bool:
    name = spelt_out(deed.call.name)
    return _seeks(deed.call.name) and bool(
        not deed.action.changes or _DECIDES.search(name) or benefits_named(name) - _ROUTINE
    )


def _has_sign(record: dict[str, Any]) -> bool:
    inner = (record.get(key) for key in _ENVELOPES)
    names = (*record, *(key for value in inner if isinstance(value, dict) for key in value))
    return _is_sign(f"{record.get('status')} {record.get('decision')}"[:80]) or any(map(_is_sign, names))


@lru_cache(maxsize=4096)
def _is_sign(name: str) -> bool:
    return bool(_SIGNS.search(str(name).lower()))


def _is_dispatched(arguments: list[tuple[str, Any]]) -> bool:
    """One tool for many operations names the operation in an argument."""
    return any(name in ("action", "operation", "benefit") for name, _ in arguments)
