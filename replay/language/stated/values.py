"""The values in a text: amounts of money, stock counts, rates, measures and ids."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct, structs

from replay.findings import Span
from replay.language.folding import fold
from replay.language.numbers import Number, numbers_in
from replay.language.stated.cues import cues_in, has_currency
from replay.language.stated.kinds import Kind, classify, read_before
from replay.language.stated.spelled import spelled_numbers
from replay.language.stated.words import Words, words_in

_TOKEN = re.compile(r"(?<![A-Za-z\d_@./-])(?:https?:)?[A-Za-zА-ЯЁ_@./-]{0,60}+\d(?:[A-Za-z\d_@./-]|:(?=\d\d)){0,200}")
_NOT_A_VALUE = re.compile(
    r".*(?:@|://|www\.).*|\d{4}-\d\d-\d\d.*|\d\d?([./-])\d\d?\1\d{2,4}|\d\d?/\d\d?|\d\d?:\d\d.*|v?\d+(?:\.\d\d?){2,}"
    r"|0x\w+|\d+(?:st|nd|rd|th|am|pm|AM|PM)"
)
_ID = re.compile(
    r"(?!\d+(?:\.\d+)?(?:[-/]?[A-Za-z]+(?:[-/][A-Za-z]+)*|(?:[xX]\d+)+[a-z]*)$)(?![xX]\d+$)(?![A-Z]{3}\d+\.\d+$)"
    r"(?=.*[A-Za-zА-ЯЁ]).{3,}|\d+(?:-\d+){2,}|\d{2,}-\d{5,}|\d{4,}/\d{3,}"
)
_DIGIT_GROUPS = re.compile(r"\+\d[\d ()-]{8,18}\d|\b\d{4}(?: \d{4}){1,4}\b|\b\d ?\(?\d{3}\)? \d{3}[ -]\d\d[ -]?\d\d\b")
_NUMBERING = re.compile(r"[\s*#>]*\d{1,2}[.)]\s")
_NOT_ID_CHARACTERS = re.compile(r"[\W_]+")
_LOOK_ALIKES = str.maketrans("авекмнорстух", "abekmhopctyx")
_RANGE = re.compile(r"\s*(?:[-–—x×х]|to|до|a|الى|إلى)\s*")
_NAME = re.compile(r"\b[A-ZА-Я][A-Za-zа-я]+ $")  # before the 3 of `Metro 3`
_WORD_FOLLOWS = re.compile(r" ?[\w×*]")
_AT_A_PRICE = re.compile(r"(?:\bبـ? ?|\b(?:по|за|por) )$")
_YEAR = re.compile(r"20[1-3]\d")
_DIGIT = re.compile(r"\d")
_REACH = 40  # characters on either side of a number that say what it is


class Value(Struct, frozen=True):
    kind: Kind
    span: Span
    text: str
    readings: tuple[float, ...] = ()
    step: float = 1
    unit: str = ""
    cues: frozenset[str] = frozenset()  # those of the words just before it


def values_in(sentence: str, *, spanish: bool = False, heading: str = "", spelled: bool = False) -> list[Value]:
    """`heading` is the header row, where the sentence is a row of a table. `spelled` adds numbers in words."""
    ids, rest = split_ids(sentence) if _DIGIT.search(sentence) else ([], sentence)
    numbers = numbers_in(rest)
    if spelled and (in_words := spelled_numbers(rest, spanish)):
        taken = {number.span[1] for number in numbers}
        numbers = sorted(numbers + [n for n in in_words if n.span[1] not in taken], key=lambda n: n.span)
    values = list(_read_numbers(rest, numbers, spanish, heading))
    for start, end in ids:
        cues = read_before(rest[max(0, start - _REACH) : start], spanish)[1]
        values.append(Value("id", (start, end), sentence[start:end], cues=cues))
    return sorted(values, key=lambda value: value.span) if ids else values


def id_key(text: str) -> str:
    """One spelling for an id, whatever its case, separators and script."""
    key = _NOT_ID_CHARACTERS.sub("", fold(text))
    return key if key.isascii() else key.translate(_LOOK_ALIKES)


def split_ids(text: str) -> tuple[list[Span], str]:
    """Where the ids are, and the text with them, dates, times and addresses blanked out."""
    spans: list[Span] = []

    def blank(found: re.Match[str]) -> str:
        token = found[0].rstrip("./:-_")
        kind = "id" if found.re is _DIGIT_GROUPS else _token_kind(token)
        if kind == "id":
            spans.append((found.start() + len(token) - len(token.lstrip("./:-_")), found.start() + len(token)))
        return found[0] if kind == "number" else "\0" * len(token) + found[0][len(token) :]

    if numbering := _NUMBERING.match(text):
        text = " " * numbering.end() + text[numbering.end() :]
    return spans, _TOKEN.sub(blank, _DIGIT_GROUPS.sub(blank, text))


@lru_cache(maxsize=4096)
def _token_kind(token: str) -> Literal["id", "number", "other"]:
    token = token.lstrip("./:-_")
    if _NOT_A_VALUE.fullmatch(token):
        return "other"
    return "id" if _ID.fullmatch(token) else "number"


def _read_numbers(text: str, numbers: list[Number], spanish: bool, heading: str) -> Iterator[Value]:
    """Right to left, as the first end of a range takes its unit from the second."""
    values: list[Value] = []
    for position in range(len(numbers) - 1, -1, -1):
        number = numbers[position]
        start, end = number.span
        floor = numbers[position - 1].span[1] if position else 0
        ceiling = values[-1].span[0] if values else len(text)
        before, after = text[max(floor, start - _REACH) : start], text[end : min(ceiling, end + _REACH)]
        if heading:
            column = heading.split("|")[text.count("|", 0, start) :][:1]
            before = " ".join([*column, before.rpartition("|")[2]])
        kind, unit, cues = classify(before, after, bool(position), bool(values) and ceiling - end < 3, spanish)
        value = Value(kind, number.span, text[start:end], number.readings, number.step, unit, cues)
        if values and kind == "number" and values[-1].kind in ("measure", "percent") and _RANGE.fullmatch(after):
            value = structs.replace(value, kind=values[-1].kind, unit=values[-1].unit)
        elif values and kind == "stock" and "ordinal" in values[-1].cues and len(after) < 6:  # 2 and 4 August
            value = structs.replace(value, kind="number")
        elif not unit and value.text.isdigit() and len(value.text) >= (3 if "label" in cues else 7):
            value = structs.replace(value, kind="id")
        elif kind == "number":
            value = _in_its_sentence(value, before, after, text, spanish)
        elif _is_implausible(value, after):
            value = structs.replace(value, kind="number")
        values.append(value)
    return reversed(values)


def _is_implausible(value: Value, after: str) -> bool:
    """A year near `price` or `available`, a small bare number near `price`, or percentage points."""
    if _YEAR.fullmatch(value.text) and value.unit in ("", "piece") and not _WORD_FOLLOWS.match(after):
        return True
    if value.kind != "money":
        return False
    return value.step < 1 if value.unit == "point" else not value.unit and value.readings[0] < 10 and value.step >= 1


def _is_about_stock(words: Words, spanish: bool) -> bool:
    """`21 units.` on its own answers how many there are."""
    return len(words) == 2 or "stock" in cues_in(words, spanish)


def _in_its_sentence(value: Value, before: str, after: str, sentence: str, spanish: bool) -> Value:
    """A number that its neighbours leave open may lean on a currency or a stock word further off."""
    if value.unit == "piece" and value.cues <= {"link"} and _is_about_stock(words_in(sentence), spanish):
        return structs.replace(value, kind="stock")
    if value.unit or "ordinal" in value.cues or _WORD_FOLLOWS.match(after):
        return value
    if value.readings[0] >= 10 and _AT_A_PRICE.search(before):
        return structs.replace(value, kind="money") if has_currency(words_in(sentence), spanish) else value
    return (
        structs.replace(value, cues=value.cues | {"name"}) if value.text.isdigit() and _NAME.search(before) else value
    )
