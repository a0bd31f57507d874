"""Open a log's bytes, within limits, and tell what kind of file they are."""

import io
import re
from typing import IO, Any, Literal

RECORD_BYTES = 128 * 2**20  # a line of JSONL, or the whole of any other file but SQLite
NESTING = 200
EXPANSION = 500  # times its compressed size that gzip or zip may grow, past the first _FREE_EXPANSION bytes
GZIP = b"\x1f\x8b"
_UNREAD_PACKERS = {b"\x28\xb5\x2f\xfd": "zstd", b"\xfd7zXZ\0": "xz"}
_FREE_EXPANSION = 8 * 2**20
_HEAD = 4096
_BUFFER = 2**18
_BOM = b"\xef\xbb\xbf"
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_JSON = re.compile(rb'\s*(\{|\[\s*([\[\]{"]|$))')

Kind = Literal["empty", "json", "text", "multipart", "protobuf", "sqlite", "zip", "binary"]


class RefusedError(ValueError):
    """The rest of this file will not be read."""


def open_log(stream: IO[bytes]) -> tuple[Kind, IO[bytes]]:
    """The kind, and the bytes without gzip or a byte-order mark. The stream need not be seekable."""
    head = stream.read(_HEAD)
    if head.startswith(GZIP):
        stream = io.BufferedReader(_Inflated(_Rejoined(head, stream)))
        head = stream.read(_HEAD)
    head = head.removeprefix(_BOM)
    return _kind(head), io.BufferedReader(_Rejoined(head, stream), _BUFFER)


def read_whole(stream: IO[bytes]) -> bytes:
    return within_limit(stream.read(RECORD_BYTES + 1))


def within_limit(raw: bytes) -> bytes:
    if len(raw) > RECORD_BYTES:
        raise RefusedError(f"a record is over the limit of {RECORD_BYTES >> 20} MB; write one conversation a line")
    return raw


def expands_too_far(packed: int, unpacked: int) -> bool:
    return unpacked > max(_FREE_EXPANSION, EXPANSION * packed)


def _kind(head: bytes) -> Kind:
    if not head.strip():
        return "empty" if len(head) < _HEAD - len(_BOM) else "json"
    if head.startswith(b"SQLite format 3\0"):
        return "sqlite"
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise RefusedError("UTF-16 text; save it as UTF-8")
    if packer := next((name for magic, name in _UNREAD_PACKERS.items() if head.startswith(magic)), None):
        raise RefusedError(f"{packer} data; unpack it first, as in `{packer} -dc FILE | replay check -`")
    if head.startswith(b"PK\x03\x04"):
        return "zip"
    binary = _CONTROL.search(head)
    if binary and head.startswith(b"\n") and not head.lstrip().startswith(b'{"'):  # field 1, with a length
        return "protobuf"
    if _JSON.match(head):
        return "json"
    if re.match(rb"\s*--\S+\r?\ncontent-", head, re.IGNORECASE):
        return "multipart"
    if re.search(rb'\n\{".*\}\r?(\n|$)', head):  # JSONL with a damaged first line
        return "json"
    return "binary" if binary else "text"


class _Rejoined(io.RawIOBase):
    """A stream with the bytes already taken from it put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest
        self.given = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        read_some = getattr(self._rest, "read1", self._rest.read)  # so that a later error costs no earlier bytes
        chunk = self._head.read(len(buffer)) or read_some(len(buffer))
        buffer[: len(chunk)] = chunk
        self.given += len(chunk)
        return len(chunk)


class _Inflated(io.RawIOBase):
    def __init__(self, packed: _Rejoined) -> None:
        import gzip

        self._packed, self._file = packed, gzip.GzipFile(fileobj=packed, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        import zlib

        try:
            size = self._file.readinto1(buffer)
        except (EOFError, OSError, zlib.error) as error:
            raise RefusedError(f"the gzip data is cut or corrupt: {error}") from error
        if expands_too_far(self._packed.given, self._file.tell()):
            raise RefusedError(f"gzip data expands past the limit of {EXPANSION} times its size; unpack it first")
        return size
