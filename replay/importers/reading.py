"""Find the log files that the user means, and read each record of them."""

import io
import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

from msgspec import Struct

from replay.conversation import Conversation, Tool
from replay.errors import ReplayError
from replay.files import read_text
from replay.importers import openai_chat

_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")


class Unreadable(Struct, frozen=True):
    source: str  # file:line
    reason: str
    raw: bytes = b""


def read_logs(paths: Iterable[str | Path]) -> Iterator[Conversation | Unreadable]:
    """Read files, folders and `-` (standard input). A bad record is yielded, and the rest is still read."""
    for path in map(Path, paths):
        if str(path) == "-":
            yield from _read_stream(sys.stdin.buffer, "<stdin>")
            continue
        for file in sorted(path.rglob("*.json*")) if path.is_dir() else [path]:
            try:
                with file.open("rb") as stream:
                    yield from _read_stream(stream, str(file))
            except OSError as error:
                yield Unreadable(str(file), error.strerror or str(error))


def read_bytes(log: bytes, name: str = "<bytes>") -> Iterator[Conversation | Unreadable]:
    return _read_stream(io.BytesIO(log), name)


def read_tools(path: Path) -> list[Tool]:
    """A JSON list of tool schemas, or an object that has one under `tools`."""
    try:
        listed = json.loads(read_text(path))
        return openai_chat.read_tools(listed["tools"] if isinstance(listed, dict) else listed)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ReplayError(f"{path}: not a JSON list of tool schemas ({error})") from error


def _read_stream(stream: IO[bytes], name: str) -> Iterator[Conversation | Unreadable]:
    lines = ((number, line) for number, line in enumerate(stream, 1) if line.strip())
    first = next(lines, None)
    if first is None:
        yield Unreadable(name, "the file is empty; expected JSON or JSONL conversations")
    elif first[1].strip(b"\xef\xbb\xbf \t\r\n") in (b"{", b"[", b"[{"):
        yield from _read_record(first[1] + stream.read(), name, first[0])
    else:
        for number, line in chain([first], lines):
            yield from _read_record(line, name, number)


def _read_record(raw: bytes, name: str, line: int) -> Iterator[Conversation | Unreadable]:
    source = f"{name}:{line}"
    try:
        record = _decode(raw)
    except json.JSONDecodeError as error:
        yield Unreadable(
            f"{name}:{line + error.lineno - 1 if raw.count(10) > 1 else line}", f"not JSON: {error.msg}", raw
        )
        return
    except (ValueError, RecursionError) as error:
        yield Unreadable(source, f"not JSON text: {error}", raw)
        return
    for item in record if isinstance(record, list) and not openai_chat.is_history(record) else [record]:
        try:
            yield openai_chat.read(item, source)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            yield Unreadable(source, f"not an OpenAI Chat conversation: {error}", raw)


def _decode(raw: bytes) -> Any:
    record = json.loads(raw)
    if _SURROGATE_ESCAPE.search(raw):  # a lone one can be neither printed nor stored
        record = json.loads(json.dumps(record, ensure_ascii=False).encode(errors="replace"))
    return record
