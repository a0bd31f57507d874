"""Request bodies, within limits of size, time and memory."""

import asyncio
import gzip
import io
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from replay.service.answers import overloaded
from replay.service.settings import Settings

_GZIP = b"\x1f\x8b"
_ENCODINGS = ("identity", "gzip", "x-gzip", "deflate")
_FULL_BODIES = 8  # that may wait in memory at once


@dataclass(frozen=True)
class Body:
    sent: bytes
    encoding: str
    limit: int

    def unpacked(self) -> bytes:
        """Left to the thread that reads it, so that waiting bodies stay small. A `.gz` file needs no header."""
        try:
            if self.encoding == "deflate":
                inflater = zlib.decompressobj()
                raw = inflater.decompress(self.sent, self.limit + 1)
                if len(raw) <= self.limit and (not inflater.eof or inflater.unused_data):
                    raise EOFError("it does not end where the body ends")
            elif self.encoding != "identity" or self.sent.startswith(_GZIP):
                raw = gzip.GzipFile(fileobj=io.BytesIO(self.sent)).read(self.limit + 1)
            else:
                return self.sent
        except (EOFError, OSError, zlib.error) as error:
            raise HTTPException(400, f"the compressed body is cut or corrupt: {error}") from error
        if len(raw) > self.limit:
            raise _too_large("unpacked body", self.limit)
        if raw.startswith(_GZIP):  # the importers would unpack it again, past the limit
            raise HTTPException(400, "the body is compressed twice")
        return raw


class Bodies:
    def __init__(self, settings: Settings) -> None:
        self._limit, self._seconds = settings.body_bytes, settings.body_seconds
        self._held = 0

    @asynccontextmanager
    async def of(self, request: Request) -> AsyncIterator[Body]:
        encoding = request.headers.get("content-encoding", "").lower() or "identity"
        if encoding not in _ENCODINGS:
            raise HTTPException(415, "Content-Encoding must be gzip or deflate")
        if int(request.headers.get("content-length", 0)) > self._limit:
            raise _too_large("body", self._limit)
        sent = io.BytesIO()
        try:
            await self._read(request, sent)
            yield Body(sent.getvalue(), encoding, self._limit)
        finally:
            self._held -= sent.tell()

    async def _read(self, request: Request, sent: io.BytesIO) -> None:
        try:
            async with asyncio.timeout(self._seconds):
                async for chunk in request.stream():
                    self._held += sent.write(chunk)
                    if sent.tell() > self._limit:
                        raise _too_large("body", self._limit)
                    if self._held > _FULL_BODIES * self._limit:
                        raise overloaded(429, "too many large bodies are waiting")
        except (TimeoutError, ClientDisconnect) as error:
            message = f"the body did not arrive within {self._seconds:g} s"
            raise HTTPException(408, message, {"Connection": "close"}) from error


def _too_large(what: str, limit: int) -> HTTPException:
    return HTTPException(413, f"the {what} is over the limit of {limit / 2**20:g} MB; split it, or raise --max-body")
