"""The rows that a conversation has retrieved, by SKU, and the fields in them."""

import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from replay.language.stated.words import normal_key
from replay.language.typed import claims_within, embedded_json
from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.ledger.rows import Row, as_mapping, rows_in, sku_key

MISSING: Any = object()

_STEP = re.compile(r"[^.\[\]/$'\"]+")
_WRAPPERS = ("product", "item", "data", "result")
_REMEMBERED = 100  # rows of one SKU
_place = attrgetter("message")


class Retrieval(NamedTuple):
    message: int
    tool: str  # empty for a row in the system prompt
    row: Row


class Retrieved:
    def __init__(self, ledger: Ledger) -> None:
        self._messages = ledger.messages
        self._deeds = [deed for deed in ledger.done if claims_within(deed.arguments) is None]
        self._by_sku: dict[str, list[Retrieval]] = defaultdict(list)
        self._prose: list[int] = []
        for index, message in enumerate(ledger.messages):
            if message.role == "system":
                self._note(index, "", message.text)
        for deed in self._deeds:
            if deed.result is not None and not deed.failed:
                self._note(deed.result, deed.call.name, deed.payload, deed)

    def rows(self, sku: str, before: int) -> list[Retrieval]:
        """Newest first."""
        found = self._by_sku.get(sku_key(sku), [])
        end = bisect_left(found, before, key=_place)
        return found[max(0, end - _REMEMBERED) : end][::-1]

    def in_prose(self, sku: str, before: int) -> int | None:
        """A message that speaks of the SKU and has no fields."""
        places = (index for index in self._prose if index < before)
        return next((index for index in places if sku.casefold() in self._messages[index].text.casefold()), None)

    def searched(self, before: int) -> bool:
        return any(deed.message < before for deed in self._deeds)

    def _note(self, index: int, tool: str, payload: Any, deed: Deed | None = None) -> None:
        if isinstance(payload, str):
            self._prose.append(index)
            payload = [data for _, data in embedded_json(payload)]
        for sku, row in rows_of(payload, deed):
            insort(self._by_sku[sku_key(sku)], Retrieval(index, tool, row), key=_place)


def rows_of(payload: Any, deed: Deed | None) -> Iterator[tuple[str, Row]]:
    """A result that names no row is the row that its call asked for."""
    found = list(rows_in(payload))
    if not found and deed and isinstance(payload, dict):
        row = next((payload[key] for key in _WRAPPERS if isinstance(payload.get(key), dict)), payload)
        found = [(sku, row) for sku, asked in rows_in(deed.arguments) if asked is deed.arguments]
    return iter(found)


def value_at(row: Row, path: str) -> Any:
    """`specs.back`, `$.variants[0].stock` or `/specs/back`, with keys in any case and with any separators."""
    if path in row:
        return row[path]
    value: Any = row
    for step in _STEP.findall(path) or [""]:
        if isinstance(value, list) and step.isdecimal() and len(step) < 9:
            value = value[int(step)] if int(step) < len(value) else MISSING
        elif step in (fields := as_mapping(value) or {}):
            value = fields[step]
        else:
            value = next((held for key, held in fields.items() if normal_key(key) == normal_key(step)), MISSING)
    return value
