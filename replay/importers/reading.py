"""Read logs: whole conversations at once as they come, and those in fragments when every file has been seen."""

import io
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from replay.contract.sections.columns import Columns
from replay.conversation import Conversation
from replay.importers import gaps
from replay.importers.formats import Format, added_format_of, begins_history, format_of, wrapped_records
from replay.importers.records import Record, Unreadable, file_of, json_records
from replay.importers.streams import RefusedError, open_log, read_whole
from replay.importers.values import MISSHAPEN, as_text

if TYPE_CHECKING:
    from replay.importers.formats.rows import Rows

Read = Conversation | Unreadable
Assemble = Callable[[list[Any]], Iterable[Read]]

_EXPECTED = "expected conversations or traces as JSON, JSONL or OTLP, or CSV or SQLite with role and text columns"
_NOT_LOGS = {".md", ".rst", ".toml", ".yaml", ".yml", ".py", ".pyc", ".sh", ".html", ".png", ".jpg", ".svg", ".pdf"}
_NOT_LOGS |= {".db-wal", ".db-shm", ".sqlite-wal", ".sqlite-shm", ".lock"}


def read_logs(paths: Iterable[str | Path], columns: Columns | None = None) -> Iterator[Read]:
    """Read files, folders and `-` (standard input). A bad record is yielded, and the rest is still read."""
    reader = LogReader(columns)
    for file in log_files(paths):
        yield from reader.read_file(file)
    yield from reader.assemble()


def read_bytes(log: bytes, name: str = "<bytes>", columns: Columns | None = None) -> Iterator[Read]:
    reader = LogReader(columns)
    yield from reader.read_stream(io.BytesIO(log), name)
    yield from reader.assemble()


def log_files(paths: Iterable[str | Path]) -> list[Path]:
    """Each file once. In a folder, all are logs but hidden files, documents, pictures and code."""
    files: list[Path] = []
    for path in map(Path, paths):
        found = sorted(file for file in path.rglob("*") if _may_be_log(file, path)) if path.is_dir() else []
        files += found or [path]
    return list(dict.fromkeys(files))


class LogReader:
    def __init__(self, columns: Columns | None = None) -> None:
        self._columns = columns or Columns()
        self._damaged: set[str] = set()
        self.fragments: defaultdict[Assemble, list[Any]] = defaultdict(list)

    def read_file(self, path: Path) -> Iterator[Read]:
        if str(path) == "-":
            yield from self.read_stream(sys.stdin.buffer, "<stdin>")
            return
        try:
            with path.open("rb") as stream:
                yield from self.read_stream(stream, str(path), path)
        except IsADirectoryError:
            yield Unreadable(str(path), "the folder holds no log files")
        except OSError as error:
            yield Unreadable(str(path), error.strerror or str(error))

    def read_stream(self, stream: IO[bytes], name: str, path: Path | None = None) -> Iterator[Read]:
        """Yields the whole conversations, and keeps the fragments."""
        empty = True
        try:
            for record in self._records(stream, name, path):
                empty = False
                yield from self.read_record(record)
            if empty:
                raise RefusedError(f"the file holds no records; {_EXPECTED}")
        except RefusedError as error:
            self._damaged.add(name)
            yield Unreadable(name, str(error))

    def read_record(self, record: Record | Unreadable) -> Iterator[Read]:
        for read in [record] if isinstance(record, Unreadable) else self._interpret(record):
            if isinstance(read, Unreadable):
                self._damaged.add(file_of(read.source))
            yield read

    def assemble(self) -> Iterator[Read]:
        """The conversations of the fragments kept so far."""
        while self.fragments:
            assemble = next(iter(self.fragments))
            fragments = self.fragments.pop(assemble)
            source, read = getattr(fragments[0], "source", ""), None
            try:
                for read in assemble(fragments):
                    if isinstance(read, Conversation) and file_of(read.source) in self._damaged:
                        gaps.add_gap(read, gaps.DAMAGED)
                    yield read
                if read is None:
                    yield Unreadable(file_of(source), f"it holds no message, model request or tool run; {_EXPECTED}")
            except MISSHAPEN as error:
                yield Unreadable(source, f"its records do not fit together: {error!r}")

    @cached_property
    def _rows(self) -> "Rows":
        from replay.importers.formats.rows import Rows

        return Rows(self._columns)

    def _records(self, file: IO[bytes], name: str, path: Path | None) -> Iterator[Record | Unreadable]:
        kind, stream = open_log(file)
        if kind == "json":
            yield from json_records(stream, name, begins_history)
        elif kind == "protobuf":
            from replay.importers.traces.spans import decode_protobuf

            yield Record(decode_protobuf(read_whole(stream)), f"{name}:1")
        elif kind == "multipart":
            from replay.importers.formats.langsmith import multipart_records

            yield from multipart_records(read_whole(stream), name)
        elif kind == "text" or (kind == "sqlite" and path):
            yield from self._table(stream, name, path if kind == "sqlite" else None)
        elif kind != "empty":
            raise RefusedError(f"the file is binary; {_EXPECTED}")

    def _table(self, stream: IO[bytes], name: str, database: Path | None) -> Iterator[Record | Unreadable]:
        from replay.importers.columns import is_transcript
        from replay.importers.tables import csv_rows, sqlite_rows

        columns = self._columns.transcript

        def is_header(names: Iterable[str]) -> bool:
            return is_transcript(names, columns)

        try:
            yield from (
                sqlite_rows(database, is_header, columns.table) if database else csv_rows(stream, name, is_header)
            )
        except RefusedError as error:
            raise RefusedError(f"{error}; {_EXPECTED}, which [columns.transcript] in the contract can name") from error

    def _interpret(self, record: Record) -> Iterator[Read]:
        value = record.value
        try:
            reader = format_of(value) or added_format_of(value)
            if reader is None and (wrapped := wrapped_records(value)):
                for item in [wrapped] if begins_history(wrapped[0]) else wrapped:
                    yield from self._interpret(Record(item, record.source))
            elif reader or self._rows.recognises(value):
                yield from self._read_as(reader or self._rows, record)
            else:
                raise ValueError(self._unknown(value))
        except MISSHAPEN as error:
            reason = str(error) if isinstance(error, ValueError) else f"a record of an unexpected shape: {error!r}"
            yield Unreadable(record.source, reason, record.raw or as_text(value).encode())

    def _read_as(self, reader: Format, record: Record) -> Iterator[Read]:
        for read in reader.read(record.value, record.source):
            if isinstance(read, Conversation | Unreadable):
                yield read
            else:
                self.fragments[reader.assemble].append(read)  # type: ignore[attr-defined]

    def _unknown(self, value: Any) -> str:
        from replay.importers.columns import flattened, is_journal

        if isinstance(value, dict) and is_journal(flattened(value), self._columns.journal):
            return "this is an entry of a tool journal; give the file with --journal"
        found = f"an object with the keys {', '.join(list(value)[:8])}" if isinstance(value, dict) else "a bare value"
        return f"no known format: {found}; {_EXPECTED}"


def _may_be_log(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    return not hidden and file.suffix.lower() not in _NOT_LOGS and file.is_file()
