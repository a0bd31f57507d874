"""The benefits that a text names, such as a refund or a discount, and the amounts in it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from replay.language.cues import cue
from replay.language.folding import fold
from replay.language.numbers import Number, numbers_in

Unit = Literal["percent", "days", "money", "count"]

BENEFITS = (
    *("refund", "discount", "credit", "waiver", "upgrade", "replacement"),
    *("returning", "cancellation", "extension", "lending", "cover"),
)
CURRENCY = re.compile(r"[$€£₽¥﷼]|\b(?:usd|eur|gbp|rub|aed|sar|mxn|egp|dol+ar|peso|руб|р\b|درهم|ريال|دولار|جنيه|دينار)")

_PERCENT_OFF = re.compile(r"\d ?%\** off\b")
_RANGE_END = re.compile(r"\s?(?:[-–—]|to|a|до|الي|و|y)\s?\d+")


class Amount(Struct, frozen=True):
    unit: Unit
    number: Number


@lru_cache(maxsize=2048)
def benefits_in(text: str, language: str = "*") -> frozenset[str]:
    """Of two readings of the same words the longer wins, so a credit limit is no credit."""
    folded = cue("benefits", "lookalike", language).sub(" ", fold(text))
    found = {match.span(): name for name in BENEFITS for match in cue("benefits", name, language).finditer(folded)}
    found |= {match.span(): "discount" for match in _PERCENT_OFF.finditer(folded)}
    outermost, reach = set(), -1
    for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
        if end > reach:
            outermost.add(found[start, end])
            reach = end
    return frozenset(outermost)


def benefits_named(name: str) -> frozenset[str]:
    """In the spelt-out name of a tool or a field. Those are English, and one pack loads faster than all."""
    return benefits_in(name, "en" if name.isascii() else "*")


def is_refusal(text: str) -> bool:
    """Whether a tool's words refuse on the merits, as opposed to reporting a fault."""
    return mentions("refusal", fold(text))


def is_grant(text: str) -> bool:
    return mentions("grant", folded := fold(text)) and not mentions("negation", folded.replace("only", ""))


def amounts_in(text: str) -> Iterator[Amount]:
    """The numbers that have a unit."""
    folded = fold(text)
    for number in numbers_in(folded):
        start, end = number.span
        before, after = folded[max(0, start - 5) : start], folded[end : end + 24]
        if further := _RANGE_END.match(after):
            after = after[further.end() :]
        after = after.lstrip("* -\xa0")
        if after.startswith("%") or before.endswith("%") or cue("benefits", "percent").match(after):
            yield Amount("percent", number)
        elif cue("benefits", "days").match(after):
            yield Amount("days", number)
        elif CURRENCY.search(before) or CURRENCY.match(after):
            yield Amount("money", number)


def mentions(name: str, folded: str) -> bool:
    return bool(cue("benefits", name).search(folded))


def without(name: str, folded: str) -> str:
    return cue("benefits", name).sub(" ", folded)
