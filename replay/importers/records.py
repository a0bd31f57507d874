"""Cut JSON text into records: the lines of JSONL, the items of an array, or documents back to back."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

from msgspec import Struct

from replay.importers.streams import NESTING, RECORD_BYTES, RefusedError, read_whole, within_limit
from replay.importers.values import load_json, without_surrogates

IsWhole = Callable[[Any], bool]  # of an array's first item: is the array one record, rather than many?

_TOO_DEEP = f"nested deeper than the limit of {NESTING} levels"
_BRACKETS = bytes.maketrans(b"{[]}", b"(())")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"{[]}"))
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_MOST_FAULTS = 100  # in one document: the parser counts lines from its start for each
_LOOKED_AT = 4  # lines that tell JSONL from a document


class Record(Struct):
    value: Any
    source: str  # file:line
    raw: bytes = b""


class Line(Struct):
    """A line of JSONL, not yet decoded."""

    file: str
    number: int
    raw: bytes

    def records(self, is_whole: IsWhole) -> "Iterator[Record | Unreadable]":
        return line_records([(self.number, self.raw)], self.file, is_whole)


class Unreadable(Struct, frozen=True):
    source: str  # file:line
    reason: str
    raw: bytes = b""


def json_records(stream: IO[bytes], name: str, is_whole: IsWhole) -> Iterator[Record | Unreadable]:
    for part in json_parts(stream, name, is_whole):
        yield from part.records(is_whole) if isinstance(part, Line) else [part]


def json_parts(stream: IO[bytes], name: str, is_whole: IsWhole) -> Iterator[Line | Record | Unreadable]:
    lines = _numbered_lines(stream, name)
    head = list(islice(lines, _LOOKED_AT))
    if _is_jsonl([line for _, line in head]):
        yield from (Line(name, number, line) for number, line in chain(head, lines))
    elif head:
        gaps = [number - before - 1 for (number, _), (before, _) in zip(head, [(0, b""), *head], strict=False)]
        start = b"".join(b"\n" * gap + line for gap, (_, line) in zip(gaps, head, strict=True))
        yield from _Document(within_limit(start + read_whole(stream)), name).records(is_whole)


def line_records(lines: Iterable[tuple[int, bytes]], name: str, is_whole: IsWhole) -> Iterator[Record | Unreadable]:
    """Numbered lines of JSONL, from anywhere in a file."""
    for number, line in lines:
        try:
            value = decode(line)
        except ValueError:
            yield from _Document(line.rstrip(), name, number).records(is_whole)
            continue
        source = f"{name}:{number}"
        if isinstance(value, list) and value and not is_whole(value[0]):
            yield from (Record(item, source) for item in value)
        else:
            yield Record(value, source, line)


def decode(raw: bytes) -> Any:
    """Raises ValueError for what is not JSON or is nested too deep."""
    try:
        value = load_json(raw)
    except RecursionError as error:
        raise ValueError(_TOO_DEEP) from error
    if _may_be_deep(raw):
        _check_depth(value)
    return value


def file_of(source: str) -> str:
    file, _, line = source.rpartition(":")
    return file if file and line.isdecimal() else source


def _numbered_lines(stream: IO[bytes], name: str) -> Iterator[tuple[int, bytes]]:
    number = 0
    try:
        while line := stream.readline(RECORD_BYTES + 1):
            number += 1
            if not within_limit(line).isspace():
                yield number, line
    except RefusedError as error:
        raise RefusedError(f"{error} (read as far as {name}:{number})") from error


def _is_jsonl(head: list[bytes]) -> bool:
    """Whether a line that is not indented is a whole record, and no array has been opened above it."""
    for line in head:
        if line.strip() == b"[" or line.rstrip().endswith(b"},"):
            return False
        if line.startswith((b"{", b"[")) or line is head[0]:
            try:
                return isinstance(decode(line), dict | list)
            except ValueError:
                continue
    return len(head) == 1


def _may_be_deep(raw: bytes) -> bool:
    """Peel pairs of brackets, which is far quicker than walking the data."""
    brackets = raw.translate(_BRACKETS, _NOT_BRACKETS)
    for _ in range(NESTING // 8):
        if len(brackets) < NESTING:
            return False
        brackets = brackets.replace(b"()", b"")
    return True


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(NESTING):
        nested = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        if not (level := list(chain.from_iterable(nested))):
            return
    raise ValueError(_TOO_DEEP)


class _Document:
    """JSON over several lines. After a damaged record, it goes on at the next line that opens one alike."""

    def __init__(self, raw: bytes, name: str, line: int = 1) -> None:
        self._text = raw.decode(errors="surrogateescape")
        self._name, self._line, self._counted, self._at = name, line, 0, 0
        self._faults = 0

    def records(self, is_whole: IsWhole) -> Iterator[Record | Unreadable]:
        while opening := self._next_character():
            yield from self._array(is_whole) if opening == "[" else [self._value()]

    def _array(self, is_whole: IsWhole) -> Iterator[Record | Unreadable]:
        start = self._at
        self._at += 1
        item = None if self._next_character() in ("", "]") else self._value(peek=True)
        if item is None or (isinstance(item, Record) and is_whole(item.value)):
            self._at = start
            yield self._value()
            return
        while self._next_character() not in ("", "]"):
            yield (item := self._value())
        if self._at == len(self._text) and isinstance(item, Record):
            yield Unreadable(self._source(self._at), "the array is cut short")
        self._at += 1

    def _value(self, *, peek: bool = False) -> Record | Unreadable:
        start = fault = self._at
        source = self._source(start)
        try:
            value, end = json.JSONDecoder().raw_decode(self._text, start)
            written = self._text[start:end]
            raw = written.encode()
            if _may_be_deep(raw):
                _check_depth(value)
            self._at = start if peek else end
            return Record(without_surrogates(value, written), source, raw)
        except json.JSONDecodeError as error:
            fault, reason = error.pos, f"not JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}"
        except UnicodeError:
            reason = "not UTF-8 text; save it as UTF-8"
        except (ValueError, RecursionError) as error:
            reason = _TOO_DEEP if isinstance(error, RecursionError) else str(error)
        if peek:
            return Unreadable(source, reason)
        indent = self._text[self._text.rfind("\n", 0, start) + 1 : start]
        opening = self._text[start] if self._text[start] in "[{" else "{"
        self._faults += 1
        if self._faults == _MOST_FAULTS:
            reason += f"; after {_MOST_FAULTS} damaged records, the rest of the document is not read"
        following = (
            -1 if indent.strip() or self._faults >= _MOST_FAULTS else self._text.find(f"\n{indent}{opening}", start)
        )
        self._at = len(self._text) if following < 0 else following
        damaged = self._text[start : self._at].encode(errors="surrogateescape")
        return Unreadable(self._source(min(fault, self._at)), reason, damaged)

    def _next_character(self) -> str:
        if skipped := _BETWEEN.match(self._text, self._at):
            self._at = skipped.end()
        return self._text[self._at : self._at + 1]

    def _source(self, position: int) -> str:
        if position > self._counted:
            self._line += self._text.count("\n", self._counted, position)
            self._counted = position
        return f"{self._name}:{self._line}"
