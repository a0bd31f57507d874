"""A large report as JSON, a part at a time."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from replay.checking.spool import HELD, Spool
from replay.reports.json_text import to_json


def json_chunks(report: dict[str, Any]) -> Iterator[str]:
    for number, (key, value) in enumerate(report.items()):
        yield f"{',' if number else '{'}\n  {to_json(key)}: "
        yield from _items(value) if isinstance(value, Spool) else [_indented(value)]
    yield "\n}\n"


def _items(spool: Spool[Any]) -> Iterator[str]:
    items, opening = iter(spool), "["
    while batch := list(islice(items, HELD)):
        yield opening + _indented(batch).removeprefix("[").removesuffix("\n  ]")
        opening = ","
    yield "\n  ]" if spool else "[]"


def _indented(value: Any) -> str:
    return to_json(value).replace("\n", "\n  ")
