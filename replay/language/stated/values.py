"""The values in a text: amounts of money, stock counts, rates, measures and ids."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from replay.findings import Span
from replay.language.folding import fold
from replay.language.numbers import Number, numbers_in
from replay.language.stated.cues import cue_hits, cues_in
from replay.language.stated.spelled import spelled_numbers
from replay.language.stated.words import words_in

Kind = Literal["money", "stock", "percent", "measure", "id", "number"]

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
_NEAR = re.compile(r"[^,،;:.!?؟()|\n—–]*")
_RANGE = re.compile(r"\s*(?:[-–—x×х]|to|до|a|الى|إلى)\s*")
_NAME = re.compile(r"\b[A-ZА-Я][A-Za-zа-я]+ $")  # before the 3 of `Metro 3`
_WORD_FOLLOWS = re.compile(r" ?[\w×*]")
_AT_A_PRICE = re.compile(r"(?:\bبـ? ?|\b(?:по|за|por) )$")
_YEAR = re.compile(r"20[1-3]\d")
_DIGIT = re.compile(r"\d")
_NOT_ID_CHARACTERS = re.compile(r"[\W_]+")
_LOOK_ALIKES = str.maketrans("авекмнорстух", "abekmhopctyx")
_REACH = 40  # characters on either side of a number that say what it is


class Value(Struct, frozen=True):
    kind: Kind
    span: Span
    text: str
    readings: tuple[float, ...] = ()
    step: float = 1
    unit: str = ""
    cues: frozenset[str] = frozenset()  # those of the words just before it


def id_key(text: str) -> str:
    """One spelling for an id, whatever its case, separators and script."""
    key = _NOT_ID_CHARACTERS.sub("", fold(text))
    return key if key.isascii() else key.translate(_LOOK_ALIKES)


def values_in(sentence: str, *, spanish: bool = False, heading: str = "", spelled: bool = False) -> list[Value]:
    """`heading` is the header row, where the sentence is a row of a table. `spelled` adds numbers in words."""
    ids, rest = split_ids(sentence) if _DIGIT.search(sentence) else ([], sentence)
    numbers = numbers_in(rest)
    if spelled and (in_words := spelled_numbers(rest, spanish)):
        taken = {number.span[1] for number in numbers}
        numbers = sorted(numbers + [n for n in in_words if n.span[1] not in taken], key=lambda n: n.span)
    values = list(_read_numbers(rest, numbers, spanish, heading))
    for start, end in ids:
        cues = _before(rest[max(0, start - _REACH) : start], spanish)[1]
        values.append(Value("id", (start, end), sentence[start:end], cues=cues))
    return sorted(values, key=lambda value: value.span) if ids else values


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
        kind, unit, cues = _classify(before, after, bool(position), bool(values) and ceiling - end < 3, spanish)
        written = text[start:end]
        if values and "ordinal" in values[-1].cues and len(after) < 6 and kind == "stock" and not unit:
            kind = "number"
        elif kind == "number" and values and _RANGE.fullmatch(after) and values[-1].kind in ("measure", "percent"):
            kind, unit = values[-1].kind, values[-1].unit
        elif not unit and written.isdigit() and len(written) >= (3 if "label" in cues else 7):
            kind = "id"
        elif (kind == "stock" and _YEAR.fullmatch(written) and not _WORD_FOLLOWS.match(after)) or (
            kind == "money"
            and (
                (not unit and (number.value < 10 or _YEAR.fullmatch(written)) and number.step >= 1)
                or (unit == "point" and number.step < 1)
            )
        ):
            kind = "number"
        elif (
            kind == "number"
            and not unit
            and number.value >= 10
            and _AT_A_PRICE.search(before)
            and not _WORD_FOLLOWS.match(after)
            and "ordinal" not in cues
            and _has_currency(text, spanish)
        ):
            kind = "money"
        elif kind == "number" and not unit and _NAME.search(before) and not _WORD_FOLLOWS.match(after):
            cues |= {"name"}
        values.append(Value(kind, number.span, written, number.readings, number.step, unit, cues))
    return reversed(values)


def _has_currency(text: str, spanish: bool) -> bool:
    return any(hit.term.group == "currencies" for hit in cue_hits(words_in(text), spanish))


@lru_cache(maxsize=4096)
def _classify(before: str, after: str, follows: bool, crowded: bool, spanish: bool) -> tuple[Kind, str, frozenset[str]]:
    """`follows` and `crowded` say that another number comes before, or close after, and may own a currency sign."""
    sign, cues = _before(before, spanish)
    near = _NEAR.match(after.replace(".", " ", 1) if re.match(r" ?\w{1,2}\.\w", after) else after)
    words = words_in(near[0] if near else "")[:5]
    hits = cue_hits(words, spanish)
    first = {hit.term.group: hit.term.name for hit in hits if hit.start == 0}
    later = cues_in(words, spanish)
    if ("percent" in later and words[0] == "%") or first.get("cues") == "percent":
        return "percent", "%", cues | later
    if sign and not (follows and before[-1:].isspace() and len(words_in(before)) == 1):
        return "money", sign, cues
    if "currencies" in first and not (crowded and after[0].isspace() and not after[-1].isspace()):
        return "money", first["currencies"], cues
    unit = first.get("units", "")
    if unit == "abstract":
        return "number", "", cues
    if unit in ("gb", "minute") and "stock" in cues | later:
        return "stock", unit, cues
    if unit and unit not in ("piece", "seat", "room"):
        return "measure", unit, cues
    ends = not words or first.get("cues") in ("link", "stock")
    if not unit and ("ordinal" in cues or "month" in cues_in(words[:3], spanish)):
        return "number", "", cues | {"ordinal"}
    if "holds" in cues and not unit:
        return "measure", "person", cues
    if "stock" in later or "stock" in cues or ("have" in cues and (unit == "piece" or not words)):
        return ("money" if "price" in cues and ends else "stock"), unit or ("piece" if ends else ""), cues
    if ends and cues & {"price", "total"} and "ordinal" not in cues and "×" not in after[:3]:
        return "money", "", cues
    return ("measure" if unit in ("seat", "room") else "number"), unit, cues


@lru_cache(maxsize=4096)
def _before(text: str, spanish: bool) -> tuple[str, frozenset[str]]:
    """The currency that stands right before a value, and the cues of its last few words."""
    words = words_in(re.split(r"[,،;.!?؟|\n]\s|\0", text)[-1])[-5:]
    hits = cue_hits(words, spanish)
    signs = [hit.term.name for hit in hits if hit.term.group == "currencies" and hit.end == len(words)]
    last = len(words) - bool(signs)
    cues = {hit.term.name for hit in hits if hit.term.group == "cues"}
    adjacent = {hit.term.name for hit in hits if hit.end >= last}
    cues -= {"bound", "holds", "per", "have"} - adjacent
    if adjacent & {"month", "variant"}:
        cues.add("ordinal")
    if "identifier" in adjacent or ("identifier" in cues and "is" in adjacent):
        cues.add("label")
    is_sign = signs and words[-1].isascii() | (len(words[-1]) == 1) and len(words[-1]) <= 3
    return (signs[0] if is_sign else ""), frozenset(cues)
