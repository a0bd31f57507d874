"""Read a catalogue's records: CSV, JSON, JSONL, SQLite, or the first sheet of an xlsx workbook."""

import csv
import io
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from zipfile import BadZipFile

from replay.errors import ReplayError
from replay.importers import Unreadable, records
from replay.importers.streams import RefusedError
from replay.importers.tables import csv_rows, read_rows
from replay.scenarios.records import Record


def read_catalogue(path: Path) -> list[Record]:
    found = []
    for row in _sheet_rows(path) if path.suffix.lower() == ".xlsx" else read_rows(path):
        if isinstance(row, Unreadable):
            raise ReplayError(f"{row.source}: {row.reason}")
        found.append(row.value)
    if not found:
        raise ReplayError(f"{path}: the catalogue has no records")
    return found


def _sheet_rows(path: Path) -> Iterator[records.Record | Unreadable]:
    """By way of CSV, whose reader finds the header under any title rows."""
    from openpyxl import load_workbook

    text = io.StringIO()
    try:
        with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
            csv.writer(text).writerows(workbook.worksheets[0].iter_rows(values_only=True))
        yield from csv_rows(io.BytesIO(text.getvalue().encode()), str(path))
    except (BadZipFile, KeyError, SyntaxError, ValueError, RefusedError) as error:
        raise ReplayError(f"{path}: not a readable xlsx table: {error}") from error
