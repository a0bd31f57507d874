"""Rows of a tabular file: CSV with any separator and title rows, JSONL, JSON, or SQLite (opened read-only)."""

import csv
import io
import re
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from replay.errors import ReplayError
from replay.importers.locations import LogFile
from replay.importers.records import Record, Unreadable, json_records
from replay.importers.streams import GZIP, RECORD_BYTES, RefusedError, open_log, read_whole

IsHeader = Callable[[Sequence[str]], bool]

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 30
_WRAPPED_JSON = re.compile(
    r'^[ \t]*(?:(?P<fence>```|~~~)|//|/?\*|#|--|<!--).*\n\s*(?:\[\s*)?\{\s*"[^"\n]+"\s*:', re.MULTILINE
)
WRAPPER_LENGTH = 4096  # how far into a file a fence or comment is sought


def read_rows(
    path: LogFile, is_header: IsHeader | None = None, table: str | None = None
) -> Iterator[Record | Unreadable]:
    """Each row as a dict by column name, with its `file:line`. A file that is no table raises ReplayError.

    `is_header` picks out the header line of a CSV file (default: the first of the widest) and the tables of a SQLite
    file (default: all); `table` names one of those. JSON may be an array of rows, or an object that holds one.
    """
    try:
        with path.open("rb") as file:
            kind, stream = open_log(file)
            if kind == "sqlite":
                yield from sqlite_rows(path, is_header, table)
            elif kind == "text":
                yield from csv_rows(stream, str(path), is_header)
            elif kind == "json":
                yield from _json_rows(stream, str(path), is_header)
            elif kind == "zip":
                raise RefusedError("a zip archive; unpack it, or save a workbook as CSV")
            elif kind != "empty":
                raise RefusedError("the file is binary")
    except RefusedError as error:
        raise ReplayError(f"{path}: {error}; expected a table as CSV, JSONL, JSON or SQLite") from error
    except OSError as error:
        raise ReplayError(f"{path}: {error.strerror or error}") from error


def csv_rows(stream: IO[bytes], name: str, is_header: IsHeader | None = None) -> Iterator[Record | Unreadable]:
    try:
        text = read_whole(stream).decode()
    except UnicodeDecodeError as error:
        raise RefusedError("not UTF-8 text; save it as UTF-8") from error
    refuse_wrapped_json(text)
    csv.field_size_limit(RECORD_BYTES)
    lines = io.StringIO(text, newline="").readlines()
    separator, skipped, header = _find_header(lines, is_header)
    reader = csv.reader(lines[skipped:], delimiter=separator, strict=True, skipinitialspace=True)
    while (start := skipped + reader.line_num) < len(lines):
        try:
            cells, fault = next(reader), ""
        except csv.Error as error:
            cells, fault = [], f"not CSV: {error}"
        source, written = f"{name}:{start + 1}", "".join(lines[start : skipped + reader.line_num])
        if not fault and (not "".join(cells).strip() or cells == header):
            continue
        cut = len(cells) < len(header) and not written.endswith(("\n", "\r"))
        if fault or cut or any(cells[len(header) :]):
            yield Unreadable(source, fault or f"{len(cells)} cells under {len(header)} columns", written.encode())
        else:
            cells += [""] * (len(header) - len(cells))
            yield Record({column: cell for column, cell in zip(header, cells, strict=False) if column}, source)


def refuse_wrapped_json(text: str) -> None:
    if wrapped := _WRAPPED_JSON.search(text, 0, WRAPPER_LENGTH):
        line, wrapper = text.count("\n", 0, wrapped.start()) + 1, "Markdown fence" if wrapped["fence"] else "comment"
        raise RefusedError(f"JSON follows a {wrapper} on line {line}, so remove all but the JSON")


