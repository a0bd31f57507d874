"""Tool results that disagree with the catalogue. These are the application's fault, and not the model's."""

import re
from typing import Any

from replay.audit.items import Catalogue, Item, field_key
from replay.audit.results import Tally
from replay.language.stated.words import script_of, words_in
from replay.ledger import Ledger
from replay.ledger.rows import (
    SKU_KEYS,
    Path,
    Row,
    fields_of,
    key_among,
    readings,
    same_value,
    sku_key,
    state_of,
    unit_of,
)
from replay.ledger.typed.retrieved import rows_of
from replay.text import one_line

_DEALS = re.compile(r"order|cart|basket|quot|invoice|booking|reserv|receipt|history|payment")  # these have own prices
_VOLATILE = re.compile(r"stock|quantity|qty|availab|inventory|updated|остат|налич")
_OF_THE_RESULT = frozenset({"id", "status", "type", "lang", "language", "locale"})
_GROUPINGS = frozenset({"specs", "specifications", "attributes", "attrs", "details", "properties"})
_LONG = 40  # characters of a text that a tool may have shortened


class ToolResults:
    def __init__(self, catalogue: Catalogue) -> None:
        self.tally = Tally()
        self._catalogue = catalogue

    def add(self, ledger: Ledger) -> None:
        for deed in ledger.done:
            if deed.result is None or deed.failed or deed.action.changes or _DEALS.search(deed.call.name.lower()):
                continue
            place = f"{ledger.conversation.id}, message {deed.result}"
            seen: set[int] = set()
            for sku, row in rows_of(deed.payload, deed):
                own = key_among(row, SKU_KEYS)
                if id(row) not in seen and (own is None or str(row[own]) == sku):
                    if items := self._catalogue.by_sku.get(sku_key(sku)):
                        seen.add(id(row))
                        self._compare(row, items, f"{place}: {sku}")
                    elif own and any(map(readings, row.values())):
                        self.tally.observations += 1
                        self.tally.fault("unknown-sku", "warning", "", f"{place}: {sku}")

    def _compare(self, row: Row, items: list[Item], place: str) -> None:
        """It is enough that one of a SKU's rows agrees. Stock moves, so a difference there only warns."""
        for path, value in fields_of(row):
            key = field_key(path)
            held = [each for item in items for each in _values(item, key) if _comparable(each, value)]
            if not held or key[-1] in _OF_THE_RESULT or sku_key(value) == sku_key(items[0].sku):
                continue
            self.tally.observations += 1
            if not any(_agree(each, value) for each in held):
                kind = "left-empty" if state_of(value) == "not_in_source" else "differs"
                detail = f"{place} has {one_line(str(value), 60)}; the catalogue has {one_line(str(held[0]), 60)}"
                self.tally.fault(kind, "warning" if _VOLATILE.search(key[-1]) else "error", ".".join(path), detail)
        if not any(item.active for item in items):
            self.tally.observations += 1
            self.tally.fault("inactive-item", "warning", "", place)


def _values(item: Item, key: Path) -> list[Any]:
    """A flat file's `back` is a tool's `specs.back`, where no other field ends so."""
    same = [value for path, value in item.fields.items() if field_key(path) == key]
    ends = [(field_key(path), value) for path, value in item.fields.items() if field_key(path)[-1] == key[-1]]
    nested = len(ends) == 1 and {*ends[0][0][:-1], *key[:-1]} <= _GROUPINGS
    return same or ([ends[0][1]] if nested else [])


def _comparable(held: Any, returned: Any) -> bool:
    """A tool may translate, turn a count into a flag, or convert a unit; and a list of parts is no value."""
    if state_of(held) == "not_in_source" or any(_has_parts(value) for value in (held, returned)):
        return False
    if state_of(returned) == "not_in_source" or same_value(held, returned):
        return True
    if readings(held) or readings(returned):
        return bool(readings(held) and readings(returned)) and len({unit_of(held), unit_of(returned)} - {""}) < 2
    return isinstance(held, bool) or isinstance(returned, bool) or _scripts(held) == _scripts(returned)


def _agree(held: Any, returned: Any) -> bool:
    shortened = isinstance(returned, str) and len(returned) > _LONG and str(held).startswith(returned.rstrip(".… "))
    return shortened or same_value(held, returned) or state_of(held) == state_of(returned) != "known"


def _has_parts(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict | list) for item in value)


def _scripts(value: Any) -> set[str]:
    return {script_of(word) for word in words_in(str(value)[:200])} - {"en"}
