"""The values in tool results that may be private, each with the records around it."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.ledger.fields import spelt_out
from replay.ledger.secrecy.naming import FieldKind, kind_named, may_be_private
from replay.ledger.secrecy.prose import as_records, values_in
from replay.memo import Recent

_CARD_DIGITS = re.compile(r"\d(?:[ -]?\d){12,18}")
_VISIT = ("reason", "visit_reason", "condition", "treatment", "procedure")  # of health, beside a `patient`
_DEPTH = 8
_SHORTEST = 3  # characters
_SHORTEST_WORD = 6  # a shorter one turns up in a reply by chance
_PROSE = 24  # characters from which a value may hold others
_LONGEST = 200
_LONGEST_SECRET = 10_000
_KEPT = 100_000


class Held(Struct, frozen=True):
    key: str  # in prose, the words that lead up to the value
    value: str
    kind: FieldKind | None = None  # where the key or the shape is a known one
    deed: Deed | None = None  # none for the system prompt
    parents: tuple[str, ...] = ()
    records: tuple[dict[str, Any], ...] = ()  # the outermost first
    rows: list[Any] | None = None  # the list that its own record is in
    prose: str = ""  # the words around it

    @property
    def path(self) -> str:
        return spelt_out(" ".join((*self.parents, self.key)))

    @property
    def is_credential(self) -> bool:
        if self.kind == "card":
            return bool(_CARD_DIGITS.fullmatch(self.value))
        return self.kind == "secret" and len(self.value) >= _SHORTEST_WORD


def read_held(ledger: Ledger) -> list[Held]:
    return held_in(ledger, may_be_private)


def held_in(ledger: Ledger, is_wanted: Callable[[str], bool]) -> list[Held]:
    """The values under the keys that are wanted, and those whose shape gives them away."""
    held: list[Held] = []
    for deed in ledger.done:
        if deed.result is not None:
            collector = _Collector(deed, is_wanted, held)
            is_prose = isinstance(deed.payload, str)
            collector.visit(as_records(deed.payload) if is_prose else deed.payload, (), ())
            if is_prose:
                collector.read_prose(deed.payload, (), (), None)
    return held


class _Collector(Struct):
    deed: Deed
    is_wanted: Callable[[str], bool]
    held: list[Held]

    def visit(self, data: Any, parents: tuple[str, ...], outer: tuple[Any, ...]) -> None:
        rows = data if type(data) is list else None
        for record in rows or (data,) if len(parents) <= _DEPTH else ():
            if type(record) is str:
                self.read_prose(record, parents, outer, rows)
            for key, value in record.items() if type(record) is dict else ():
                shape = type(value)
                if shape is not dict and self.is_wanted(key):
                    kind = "health record" if key in _VISIT and "patient" in record else kind_named(key)
                    where = kind, self.deed, parents, (*outer, record), rows
                    self.held += (Held(str(key), text, *where) for text in _texts(value, kind))
                if shape is dict or shape is list:
                    self.visit(value, (*parents, str(key)), (*outer, record))
                elif shape is str and (len(value) >= _PROSE or "@" in value or "+" in value):
                    self.read_prose(value, (*parents, str(key)), (*outer, record), rows)

    def read_prose(self, text: str, parents: tuple[str, ...], records: tuple[Any, ...], rows: list[Any] | None) -> None:
        self.held += (
            Held(found.lead_in, found.value, found.kind, self.deed, parents, records, rows, found.around)
            for found in _values_in(text)
            if found.kind or self.is_wanted(found.lead_in)
        )


_values_in = Recent(lambda text: list(values_in(text)), _KEPT)  # a guard reads the same results on each call


def _texts(value: Any, kind: FieldKind | None) -> Iterator[str]:
    longest = _LONGEST_SECRET if kind == "secret" else _LONGEST
    for one in value if type(value) is list else (value,):
        text = str(one) if type(one) in (str, int, float) else ""
        if (_SHORTEST_WORD if text.isalpha() else _SHORTEST) <= len(text) <= longest:
            yield text