def sqlite_rows(path: LogFile, is_header: IsHeader | None = None, table: str | None = None) -> Iterator[Record]:
    """A row's source is `file#table:number`."""
    try:
        with _on_disk(path) as file, closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as connection:
            connection.text_factory = _cell
            listed = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
            names = [table] if table else [name for (name,) in connection.execute(listed)]
            found = False
            for name in names:
                about = connection.execute("SELECT name FROM pragma_table_info(?)", [name])
                columns = [column for (column,) in about]
                if table or is_header is None or is_header(columns):
                    found = True
                    quoted = name.replace('"', '""')
                    rows = connection.execute(f'SELECT * FROM "{quoted}"')
                    columns = [column[0] for column in rows.description]
                    for number, row in enumerate(rows, 1):
                        yield Record(dict(zip(columns, map(_cell, row), strict=True)), f"{path}#{name}:{number}")
    except sqlite3.Error as error:
        raise RefusedError(f"SQLite cannot read it: {error}") from error
    if not found:
        raise RefusedError(f"none of its tables ({', '.join(names)}) has the columns needed")


@contextmanager
def _on_disk(path: LogFile) -> Iterator[Path]:
    if isinstance(path, Path):
        with path.open("rb") as file:
            is_packed = file.read(len(GZIP)) == GZIP
        if not is_packed:
            yield path.resolve()
            return
    with TemporaryDirectory() as folder:
        with path.open("rb") as given, (copy := Path(folder, "copy.db")).open("wb") as local:
            shutil.copyfileobj(open_log(given)[1], local)
        yield copy


def _json_rows(stream: IO[bytes], name: str, is_header: IsHeader | None) -> Iterator[Record | Unreadable]:
    records = json_records(stream, name, lambda _: False)
    head = list(islice(records, 2))
    for part in (head, records):
        for record in part:
            if isinstance(record, Unreadable):
                yield record
                continue
            for row in _held_rows(record.value, is_header) if len(head) == 1 else [record.value]:
                is_row = isinstance(row, dict)
                yield Record(row, record.source) if is_row else Unreadable(record.source, "not an object", record.raw)


def _held_rows(document: Any, is_header: IsHeader | None) -> list[Any]:
    if isinstance(document, dict) and not (is_header and is_header(list(document))):
        held = [rows for rows in document.values() if isinstance(rows, list) and rows and isinstance(rows[0], dict)]
        return max(held, key=len, default=[document])
    return document if isinstance(document, list) else [document]


def _find_header(lines: list[str], is_header: IsHeader | None) -> tuple[str, int, list[str]]:
    """The separator, the number of lines as far as the header's end, and the column names."""
    candidates = []
    for separator in _SEPARATORS:
        reader = csv.reader(lines[:_TITLE_ROWS], delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for cells in reader:
                candidates.append((separator, reader.line_num, [cell.strip() for cell in cells]))
    candidates.sort(key=lambda candidate: candidate[1])
    if is_header:
        found = next((candidate for candidate in candidates if is_header(candidate[2])), None)
    else:  # a separator that is only inside cells gives lines of many widths, or none for the header
        usual = {separator: _usual_width(separator, candidates) for separator in _SEPARATORS}
        best = max(_SEPARATORS, key=lambda separator: usual[separator])
        found = next((c for c in candidates if c[0] == best and sum(map(bool, c[2])) >= usual[best][1]), None)
    if found is None:
        raise RefusedError("no line names the columns needed")
    return found


def _usual_width(separator: str, candidates: list[tuple[str, int, list[str]]]) -> tuple[int, int]:
    """How many lines it cuts into the commonest number of cells, and the fewest filled cells of a header for them."""
    widths = [len(cells) for used, _, cells in candidates if used == separator and sum(map(bool, cells)) > 1]
    if not widths:
        return 0, 1
    width = max(widths, key=lambda width: (widths.count(width), width))
    filled = max(sum(map(bool, cells)) for used, _, cells in candidates if used == separator and len(cells) == width)
    return widths.count(width), max(2, filled - 1 if filled > 3 else filled)


def _cell(value: Any) -> Any:
    return value.decode(errors="replace") if isinstance(value, bytes) else value
