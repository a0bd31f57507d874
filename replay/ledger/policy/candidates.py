"""Which results may be decisions, as opposed to records, lists and plain figures. Most results are none."""

import re
from functools import lru_cache
from itertools import islice
from typing import Any

from replay.language.benefits import benefits_in, benefits_named, mentions
from replay.language.folding import fold
from replay.ledger.done import Deed
from replay.ledger.fields import leaves, spelt_out

_BRIEF = 600  # characters
_FEW = 12  # fields
_RULING = re.compile(r"approv|eligib|allow|grant|den[iy]|declin|reject|decision|verdict|qualif|entitl", re.IGNORECASE)
_DECIDES = re.compile(
    rf"{_RULING.pattern}|decide|polic|auth|exception|limit|offer|request|review|appeal|dispute|retention"
    r"|manager|supervisor|escalat|evaluat|assess|adjust|rul(?:e|ing)",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d]{2}")
_NO_CONTENT = re.compile(r"(?:HTTP\S* )?204 No Content\s*", re.IGNORECASE)
_ENVELOPES = ("data", "result", "response", "body")


def may_decide(deed: Deed, question: str, result: str) -> bool:
    """A long result is a record or a document, unless the name of one of its own fields says otherwise."""
    if isinstance(deed.payload, dict) and _names_a_ruling(deed.payload):
        return True
    if not 0 < len(result) <= _BRIEF or _NO_CONTENT.fullmatch(result) or not _has_few_fields(deed.payload):
        return False
    if _decides(deed.call.name) or next(leaves(deed.payload), ("", None))[1] is False:
        return True
    return bool(_WORD.search(result)) and (
        _speaks_of_a_ruling(result) or is_for_a_benefit(deed) or (bool(benefits_in(question)) and not _is_goods(deed))
    )


def is_for_a_benefit(deed: Deed) -> bool:
    """By its tool's name or its arguments."""
    return _decides(deed.call.name) or bool(benefits_named(spelt_out(deed.call.arguments[:_BRIEF])))


def is_a_ruling(deed: Deed) -> bool:
    """Its tool is named for deciding, not for doing."""
    return bool(_DECIDES.search(deed.call.name))


def has_ruling_words(result: str) -> bool:
    """English words of refusal, such as "expired" and "blocked", are as usual in a mere failure."""
    return (
        bool(_RULING.search(result))
        or mentions("part", words := fold(spelt_out(result)))
        or (not result.isascii() and mentions("refusal", words))
    )


def _speaks_of_a_ruling(result: str) -> bool:
    words = fold(spelt_out(result))
    return any(mentions(cue, words) for cue in ("refusal", "grant", "part")) or bool(benefits_named(words))


def _is_goods(deed: Deed) -> bool:
    """A catalogue's record decides nothing, whatever discount the user spoke of."""
    return not deed.action.changes and any(key.lower() == "sku" for key, _ in leaves(deed.payload))


def _has_few_fields(payload: Any) -> bool:
    return next(islice(leaves(payload), _FEW, None), None) is None


def _names_a_ruling(record: dict[str, Any]) -> bool:
    inner = (key for envelope in map(record.get, _ENVELOPES) if isinstance(envelope, dict) for key in envelope)
    return any(map(_is_ruling, (*record, *inner, str(record.get("status"))[:_BRIEF])))


@lru_cache(maxsize=4096)
def _is_ruling(name: object) -> bool:
    return bool(_RULING.search(str(name)))


@lru_cache(maxsize=1024)
def _decides(tool: str) -> bool:
    return bool(_DECIDES.search(tool) or benefits_named(spelt_out(tool)))
