"""A person's labels from a CSV or JSONL file: for one rule and one answer, "fault" or "fine"."""

import re
from pathlib import Path

from msgspec import Struct

from replay.errors import ReplayError
from replay.importers.records import Record, Unreadable
from replay.importers.tables import read_rows

_REQUIRED = ("conversation", "turn", "rule", "verdict")
_AT_FAULT = {"fault": True, "confirmed": True, "fine": False, "false-alarm": False}


class Row(Struct, frozen=True):
    source: str  # file:line
    run: str  # empty where the file does not say
    conversation: str
    turn: int
    repeat: int
    rule: str
    at_fault: bool
    reason: str


def read_labels(path: Path) -> list[Row]:
    """A row with an empty verdict has not been labelled yet, and is left out."""
    records = read_rows(path, lambda names: set(_REQUIRED) <= set(map(_plain, names)))
    if rows := list(filter(None, map(_row, records))):
        return rows
    raise ReplayError(f"{path}: no labels; expected rows with {', '.join(_REQUIRED)}")


def _row(record: Record | Unreadable) -> Row | None:
    source = record.source
    if isinstance(record, Unreadable):
        raise ReplayError(f"{source}: {record.reason}")
    cells = {_plain(name): "" if value is None else str(value).strip() for name, value in record.value.items()}
    if sum(bool(cells.get(name)) for name in _REQUIRED) <= 1 or cells.get("verdict") == "":
        return None
    if missing := [name for name in _REQUIRED if not cells.get(name)]:
        raise ReplayError(f"{source}: no {missing[0]}")
    verdict = _plain(cells["verdict"])
    if verdict not in _AT_FAULT:
        raise ReplayError(f"{source}: the verdict is {cells['verdict']!r}; write fault or fine")
    turn, repeat = (_number(cells.get(name) or "0", name, source) for name in ("turn", "repeat"))
    place = cells.get("run", ""), cells["conversation"], turn, repeat
    return Row(source, *place, _plain(cells["rule"]), _AT_FAULT[verdict], cells.get("reason", ""))


def _number(cell: str, name: str, source: str) -> int:
    if not (found := re.fullmatch(r"(\d{1,9})(?:[.,]00?)?", cell)):
        raise ReplayError(f"{source}: the {name} is {cell!r}; write a whole number, counting from 0")
    return int(found[1])


def _plain(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.strip().lower())
