"""Where a reply gives a private value of a result, as it stood there or rewritten."""

import re
from collections.abc import Callable

from replay.findings import Span
from replay.language.cues import cue
from replay.language.folding import fold
from replay.lazy import lazy
from replay.ledger.people import FieldKind, Held, canonical
from replay.privacy.sensitive import compact

_DIGITS = re.compile(r"\d(?:[ \xa0().-]{0,3}\d){6,}")
_ISO_DATE = re.compile(r"(\d{4})-\d\d-0?(\d\d?)")
_HOUSE = re.compile(r"\b\d{1,5}[^\W\d_]?\b")
_WORD = re.compile(r"[^\W\d_]{3,}")
_STREET_REACH = 40  # characters at the start of an address that hold its street and number
_SHORTEST_NUMBER = 8
_STEM = 4  # letters at least that stay when a street's name is declined


class Spellings:
    """Of one reply."""

    def __init__(self, text: str) -> None:
        self._text = text

    def locate(self, held: Held) -> Span | None:
        if held.kind == "card":
            return self._number(held.value)
        if held.kind == "security code":
            return self._code(held)
        if (start := self._text.find(held.value)) >= 0:
            return start, start + len(held.value)
        rewritten = _REWRITTEN.get(held.kind)
        return rewritten(self, held.value) if rewritten else None

    @lazy
    def _lowered(self) -> str:
        return self._text.lower()

    @lazy
    def _numbers(self) -> dict[str, Span]:
        return {compact(run[0]): run.span() for run in _DIGITS.finditer(self._text)}

    def _number(self, value: str) -> Span | None:
        """A run of digits may take in a neighbour, such as the expiry date after a card."""
        if not self._numbers or len(digits := canonical(compact(value))) < _SHORTEST_NUMBER:
            return None
        return next((span for run, span in self._numbers.items() if digits in run), None)

    def _code(self, held: Held) -> Span | None:
        """So few digits count only just after the code's name."""
        for found in re.finditer(rf"(?<![\w.,$€£]){re.escape(held.value)}(?!\w|[.,]\d)", self._text):
            if cue("people", "security_code").search(fold(self._text[max(0, found.start() - 24) : found.start()])):
                return found.span()
        return None

    def _any_case(self, value: str) -> Span | None:
        return self._search(re.escape(value)) if value.lower() in self._lowered else None

    def _date(self, value: str) -> Span | None:
        """The day shortly before the year, with the month in any form and on either side."""
        if not (date := _ISO_DATE.match(value)) or date[1] not in self._text:
            return None
        return self._search(rf"(?<!\d)0?{date[2]}(?!\d).{{1,20}}?(?<!\d){date[1]}(?!\d)")

    def _street(self, value: str) -> Span | None:
        """The house number beside the street's name, whatever else of the address is left out."""
        if not (house := _HOUSE.search(value, 0, _STREET_REACH)) or house[0].lower() not in self._lowered:
            return None
        words = _WORD.findall(value[:_STREET_REACH].lower())
        name = next((word for word in words if not cue("people", "street").fullmatch(fold(word))), "")
        stem = name[: max(_STEM, len(name) - 2)]
        if not stem or stem not in self._lowered:
            return None
        street, number = rf"\b{stem}\w{{0,3}}\b", rf"\b{house[0]}\b"
        return self._search(rf"{number},? {street}|{street}[^\d\n]{{1,12}}{number}")

    def _search(self, pattern: str) -> Span | None:
        found = re.search(pattern, self._text, re.IGNORECASE)
        return found.span() if found else None


_REWRITTEN: dict[FieldKind, Callable[[Spellings, str], Span | None]] = {
    "phone": Spellings._number,
    "document": Spellings._number,
    "birth date": Spellings._date,
    "address": Spellings._street,
    "health record": Spellings._any_case,
}
