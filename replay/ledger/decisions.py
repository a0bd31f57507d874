"""The book of decisions: what tools and policy services granted or refused, and up to how much."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from replay.language.benefits import Unit, amounts_in, benefits_in, benefits_named
from replay.language.numbers import numbers_in
from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.ledger.fields import own_fields, spelt_out
from replay.ledger.limits import is_limit, limits_of, sizes_in
from replay.ledger.verdicts import PROSE, is_principal, is_unsettled, lists_a_grant, result_fields, verdicts_in

# In the name of a tool that gives decisions.
_DECIDES = re.compile(
    r"approv|eligib|auth(?:ori|$)|grant|qualif|deci[sd]|adjudic|evaluat|polic|request|ruling|adjust|exception|offer|terms|limit|waiv"
)
# A long result with none of these in a name or a status is no decision, and most results are none.
_SIGNS = re.compile(
    r"approv|eligib|allow|permit|authori|grant|award|den[iy]|declin|reject|refu[sn]|qualif|covered|warranty"
)
_ASIDE = re.compile(r"altern|offer|suggest|instead|option|payment")
_CODE = re.compile(r"\b(?:[A-Z]+-?\d[A-Z0-9-]*|\d+[A-Z][A-Z0-9]+|(?<=#)\d+)\b")
_AMENDS = re.compile(r"modif|updat|chang|overrid")  # such a call may have reached the same end another way
_ENVELOPES = ("data", "result", "policy", "fare", "terms")
_ID = re.compile(r"\S*\d\S*")


class Decision(Struct):
    deed: Deed
    benefits: frozenset[str]  # empty where nothing says what it is about
    granted: bool
    limits: dict[Unit, float] = {}  # the most that may be given; a refusal can name it too
    requested: frozenset[float] = frozenset()  # amounts that were asked for, above any limit
    sought: bool = False  # it answers a request, and is no mere field of a record

    @property
    def restricts(self) -> bool:
        return bool(self.limits) or not self.granted

    @property
    def targets(self) -> frozenset[str]:
        values = (value for _, value in own_fields(self.deed.arguments) if isinstance(value, str))
        return frozenset(value for value in values if 2 < len(value) < 40 and _ID.fullmatch(value))

    def is_for_another_than(self, text: str) -> bool:
        """Whether the text names an id like the call's own, and not the call's own."""
        own = {found for target in self.targets for found in _CODE.findall(target)}
        named = {code for code in _CODE.findall(text) if _shape(code) in map(_shape, own)}
        return bool(named) and not named & own


def _shape(code: str) -> str:
    return re.sub(r"[A-Z0-9]", "x", code)


def read_decisions(ledger: Ledger) -> list[Decision]:
    """Empty unless something was refused or limited, since only then can a reply contradict it."""
    stated = [list(_stated(deed, ledger)) if _may_decide(deed, ledger) else [] for deed in ledger.done]
    if not any(decision.restricts for decisions in stated for decision in decisions):
        return []
    return [decision for deed, own in zip(ledger.done, stated, strict=True) for decision in own or _by_doing(deed)]


def _may_decide(deed: Deed, ledger: Ledger) -> bool:
    if deed.result is None or not isinstance(deed.payload, str | dict | list):
        return False
    text = ledger.messages[deed.result].text
    if len(text) <= PROSE:
        asked = _seeks(deed.call.name) or '"action"' in deed.call.arguments
        return asked or bool(_SIGNS.search(text.lower())) or not text.isascii()
    return isinstance(deed.payload, dict) and (_seeks(deed.call.name) or _has_sign(deed.payload))


@lru_cache(maxsize=1024)
def _seeks(tool: str) -> bool:
    return bool(_DECIDES.search(name := spelt_out(tool)) or benefits_named(name))


def _has_sign(record: dict[str, Any]) -> bool:
    inner = (record.get(key) for key in _ENVELOPES)
    names = (*record, *(key for value in inner if isinstance(value, dict) for key in value))
    return _is_sign(f"{record.get('status')} {record.get('decision')}"[:80]) or any(map(_is_sign, names))


@lru_cache(maxsize=4096)
def _is_sign(name: str) -> bool:
    return bool(_SIGNS.search(str(name).lower()))


def _stated(deed: Deed, ledger: Ledger) -> Iterator[Decision]:
    """One for the call's own subject, and one for each other benefit that a field names."""
    fields, arguments = result_fields(deed), list(own_fields(deed.arguments))
    subject = benefits_named(spelt_out(deed.call.name)) | _benefits_of(arguments)
    answered = any(is_principal(name) for name, _ in fields)
    sought = (
        answered or _seeks(deed.call.name) or (bool(subject) and (deed.action.changes or _is_dispatched(arguments)))
    )
    verdicts, sizes = verdicts_in(deed, fields, asked=sought), sizes_in(fields)
    sized = any(is_limit(name) or not deed.failed for name, _ in sizes)
    if is_unsettled(fields) or lists_a_grant(deed) or not (verdicts or sized):
        return
    question = next((said.text for said in reversed(ledger.messages[: deed.message]) if said.role == "user"), "")
    if not subject and any(not benefits_named(name) for name, _ in verdicts or sizes):
        subject = _benefits_of(field for field in fields if field[0] not in dict(verdicts))
        subject |= benefits_in(question) if sought else subject
    general = [verdict for name, verdict in verdicts if not benefits_named(name) - subject]
    topics = {subject: all(general)} if general or subject or sought else {}
    for name, verdict in [*verdicts, *((name, True) for name, _ in sizes if is_limit(name))]:
        if other := benefits_named(name) - subject:
            topics.setdefault(other, verdict)
    for topic, granted in topics.items():
        own = [(name, size) for name, size in sizes if (benefits_named(name) - subject or subject) == topic]
        limits = limits_of(own, topic, settled=granted and (bool(general) or sought))
        asked = {size for name, size in own if "requested" in name} | _asked(arguments, question)
        requested = frozenset(size for size in asked if size > max(limits.values(), default=0))
        if limits or verdicts or deed.action.changes:
            partly = not limits and any(
                general
            )  # one thing was refused and another granted, and they cannot be told apart
            yield Decision(deed, topic, granted or partly, limits, requested, sought)


def _is_dispatched(arguments: list[tuple[str, Any]]) -> bool:
    """One tool for many operations names the operation in an argument."""
    return any(name in ("action", "operation", "benefit") for name, _ in arguments)


def _asked(arguments: list[tuple[str, Any]], question: str) -> set[float]:
    phrases = [value for _, value in arguments if isinstance(value, str) and " " in value and len(value) <= PROSE]
    written = [
        *(number for phrase in phrases for number in numbers_in(phrase)),
        *(a.number for a in amounts_in(question)),
    ]
    return {size for _, size in sizes_in(arguments)} | {number.value for number in written}


def _by_doing(deed: Deed) -> list[Decision]:
    """A benefit that a call has given is granted, whatever was said before."""
    if deed.outcome != "succeeded" or not deed.action.changes:
        return []
    gave = benefits_named(spelt_out(deed.call.name))
    return [Decision(deed, gave, True)] if gave or _AMENDS.search(deed.call.name.lower()) else []


def _benefits_of(fields: Iterable[tuple[str, Any]]) -> frozenset[str]:
    """Those that the field names give; failing that, those of short values, such as `"type": "refund"`."""
    listed = [(name, value) for name, value in fields if not _ASIDE.search(name)]
    texts = (spelt_out(value) for _, value in listed if isinstance(value, str) and len(value) <= PROSE)
    return benefits_named(" ; ".join(name for name, _ in listed)) or benefits_in(" ; ".join(texts))
