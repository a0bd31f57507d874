"""A person's labels from a CSV or JSONL file: for one rule and one answer, "fault" or "fine"."""

import csv
import json
import re
from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import Any

from msgspec import Struct

from replay.errors import ReplayError
from replay.files import read_text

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
    text = read_text(path)
    records = _json_records(text, path) if text.lstrip().startswith(("{", "[")) else _csv_records(text, path)
    rows = [row for line, record in records if (row := _row(record, f"{path}:{line}"))]
    if not rows:
        raise ReplayError(f"{path}: no labels")
    return rows


def _json_records(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    lines = [text] if text.lstrip().startswith("[") else text.split("\n")
    for number, line in enumerate(lines, 1):
        try:
            data = json.loads(line) if line.strip() else []
        except (ValueError, RecursionError) as error:
            raise ReplayError(f"{path}:{number}: expected a JSON object on each line: {error}") from error
        yield from ((number, record) for record in (data if isinstance(data, list) else [data]))


def _csv_records(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    try:
        for delimiter in ",;\t|":
            reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
            header = next((row for row in reader if set(_REQUIRED) <= set(map(_plain, row))), None)
            if header:
                return iter(
                    [(reader.line_num, dict(zip(header, row, strict=False))) for row in reader if row != header]
                )
    except csv.Error as error:
        raise ReplayError(f"{path}: {error}") from error
    raise ReplayError(f"{path}: no header row with the columns {', '.join(_REQUIRED)}")


def _row(record: Any, source: str) -> Row | None:
    if not isinstance(record, dict):
        raise ReplayError(f"{source}: expected an object with {', '.join(_REQUIRED)}")
    cells = {_plain(name): "" if value is None else str(value).strip() for name, value in record.items()}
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
