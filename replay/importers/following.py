"""Read what has been added to log files since the last look.

JSONL is read from where it was left. Any other file is read again, whole, when it has changed.
"""

import io
import time
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from stat import S_ISREG
from typing import IO, NamedTuple

import msgspec

from replay.contract.sections.columns import Columns
from replay.conversation import Conversation
from replay.importers.formats import begins_history
from replay.importers.reading import LogReader, Read
from replay.importers.records import Unreadable, decode, line_records
from replay.importers.streams import RECORD_BYTES, RefusedError, open_log, read_whole, within_limit

_QUIET_SECONDS = 30  # after which a file that is read whole is taken to be finished
REST = 10  # times as long as a whole file took, before it is read again
_SEAM = 4096
_HOLE = b"\0"  # what a truncated file begins with, if its writer goes on at the old offset
_SQLITE = (".db", ".sqlite", ".sqlite3")


class Stamp(NamedTuple):
    inode: int
    size: int
    changed: float


@dataclass
class Place:
    """How far JSONL has been read. It is known by content, so it follows a log that is renamed or copied."""

    first_line: bytes  # its hash
    offset: int = 0
    lines: int = 0  # line breaks before the offset
    seam: bytes = b""  # the hash of the last bytes before the offset

    def fits(self, file: IO[bytes]) -> bool:
        return self.seam == _seam(file, self.offset)


@dataclass
class Followed:
    stamp: Stamp | None = None
    place: Place | None = None
    unfinished: bool = False
    resting_until: float = 0
    faults: set[Unreadable] = field(default_factory=set)
    given: set[bytes] = field(default_factory=set)  # hashes of its conversations, if it is read whole

    @property
    def quiet_at(self) -> float:
        return self.stamp.changed + _QUIET_SECONDS if self.stamp else 0

    def is_due(self, stamp: Stamp) -> bool:
        given_up = self.unfinished and not self.place and time.time() >= self.quiet_at
        return (stamp != self.stamp or given_up) and time.monotonic() >= self.resting_until


@dataclass
class Addition:
    path: Path
    records: Iterator[Read]  # the fragments among them are in the reader once these have been read
    reader: LogReader
    anew: bool  # it takes the place of what was read from this file before


