"""Inspect's `.eval` files: zip archives with a header, and a member for each sample."""

import io
import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from typing import IO

from replay.importers.records import Record, Unreadable, decode
from replay.importers.streams import EXPANSION, RECORD_BYTES, RefusedError, expands_too_far
from replay.importers.values import Data, first

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_HEADERS = ("header.json", "_journal/start.json")  # a run that has not ended has only the second
_SAMPLE = re.compile(r"samples/(.*)_epoch_(\d{1,9})\.json", re.DOTALL)
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_CHUNK = 4096  # read at a time, so that a member that lies about its size is not unpacked whole
_DAMAGED = (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


def archive_records(file: IO[bytes], name: str) -> Iterator[Record | Unreadable]:
    """Each sample as a JSON log of its own, in Inspect's order. Its source is `file#member:1`."""
    try:
        archive = zipfile.ZipFile(file)
        header = _header(archive, file.seek(0, io.SEEK_END))
    except RefusedError:
        raise
    except _DAMAGED as error:
        raise RefusedError(f"the zip archive is cut or corrupt: {error}") from error
    # A sample that was run again is in the archive twice, and its name gives the later.
    members = {member for member in archive.namelist() if member.startswith("samples/") and member.endswith(".json")}
    samples = [found for member in members if (found := _SAMPLE.fullmatch(member))]
    if others := members - {found[0] for found in samples}:
        yield Unreadable(name, f"{min(others)} is of an unknown layout; give the log as `inspect eval` wrote it")
    elif not samples:
        yield Record(header | {"samples": []}, f"{name}:1")
    for found in sorted(samples, key=lambda found: (int(found[2]), found[1].zfill(20), found[0])):
        source, raw = f"{name}#{found[0]}:1", b""
        try:
            sample = decode(raw := _unpacked(archive, found[0]))
        except _DAMAGED as error:
            yield Unreadable(source, f"the sample cannot be read: {error}", raw)
        else:
            yield Record(header | {"samples": [sample]}, source, raw)


def _header(archive: zipfile.ZipFile, size: int) -> Data:
    member = next((member for member in _HEADERS if member in archive.namelist()), None)
    if expands_too_far(size, sum(entry.file_size for entry in archive.infolist())):
        raise RefusedError(f"the zip archive expands past the limit of {EXPANSION} times its size")
    header = decode(_unpacked(archive, member)) if member else None
    if not first(header, "eval"):
        raise RefusedError("a zip archive that is no Inspect log; unpack it, or save a workbook as CSV")
    return {"version": first(header, "version"), "eval": first(header, "eval")}


def _unpacked(archive: zipfile.ZipFile, member: str) -> bytes:
    entry = archive.getinfo(member)
    if entry.file_size > RECORD_BYTES:
        raise RefusedError(f"{member} is over the limit of {RECORD_BYTES >> 20} MB")
    if entry.compress_type not in _METHODS:
        raise RefusedError(f"{member} is compressed by a method that Inspect does not use")
    with archive.open(entry) as packed:
        shutil.copyfileobj(packed, whole := io.BytesIO(), _CHUNK)
    return whole.getvalue()
