"""The figures, codes, names and words of a text or a call, in a form that can be matched across languages."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain, groupby, islice, pairwise
from typing import Any, Literal

from anyascii import anyascii
from msgspec import Struct
from msgspec.structs import replace

from replay.language.folding import fold
from replay.language.lexicon import NONE, WEEKDAYS
from replay.language.names import name_words
from replay.language.numbers import numbers_in
from replay.language.words import Word, vocabulary
from replay.ledger.fields import leaves
from replay.ledger.targets import squeezed
from replay.memo import memo

Kind = Literal["figure", "code", "name", "word"]
KINDS: tuple[Kind, ...] = ("figure", "code", "name", "word")
Keys = frozenset[str]

_FIELDS = 24
_ROOT = 5  # letters
_COMPOUND = re.compile(r"\d+[-/]\d{3,}.*|\d{3,}[-/]\d+|(?:\d+\.){3}\d+|[a-z]+-[a-z-]+")
_MICROS = 1e6
_MINUTES = re.compile(r":00\b")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_ANY_WEEKDAY = frozenset(f"means {day}" for day in WEEKDAYS)  # a reply may name a date by its weekday
_CLITIC = re.compile(r"^(?:[وبلف]?ال|لل)(?=...)")
_SOUNDS = str.maketrans("cqgjxzpvd", "kkkkksbft", "aeiouyhw'`-_ ")
_DOUBLED = re.compile(r"(.)\1+")


class Trace(Struct, frozen=True, gc=False):
    kind: Kind
    text: str
    keys: Keys  # two traces that share one may mean the same


def traces_in(words: Sequence[Word]) -> list[Trace]:
    traces = chain(map(_of_first_word, words[:1]), map(_of_later_word, words[1:]))
    return [*filter(None, traces), *_figures_among(words)]


def traces_of_values(data: Any, fields: int | None = _FIELDS) -> list[Trace]:
    values = (str(value) for _, value in islice(leaves(data), fields) if value and value is not True)
    return [trace for value in values for trace in _of_value(value)]


def keys_of(traces: Iterable[Trace]) -> Keys:
    return NONE.union(*[trace.keys for trace in traces])


def absent(traces: Iterable[Trace], keys: Keys) -> list[Trace]:
    return [trace for trace in traces if trace.keys.isdisjoint(keys)]


def present(traces: Iterable[Trace], keys: Keys) -> list[Trace]:
    return [trace for trace in traces if not trace.keys.isdisjoint(keys)]


def absent_from_text(traces: Iterable[Trace], text: str) -> list[Trace]:
    """A cheaper test, for long results."""
    letters = squeezed(text)
    return [trace for trace in traces if squeezed(trace.text)[: None if trace.kind != "word" else _ROOT] not in letters]


def counted(name: str, traces: Iterable[Trace]) -> dict[str, float]:
    kinds = [trace.kind for trace in set(traces)]
    return {f"{kind}s {name}": kinds.count(kind) for kind in KINDS}


@lru_cache(maxsize=8192)
def _of_value(value: str) -> list[Trace]:
    """A date or a time counts as its parts."""
    if not any(map(str.isdigit, value)) and "@" not in value:
        titled = value[0].isupper()
        found = filter(None, map(_of_later_word, name_words(value)))
        return [replace(trace, kind="name") if titled and len(value) < 30 else trace for trace in found]
    words = vocabulary("en").tokens(value[:200].replace("/", " / ") if value.startswith("/") else value[:200])
    coded = filter(None, map(_of_later_word, words))
    whole = keys_of(_figures(value[:200]) + list(filter(None, map(_of_later_word, name_words(value)))))
    loose = [replace(trace, keys=trace.keys | whole) if trace.text[:4].isdigit() else trace for trace in coded]
    traces = loose + _figures_among(words)
    return [replace(trace, keys=trace.keys | _ANY_WEEKDAY) for trace in traces] if ISO_DATE.match(value) else traces


def _of_word(word: Word, opens: bool = False) -> Trace | None:
    if _is_figure(word):
        return None
    if "id" in word.tags or _COMPOUND.fullmatch(word.key):
        code = squeezed(word.text)
        number = re.sub(r"^\D+", "", code)
        return Trace("code", word.text, frozenset([code, f"{float(number)}"] if _is_serial(number) else [code]))
    if not word.stem or word.verb == {"look"}:
        return None
    root = _CLITIC.sub("", fold(word.stem))
    sounds = _DOUBLED.sub(r"\1", anyascii(root).lower().translate(_SOUNDS))
    keys = {root[:_ROOT], *(f"means {concept}" for concept in word.noun)}
    keys |= {f"sounds {sounds[:4]}"} if len(sounds) > 2 else set()
    named = "capital" in word.tags and not (opens and (word.verb or word.noun))
    return (
        Trace("name" if named else "word", word.text, frozenset(keys)) if named or word.noun or not word.verb else None
    )


_of_later_word = memo(_of_word)
_of_first_word = memo(partial(_of_word, opens=True))


def _is_serial(digits: str) -> bool:
    return digits.isdecimal() and 1 < len(digits) < 16


@memo
def _is_figure(word: Word) -> bool:
    return "number" in word.tags and not _COMPOUND.fullmatch(word.key)


def _figures_among(words: Sequence[Word]) -> list[Trace]:
    """Each is read with the word after it, which may give its scale."""
    if not any(map(_is_figure, words)):
        return []
    runs = (list(run) for _, run in groupby(words, _is_figure))
    texts = (
        " ".join(word.text for word in run + after[:1] if word in run or "id" not in word.tags)
        for run, after in pairwise([*runs, []])
        if _is_figure(run[0])
    )
    return [trace for text in texts for trace in _figures(text)]


@lru_cache(maxsize=4096)
def _figures(text: str) -> list[Trace]:
    """With the other ways to write each: in the afternoon, in minor units."""
    traces = []
    text = _MINUTES.sub("", text)
    for number in numbers_in(text):
        written = text[slice(*number.span)]
        values = {*number.readings, *(round(reading * 100, 2) for reading in number.readings if reading > 4)}
        values |= {number.value / _MICROS} if number.value >= _MICROS and number.value % 10_000 == 0 else set()
        values |= {number.value + 12} if number.value < 12 and written[0] != "0" else set()
        traces += [Trace("figure", written, frozenset(map(str, values)))] if number.value else []
    return traces
