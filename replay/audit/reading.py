"""The rows of a catalogue: CSV, JSON, JSONL, xlsx or SQLite. Nothing is written."""

import io
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

from replay.audit.workbooks import is_workbook, sheets_as_csv
from replay.errors import ReplayError, UnknownNameError
from replay.importers.records import Record, Unreadable
from replay.importers.streams import RefusedError
from replay.importers.tables import WRAPPER_LENGTH, IsHeader, csv_rows, read_rows, refuse_wrapped_json
from replay.language.stated.words import normal_key
from replay.ledger.rows import rows_in, sku_column

Rows = Iterator[Record | Unreadable]
_Reader = Callable[[IsHeader | None], Rows]

_PRODUCT_TABLE = re.compile(r"products?|catalog(?:ue)?|items?|goods|товары|каталог|productos|catalogo|المنتجات")


def catalogue_rows(path: Path, table: str | None = None, sku: str | None = None) -> Rows:
    """`table` names a sheet or a table, and `sku` the column that identifies an item."""

    def is_header(cells: Sequence[str]) -> bool:
        named = normal_key(sku) in map(normal_key, cells) if sku else sku_column(cells) is not None
        return named and sum(map(bool, cells)) > 1

    try:
        tables = _tables(path)
        if table and not tables:
            raise ReplayError(f"{path} has no sheets or tables, so --table does not apply")
        read = tables[_chosen(path, tables, table, is_header)] if tables else partial(read_rows, path)
        rows = _begun(read, is_header) or read(None)
        head = list(islice(rows, 2))
        is_document = len(head) == 1 and isinstance(head[0], Record) and not is_header(list(head[0].value))
        yield from (_unpacked(head[0]) if is_document and isinstance(head[0], Record) else chain(head, rows))
    except RefusedError as error:
        raise ReplayError(f"{path}: {error}") from error
    except (OSError, sqlite3.Error) as error:
        raise ReplayError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def _tables(path: Path) -> dict[str, _Reader]:
    if is_workbook(path):
        sheets = sheets_as_csv(path).items()
        return {name: partial(_sheet_rows, cells, f"{path}#{name}") for name, cells in sheets if cells.strip(b',"\r\n')}
    with path.open("rb") as file:
        head = file.read(WRAPPER_LENGTH)
    if not head.startswith(b"SQLite format 3"):
        refuse_wrapped_json(head.decode("utf-8-sig", errors="replace"))  # or it may pass for JSONL with damaged lines
        return {}
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        listed = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%'"
        return {name: partial(read_rows, path, table=name) for (name,) in connection.execute(listed)}


def _sheet_rows(cells: bytes, name: str, is_header: IsHeader | None) -> Rows:
    return csv_rows(io.BytesIO(cells), name, is_header)


def _chosen(path: Path, tables: dict[str, _Reader], wanted: str | None, is_header: IsHeader) -> str:
    """Orders have SKUs too, so several candidates are never read as one."""
    if wanted:
        if wanted not in tables:
            raise UnknownNameError("sheet or table", wanted, tables)
        return wanted
    firsts = {name: next(_begun(read, is_header) or iter(()), None) for name, read in tables.items()}
    fitting = [name for name, row in firsts.items() if isinstance(row, Record) and is_header(list(row.value))]
    named = [name for name in fitting if _PRODUCT_TABLE.fullmatch(normal_key(name))]
    choices = named or fitting or list(tables)
    if len(choices) > 1:
        raise ReplayError(f"{path}: the items may be in {', '.join(choices)}; choose one with --table")
    return choices[0]


def _begun(read: _Reader, is_header: IsHeader) -> Rows | None:
    """None where no header has a SKU column."""
    with suppress(ReplayError, RefusedError):
        rows = read(is_header)
        return chain(list(islice(rows, 1)), rows)
    return None


def _unpacked(document: Record) -> list[Record]:
    """One JSON object may hold the items under their SKUs, or deep in an envelope."""
    found: dict[int, Record] = {}
    parts: set[int] = set()
    for sku, row in rows_in(document.value):
        if id(row) not in parts:
            found.setdefault(id(row), Record(row if sku_column(row) else {"sku": sku, **row}, document.source))
            parts.update(id(part) for _, part in rows_in(row))
    return list(found.values()) or [document]
