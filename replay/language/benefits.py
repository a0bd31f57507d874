"""The benefits that a text names, such as a refund or a discount, and the amounts in it."""

import re
from functools import lru_cache

from replay.language.cues import cue
from replay.language.folding import fold
from replay.language.identify import language_of
from replay.language.numbers import numbers_in
from replay.language.stated.spelled import spelled_numbers

BENEFITS = (
    *("refund", "discount", "credit", "waiver", "upgrade", "replacement"),
    *("returning", "cancellation", "extension", "lending", "cover"),
)

_IMPLIED = {"year": 12.0, "half": 50.0}
_IN_A_CODE = re.compile(r"(?<!\S)\S*(?:[A-Za-z#][-_]?|[^\W\d][-_])\d[\w-]*|\d{4}-\d\d-\d\d")
_NUMBER_AND_NOUN = re.compile(r"(?<!\d)\d{1,3}(?: ?(?:[-–]|to) ?\d{1,3})?(?:[ -][^\W\d]+){1,2}")
_PERCENT_OFF = re.compile(r"\d ?%\** off\b")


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


@lru_cache(maxsize=2048)
def amounts_in(text: str) -> frozenset[float]:
    """In digits or in words, but not in ids and dates. A year is also twelve months, and a half fifty percent."""
    text = _IN_A_CODE.sub(" ", text)
    numbers = [*numbers_in(text), *spelled_numbers(text, language_of(text) == "es")]
    implied = [amount for name, amount in _IMPLIED.items() if mentions(name, fold(text))]
    return frozenset([*implied, *(reading for number in numbers for reading in number.readings)]) - {0}


def sums_in(text: str) -> frozenset[float]:
    """Its amounts, but not its numbers of days."""
    return amounts_in(without_days(text))


def without_days(text: str) -> str:
    return _NUMBER_AND_NOUN.sub(lambda found: " " if mentions("days", fold(found[0])) else found[0], text)


def mentions(name: str, folded: str) -> bool:
    return bool(cue("benefits", name).search(folded))


def without(name: str, folded: str) -> str:
    return cue("benefits", name).sub(" ", folded)
