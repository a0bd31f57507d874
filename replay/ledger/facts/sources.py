"""One piece of evidence, read on demand: a tool result, a user's message or a system prompt."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

from replay.language.sentences import sentences
from replay.language.stated.cues import is_spanish
from replay.language.stated.figures import Figure, figures_in
from replay.language.stated.names import name_keys
from replay.language.stated.spelled import spelled_numbers
from replay.language.stated.values import Value, id_key, values_in
from replay.language.stated.words import words_in
from replay.lazy import lazy
from replay.ledger.facts.records import Field, Record, read_data, read_records
from replay.ledger.facts.shapes import read_csv

_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nrt]")
_WORTH_READING = re.compile(r"\d ?%|[$€£]\d|\d \w+ \w+ |\d [A-Z]{3}\b|\w \w+ \w+ \d")
_AMOUNT = re.compile(r"[^\d_]*\d[\d., ]*\D*")
_LONGEST_KEPT = 50_000  # characters; a longer source is not kept between conversations
_LONGEST_READ = 200_000
_LONGEST_PROSE = 20_000  # characters in which values are told apart by kind


class Holding(NamedTuple):
    record: Record
    field: Field


class Source:
    def __init__(self, text: str, arguments: str | None = None) -> None:
        """`arguments` are those of the call, where the text is a tool's result."""
        self.text = text
        self.arguments = arguments
        self.readable = len(text) <= _LONGEST_READ  # a longer one grounds by its figures and words alone

    @lazy
    def plain(self) -> str:
        """The text with JSON's escapes undone, and the cells of a table apart: the row `2,3,1` is three numbers."""
        if self.arguments is not None and (rows := read_csv(self.text)):
            return "\n".join(" | ".join(cells) for cells in (list(rows[0]), *(list(row.values()) for row in rows)))
        if "\\" not in self.text:
            return self.text
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", self.text)

    @lazy
    def figures(self) -> frozenset[Figure]:
        return figures_in(self.plain)

    @lazy
    def numbers(self) -> frozenset[float]:
        """Every reading of every number, but for the parts of dates, times and ids."""
        return frozenset(figure for figure in self.figures if isinstance(figure, float))

    @lazy
    def fractions(self) -> list[float]:
        return [number for number in self.numbers if not number.is_integer()]

    @lazy
    def spelled(self) -> frozenset[float]:
        prose = self.text[:_LONGEST_PROSE]
        return frozenset(number.value for number in spelled_numbers(prose, is_spanish(prose)))

    @lazy
    def size(self) -> int:
        """About how many records it has, without reading it."""
        return self.text.count("{") or self.text.count("\n") // 2

    @lazy
    def owned(self) -> frozenset[Figure]:
        """The numbers that are fields, and the ids of the records that have a name."""
        return frozenset([*self._holdings, *(key for record in self.records if record.names for key in record.ids)])

    def holding(self, number: float) -> list[Holding]:
        """The fields that are this number, or a short text with it."""
        return self._holdings.get(number, []) if number in self.figures else []

    @lazy
    def counts(self) -> frozenset[float]:
        """How many records or plain items each list has, and how many of its records have each flag set."""
        lists = [record.children for record in self.records if record.children]
        tallies = [Counter(f.path for child in items for f in child.fields if f.value is True) for items in lists]
        tallies += (Counter(f.path for f in record.fields if f.path[-1:] == ("",)) for record in self.records)
        return frozenset(map(float, [*map(len, lists), *(count for tally in tallies for count in tally.values())]))

    @lazy
    def squeezed(self) -> str:
        """The text as `id_key` spells it, in which to look for an id."""
        return id_key(self.plain)

    @lazy
    def data(self) -> Any:
        if not self.readable:
            return ""
        return self.text if self.arguments is None else read_data(self.text)

    @lazy
    def values(self) -> list[Value]:
        """The values of its prose."""
        prose = self.data if isinstance(self.data, str) else self._texts()
        spanish = is_spanish(prose)
        pieces = (prose[start:end] for start, end in sentences(prose[:_LONGEST_PROSE]))
        return [value for piece in pieces for value in values_in(piece, spanish=spanish, spelled=True)]

    @lazy
    def root(self) -> Record:
        return read_records(self.data, read_data(self.arguments or ""))

    @lazy
    def records(self) -> list[Record]:
        return list(self.root.tree())

    @lazy
    def _holdings(self) -> dict[float, list[Holding]]:
        found = defaultdict(list)
        for record in self.records:
            for field in record.fields:
                if (number := number_of(field)) is not None:
                    found[number].append(Holding(record, field))
        return dict(found)

    @lazy
    def by_id(self) -> dict[str, list[Record]]:
        found = defaultdict(list)
        for record in self.records:
            for key in record.ids:
                found[key].append(record)
        return dict(found)

    @lazy
    def named(self) -> dict[str, list[tuple[Record, str]]]:
        """Records by the keys of their ids and of the words of their names, each with that id or word."""
        found = defaultdict(list)
        for record in self.records:
            for key in record.ids:
                found[f"#{key}"].append((record, f"#{key}"))
            for word in name_words(record):
                for key in name_keys(word):
                    found[key].append((record, word))
        return dict(found)

    def _texts(self) -> str:
        texts = (field.value for record in self.records for field in record.fields)
        return "\n".join(text for text in texts if isinstance(text, str) and _WORTH_READING.search(text))


def name_words(record: Record) -> frozenset[str]:
    return _name_words(" ".join(record.names))


def number_of(field: Field) -> float | None:
    value = field.value
    if isinstance(value, str):
        return _number_in(value) if field.path and len(value) <= 24 else None
    return None if value is None or isinstance(value, bool) or not abs(value) < 1e18 else abs(float(value))


def source_of(text: str, arguments: str | None = None) -> Source:
    """Prompts and results recur, between conversations and between a guard's calls, so their readings are kept."""
    return (_kept if len(text) + len(arguments or "") <= _LONGEST_KEPT else Source)(text, arguments)


_kept = lru_cache(maxsize=1024)(Source)


@lru_cache(maxsize=8192)
def _name_words(name: str) -> frozenset[str]:
    return frozenset(word for word in words_in(name) if name_keys(word))


@lru_cache(maxsize=8192)
def _number_in(text: str) -> float | None:
    values = values_in(text) if _AMOUNT.fullmatch(text) else []
    return values[0].readings[0] if len(values) == 1 and values[0].kind != "id" else None
