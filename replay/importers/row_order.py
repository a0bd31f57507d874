"""Put the rows of one conversation in order, however they were exported."""

from itertools import pairwise
from typing import Any

from msgspec import Struct

from replay.conversation import Message, Usage
from replay.importers.records import file_of


class Row(Struct):
    conversation: str | None  # None where the table has no such column
    messages: list[Message]
    order: float | None
    serial: float | None  # the table's own key
    time: str
    source: str
    prompt_version: str = ""
    tags: tuple[str, ...] = ()
    usage: Usage | None = None
    user: str = ""


def in_order(rows: list[Row]) -> list[Row]:
    """By number, time and key, as far as the rows have them."""
    rows = _without_copies(rows)
    orders, serials = [row.order for row in rows], [row.serial for row in rows]
    numbered, keyed = None not in orders, None not in serials and len(set(serials)) == len(rows)
    times = [row.time for row in rows]
    if (all(times) and _falls(times)) or (numbered and not any(times) and _falls(orders)):
        rows.reverse()  # newest first, so rows of the same second or turn are reversed too
    leads = numbered and len(set(orders)) == len(rows)  # numbers that repeat may start again in each file or turn
    time, ranks = "", []
    for place, row in enumerate(rows):
        time = row.time or time  # a row with no time stays after the one before it
        ranks.append((row.order if leads else 0, time, row.order if numbered else 0, row.serial if keyed else 0, place))
    return [rows[rank[-1]] for rank in sorted(ranks)]


def _falls(values: list[Any]) -> bool:
    return bool(values) and values[0] > values[-1] and all(a >= b for a, b in pairwise(values))


def _without_copies(rows: list[Row]) -> list[Row]:
    """Exports overlap. Within one file, the same words may have been said twice."""
    files = [file_of(row.source) for row in rows]
    if len(set(files)) == 1:
        return rows
    first_in: dict[str, str] = {}
    return [
        row
        for row, file in zip(rows, files, strict=True)
        if (not row.time and row.order is None and row.serial is None)
        or first_in.setdefault(repr((row.order, row.serial, row.messages)), file) == file
    ]
