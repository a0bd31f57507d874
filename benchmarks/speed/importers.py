"""CPU time to read each format at two sizes, ten times apart: `python benchmarks/speed/importers.py [COPIES]`.

Each copy of a producer's file gets its own ids and its own product name.
"""

import csv
import hashlib
import json
import re
import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import logs
from timing import SHARED

from replay.collector import collect_rarely
from replay.conversation import Conversation
from replay.importers import read_logs

_HEXADECIMAL_ID = re.compile(rb"(?<![^\W_])(?<!\.)(?=\d*[a-f])[0-9a-f]{8,}\b")
Write = Callable[[Path, int], object]


def copies(sample: Path, folder: Path, count: int) -> None:
    def renamed(salt: bytes, found: re.Match[bytes]) -> bytes:
        return hashlib.shake_128(salt + found[0]).hexdigest(len(found[0])).encode()[: len(found[0])]

    original = sample.read_bytes()
    for number in range(count):
        salt = b"%04x" % number
        text = _HEXADECIMAL_ID.sub(partial(renamed, salt), original).replace(b"Aria", salt)
        (folder / f"{number}{sample.suffix}").write_bytes(text.replace(b"furniture-001", b"furnitur-" + salt))


def rows(count: int) -> list[tuple[str, str, str]]:
    return [(chat["id"], said["role"], said["content"]) for chat in logs.chats(count, 5) for said in chat["messages"]]


def as_csv(folder: Path, count: int) -> None:
    with (folder / "log.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("conversation_id", "role", "text"), *rows(count)])


def as_sqlite(folder: Path, count: int) -> None:
    with closing(sqlite3.connect(folder / "log.db")) as database, database:
        database.execute("CREATE TABLE messages (conversation_id, role, text)")
        database.executemany("INSERT INTO messages VALUES (?, ?, ?)", rows(count))


def as_array(folder: Path, count: int) -> None:
    (folder / "log.json").write_text(json.dumps(list(logs.chats(count, 5)), indent=1))


def measure(write: Write, count: int) -> tuple[float, str]:
    with TemporaryDirectory() as folder:
        write(Path(folder), count)
        megabytes = sum(file.stat().st_size for file in Path(folder).iterdir()) / 1e6
        started = time.process_time()
        read = sum(isinstance(record, Conversation) for record in read_logs([folder]))
        seconds = time.process_time() - started
    return seconds, f"{read:6,} conversations {seconds / count * 1000:6.2f} ms a copy {megabytes / seconds:5.0f} MB/s"


def main(count: int) -> None:
    collect_rarely()
    writers: dict[str, Write] = {"CSV": as_csv, "SQLite": as_sqlite, "JSON array": as_array}
    if SHARED.is_dir():
        names = json.loads((SHARED / "formats" / "expected.json").read_text())
        # The ids in protobuf are bytes, which `copies` cannot tell from the rest.
        writers |= {name: partial(copies, SHARED / "formats" / name) for name in names if not name.endswith(".pb")}
    else:
        print("the producers' files in ../shared are absent, and are skipped")
    for name, write in writers.items():
        measure(write, 1)  # loads the importer
        (small, _), (large, figures) = measure(write, count // 10), measure(write, count)
        print(f"{name:38} {figures}  {large / small:4.1f} times the time of a tenth", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
