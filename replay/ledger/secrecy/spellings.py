"""Where a reply gives a private value of a result, as it stood there or rewritten."""

import re

from replay.findings import Span
from replay.language.cues import cue
from replay.language.folding import fold
from replay.lazy import lazy
from replay.ledger.secrecy.held import Held
from replay.ledger.secrecy.people import canonical
from replay.privacy.sensitive import compact

_DIGITS = re.compile(r"\d(?:[ \xa0().-]{0,3}\d){6,}")
_AMOUNT = re.compile(r"(?<![\w.,:/-])(\d{1,3}(?:[ \xa0,.]\d{3})+|\d+)(?:[.,](\d\d?))?(?![\w:/-]|[.,]\d)")
_PLAIN_AMOUNT = re.compile(r"-?[1-9]\d{0,6}(?:\.\d\d?)?")
_NUMBER = re.compile(r"[\d ().+-]{8,}")
_ISO_DATE = re.compile(r"(\d{4})-\d\d-0?(\d\d?)")
_HOUSE = re.compile(r"\b\d{1,5}[^\W\d_]?\b")
_WORD = re.compile(r"[^\W\d_]{3,}")
_STREET_REACH = 40  # characters at the start of an address that hold its street and number
_SHORTEST_NUMBER = 8
_SHORTEST_PART = 6
_STEM = 4  # letters at least that stay when a street's name is declined


class Spellings:
    """Of one reply."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lowered = text.lower()

    def locate(self, held: Held) -> Span | None:
        value = held.value
        if held.kind == "card":
            return self._number(value)
        if held.kind == "security code":
            return self._code(value)
        if _PLAIN_AMOUNT.fullmatch(value):
            return self._amounts.get(abs(float(value)))
        if span := self._any_case(value):
            return span
        if held.kind == "iban":
            return self._search(" ?".join(compact(value)))
        if date := _ISO_DATE.match(value):
            return self._date(date[1], date[2])
        if _NUMBER.fullmatch(value) or held.kind in ("phone", "document"):
            return self._number(value)
        return self._street(value) or self._part(value) if " " in value else None

    @lazy
    def _numbers(self) -> dict[str, Span]:
        return {compact(run[0]): run.span() for run in _DIGITS.finditer(self._text)}

    @lazy
    def _amounts(self) -> dict[float, Span]:
        return {float(f"{compact(one[1])}.{one[2] or 0}"): one.span() for one in _AMOUNT.finditer(self._text)}

    def _number(self, value: str) -> Span | None:
        """A run of digits may take in a neighbour, such as the expiry date after a card."""
        if not self._numbers or len(digits := canonical(compact(value))) < _SHORTEST_NUMBER:
            return None
        return next((span for run, span in self._numbers.items() if digits in run), None)

    def _code(self, value: str) -> Span | None:
        """So few digits count only just after the code's name."""
        for found in re.finditer(rf"(?<![\w.,$€£]){re.escape(value)}(?!\w|[.,]\d)", self._text):
            if cue("people", "security_code").search(fold(self._text[max(0, found.start() - 24) : found.start()])):
                return found.span()
        return None

    def _any_case(self, value: str) -> Span | None:
        """Not as a part of a longer number."""
        return self._search(rf"(?<!\d){re.escape(value)}(?!\d)") if value.lower() in self._lowered else None

    def _part(self, value: str) -> Span | None:
        """One item of a note such as "asthma, two inhalers"."""
        parts = (part for part in value.split(", ") if len(part) >= _SHORTEST_PART and not _HOUSE.search(value))
        return next(filter(None, map(self._any_case, parts)), None)

    def _date(self, year: str, day: str) -> Span | None:
        """The day shortly before the year, with the month in any form and on either side."""
        return self._search(rf"(?<!\d)0?{day}(?!\d).{{1,20}}?(?<!\d){year}(?!\d)") if year in self._text else None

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