class Follower:
    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._files: dict[Path, Followed] = {}

    @property
    def unfinished(self) -> list[Path]:
        """The files whose last record is still being written."""
        return [path for path, followed in self._files.items() if followed.unfinished]

    def additions(self, files: Sequence[Path]) -> Iterator[Addition]:
        stamps = {path: stamp for path in files if (stamp := stamp_of(path))}
        left = [self._files.pop(path).place for path in self._files.keys() - stamps.keys()]
        changed = [path for path in stamps if self._files.setdefault(path, Followed()).is_due(stamps[path])]
        lost = {path: place for path in changed if (place := self._lost_place(path))}
        moved = {place.first_line: place for place in [*left, *lost.values()] if place}
        anew = set()
        for path in changed:
            self._files[path].stamp = stamps[path]
            with suppress(OSError):  # reading reports it
                if not self._files[path].place and self._find_place(path, lost.get(path), moved):
                    anew.add(path)
        # The end of a rotated file comes before the beginning of its sequel.
        for path in sorted(changed, key=lambda path: not ((place := self._files[path].place) and place.offset)):
            followed, reader = self._files[path], LogReader(self._columns)
            read = self._new_lines if followed.place else self._whole
            yield Addition(path, read(path, followed, reader), reader, path in anew)

    def _lost_place(self, path: Path) -> Place | None:
        """The file's place, if the file has been cut, rotated or rewritten."""
        followed = self._files[path]
        if followed.place is None:
            return None
        with suppress(OSError), path.open("rb") as file:
            if followed.place.fits(file):
                return None
        place, followed.place = followed.place, None
        return place

    def _find_place(self, path: Path, lost: Place | None, moved: dict[bytes, Place]) -> bool:
        """Whether the file is a new version of what was read from it, and not a sequel to that."""
        followed = self._files[path]
        with path.open("rb") as file:
            line = next((line for line in iter(lambda: file.readline(RECORD_BYTES), b"") if line.strip()), b"")
            line = line.removeprefix(BOM_UTF8).lstrip(_HOLE)
            if not _begins_jsonl(line, path):
                return bool(line)
            first_line = sha256(line.strip()).digest()
            if (known := moved.get(first_line)) and known.fits(file):
                followed.place = moved.pop(first_line)
                return False
            followed.place = Place(first_line, seam=_seam(file, 0))
        return lost is not None and (lost.first_line == first_line or not lost.lines)

    def _new_lines(self, path: Path, followed: Followed, reader: LogReader) -> Iterator[Read]:
        try:
            with path.open("rb") as file:
                for record in line_records(_finished_lines(file, followed), str(path), begins_history):
                    yield from reader.read_record(record)
        except FileNotFoundError:
            return
        except (OSError, RefusedError) as error:
            yield Unreadable(str(path), str(error))

    def _whole(self, path: Path, followed: Followed, reader: LogReader) -> Iterator[Read]:
        """While it may be half written, a fault is reported only if a later version of the file has it too."""
        started, earlier = time.monotonic(), followed.faults
        followed.faults, followed.unfinished = set(), False
        given: set[bytes] = set()
        fresh = time.time() < followed.quiet_at
        rows = _finished_rows(path) if fresh else None
        followed.unfinished = rows is not None
        for record in reader.read_file(path) if rows is None else reader.read_stream(io.BytesIO(rows), str(path)):
            if fresh and isinstance(record, Unreadable):
                followed.faults.add(record)
                if record not in earlier or not record.raw.endswith(b"\n"):
                    followed.unfinished = True
                    continue
            if isinstance(record, Conversation):
                given.add(digest := sha256(msgspec.json.encode(record)).digest())
                if digest in followed.given:  # it is stored, or has been pruned
                    continue
            yield record
        followed.given = given | followed.given if followed.unfinished else given
        followed.resting_until = time.monotonic() + REST * (time.monotonic() - started)


def stamp_of(path: Path) -> Stamp | None:
    """None for what is not a file, or not yet one with anything in it."""
    try:
        status = path.stat()
    except OSError:
        return None
    if not S_ISREG(status.st_mode) or not status.st_size:
        return None
    journal = stamp_of(path.with_name(f"{path.name}-wal")) if path.suffix in _SQLITE else None
    return Stamp(status.st_ino, status.st_size, max(status.st_mtime, journal.changed if journal else 0))


def _begins_jsonl(line: bytes, path: Path) -> bool:
    if not line.startswith((b"{", b"[")):
        return False
    return (path.suffix.lower() in (".jsonl", ".ndjson") and len(line.strip()) > 1) or _is_record(line)


def _is_record(line: bytes) -> bool:
    try:
        return isinstance(decode(line), dict | list)
    except ValueError:
        return False


def _finished_lines(file: IO[bytes], followed: Followed) -> Iterator[tuple[int, bytes]]:
    """A last line with no line break is finished only if it is a whole record."""
    assert followed.place
    place, followed.unfinished = followed.place, False
    file.seek(place.offset)
    try:
        while line := within_limit(file.readline(RECORD_BYTES + 1)):
            size, line = len(line), line.lstrip(_HOLE)
            ended, number = line.endswith(b"\n"), place.lines + 1
            if not ended and not _is_record(line):
                followed.unfinished = bool(line.strip())
                break
            place.offset, place.lines = place.offset + size, place.lines + ended
            if line.strip():
                yield number, line
    finally:
        place.seam = _seam(file, place.offset)


def _finished_rows(path: Path) -> bytes | None:
    """The text of a table without its last line, if that is half written."""
    with suppress(OSError, RefusedError), path.open("rb") as file:
        kind, stream = open_log(file)
        if kind == "text" and not (text := read_whole(stream)).endswith(b"\n"):
            return text[: text.rfind(b"\n") + 1]
    return None


def _seam(file: IO[bytes], offset: int) -> bytes:
    file.seek(max(0, offset - _SEAM))
    return sha256(file.read(min(offset, _SEAM))).digest()
