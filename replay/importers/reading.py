"""Read logs: whole conversations at once as they come, and those in fragments when every file has been seen."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from replay.contract.sections.columns import Columns
from replay.conversation import Conversation
from replay.importers import gaps
from replay.importers.formats import Format, added_format_of, begins_history, format_of, wrapped_records
from replay.importers.locations import LogFile, find_logs
from replay.importers.piles import Pile
from replay.importers.records import Line, Record, Unreadable, file_of, json_parts
from replay.importers.streams import RefusedError, open_log, read_whole
from replay.importers.values import MISSHAPEN, as_text, misshape

if TYPE_CHECKING:
    from replay.importers.formats.rows import Rows

Read = Conversation | Unreadable
Part = Line | Record | Unreadable
Assemble = Callable[[Any], Iterable[Read]]

STANDARD_INPUT = "<stdin>"
_EXPECTED = "expected conversations or traces as JSON, JSONL or OTLP, or CSV or SQLite with role and text columns"


def read_logs(paths: Iterable[str | Path], columns: Columns | None = None) -> Iterator[Read]:
    """Read files, folders, URLs and `-` (standard input). A bad record is yielded, and the rest is still read."""
    return read_files(find_logs(paths), columns)


def read_files(files: Iterable[LogFile], columns: Columns | None = None) -> Iterator[Read]:
    reader = LogReader(columns)
    for file in files:
        yield from reader.read_file(file)
    yield from reader.assemble()


def read_bytes(log: bytes, name: str = "<bytes>", columns: Columns | None = None) -> Iterator[Read]:
    reader = LogReader(columns)
    yield from reader.read_stream(io.BytesIO(log), name)
    yield from reader.assemble()


class LogReader:
    def __init__(self, columns: Columns | None = None) -> None:
        self._columns = columns or Columns()
        self._damaged: set[str] = set()
        self.fragments: dict[Assemble, Pile[Any] | list[Any]] = {}

    def read_file(self, file: LogFile) -> Iterator[Read]:
        for part in self.parts_of(file):
            yield from self.read_record(part)

    def read_stream(self, stream: IO[bytes], name: str, path: "LogFile | None" = None) -> Iterator[Read]:
        for part in self._parts(stream, name, path):
            yield from self.read_record(part)

    def parts_of(self, file: LogFile) -> Iterator[Part]:
        if str(file) == "-":
            yield from self._parts(sys.stdin.buffer, STANDARD_INPUT, None)
            return
        try:
            with file.open("rb") as stream:
                yield from self._parts(stream, str(file), file)
        except IsADirectoryError:
            yield Unreadable(str(file), "the folder holds no log files")
        except OSError as error:
            yield Unreadable(str(file), error.strerror or str(error))

    def read_record(self, part: Part) -> Iterator[Read]:
        """Yields the whole conversations, and keeps the fragments."""
        for record in part.records(begins_history) if isinstance(part, Line) else [part]:
            for read in self._interpret(record) if isinstance(record, Record) else [record]:
                if isinstance(read, Unreadable):
                    self.note_damage(read.source)
                yield read

    def note_damage(self, source: str) -> None:
        """A record there could not be read, so the conversations assembled from that file may lack a part."""
        self._damaged.add(file_of(source))

    def assemble(self) -> Iterator[Read]:
        """The conversations of the fragments kept so far."""
        while self.fragments:
            assemble = next(iter(self.fragments))
            fragments = self.fragments.pop(assemble)
            source, read = getattr(next(iter(fragments)), "source", ""), None
            try:
                for read in assemble(fragments):
                    if isinstance(read, Conversation):
                        read.assembled_from = read.assembled_from or (read.id,)
                        if file_of(read.source) in self._damaged:
                            gaps.add_gap(read, gaps.DAMAGED)
                    yield read
                if read is None:
                    yield Unreadable(file_of(source), f"it holds no message, model request or tool run; {_EXPECTED}")
            except MISSHAPEN as error:
                yield Unreadable(source, f"its records do not fit together: {misshape(error)}")

    @cached_property
    def _rows(self) -> "Rows":
        from replay.importers.formats.rows import Rows

        return Rows(self._columns)

    def _parts(self, stream: IO[bytes], name: str, path: "LogFile | None") -> Iterator[Part]:
        empty = True
        try:
            for part in self._cut(stream, name, path):
                empty = False
                yield part
            if empty:
                raise RefusedError(f"the file holds no records; {_EXPECTED}")
        except RefusedError as error:
            yield Unreadable(name, str(error))

    def _cut(self, file: IO[bytes], name: str, path: "LogFile | None") -> Iterator[Part]:
        kind, stream = open_log(file)
        if kind == "json":
            yield from json_parts(stream, name, begins_history)
        elif kind == "protobuf":
            from replay.importers.traces.spans import decode_protobuf

            yield Record(decode_protobuf(read_whole(stream)), f"{name}:1")
        elif kind == "multipart":
            from replay.importers.formats.langsmith import multipart_records

            yield from multipart_records(read_whole(stream), name)
        elif kind == "zip":
            from replay.importers.formats.inspect_archive import archive_records

            yield from archive_records(file if path and file.seekable() else io.BytesIO(read_whole(stream)), name)
        elif kind == "text" or (kind == "sqlite" and path):
            yield from self._table(stream, name, path if kind == "sqlite" else None)
        elif kind != "empty":
            raise RefusedError(f"the file is binary; {_EXPECTED}")

    def _table(self, stream: IO[bytes], name: str, database: "LogFile | None") -> Iterator[Record | Unreadable]:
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
            if isinstance(value, list) and self._rows.mixes_users(value):
                for row in value:
                    yield from self._interpret(Record(row, record.source))
                return
            reader = format_of(value) or added_format_of(value)
            if reader is None and (wrapped := wrapped_records(value)):
                for item in [wrapped] if begins_history(wrapped[0]) else wrapped:
                    yield from self._interpret(Record(item, record.source))
            elif reader or self._rows.recognises(value):
                yield from self._read_as(reader or self._rows, record)
            else:
                raise ValueError(self._unknown(value))
        except MISSHAPEN as error:
            yield Unreadable(record.source, misshape(error), record.raw or as_text(value).encode())

    def _read_as(self, reader: Format, record: Record) -> Iterator[Read]:
        for read in reader.read(record.value, record.source):
            if isinstance(read, Conversation | Unreadable):
                yield read
            else:
                self._kept_for(reader.assemble).append(read)  # type: ignore[attr-defined]

    def _kept_for(self, assemble: Assemble) -> Pile[Any] | list[Any]:
        """Another package's fragments stay in a list, since they may not bear pickling."""
        if assemble not in self.fragments:
            self.fragments[assemble] = Pile() if assemble.__module__.startswith(f"{__package__}.") else []
        return self.fragments[assemble]

    def _unknown(self, value: Any) -> str:
        from replay.importers.columns import flattened, is_journal

        if isinstance(value, dict) and is_journal(flattened(value), self._columns.journal):
            return "this is an entry of a tool journal; give the file with --journal"
        found = f"an object with the keys {', '.join(list(value)[:8])}" if isinstance(value, dict) else "a bare value"
        return f"no known format: {found}; {_EXPECTED}"
