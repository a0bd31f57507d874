"""A record that contradicts itself: in the spellings of a key, or in its description."""

import re
from collections.abc import Iterator
from typing import Any

from replay.language.stated.words import normal_key
from replay.rules import Fault
from replay.scenarios.descriptions import two_figures
from replay.scenarios.lint.facts import agree, sources
from replay.scenarios.lint.scenario import Scenario
from replay.scenarios.records import Record, name_of, records_in
from replay.text import one_line

_DESCRIBES = re.compile(r"descri|summary|details|spec|features|about|описание|характеристики|وصف", re.IGNORECASE)
_TWO_NUMBERS = re.compile(r"\d\D+\d")


def self_contradictions(scenario: Scenario) -> Iterator[Fault]:
    for index, data, _, _ in sources(scenario):
        for record in records_in(data):
            yield from _colliding_keys(index, record)
            yield from _two_figures(index, record)


def _colliding_keys(index: int, record: Record) -> Iterator[Fault]:
    """With equal values it is only a warning."""
    first_spellings: dict[str, Any] = {}
    for key, value in record.items():
        first = first_spellings.setdefault(normal_key(str(key)), key)
        if (
            first != key
            and all(one not in (None, "") for one in (value, record[first]))
            and f"{first}"[:1].isalpha()
            and f"{key}"[:1].isalpha()
        ):
            differ = not agree(record[first], value)
            reason = f"{first} and {key} are one key in two spellings{', with different values' if differ else ''}"
            quote = _quote(record, f"{first} = {record[first]}, {key} = {value}")
            yield Fault(index, "keys", reason, quote=quote, certain=differ)


def _two_figures(index: int, record: Record) -> Iterator[Fault]:
    for key, text in record.items():
        if isinstance(text, str) and _DESCRIBES.search(str(key)) and _TWO_NUMBERS.search(text):
            for found in two_figures(text)[:1]:
                reason = f"its {key} gives the {found.quantity} twice: {found.first}; {found.second}"
                yield Fault(index, "description", reason, quote=_quote(record, text))


def _quote(record: Record, text: str) -> str:
    return one_line(f"{name_of(record) or 'a record'}: {text}")
