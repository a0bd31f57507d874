"""Collections that move to a temporary file once they are large, so that memory does not grow with the log."""

import pickle
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from replay.errors import ReplayError

Item = TypeVar("Item")
Rank = tuple[float, int]

HELD_BYTES = 4 * 2**20  # of a pile, as pickled
HELD_KEYS = 20_000  # of a lookup
_WEIGHED = 13  # one item in so many stands for the size of the others


class Pile(Generic[Item]):
    """Items that come back as they were added, or in groups. What comes back may be a copy."""

    def __init__(self) -> None:
        self._held: list[tuple[Hashable, Rank, Item]] = []
        self._bytes = 0
        self._file: _Scratch | None = None

    def append(self, item: Item, key: Hashable = None, rank: Rank = (0, 0)) -> None:
        self._held.append((key, rank, item))
        if len(self._held) % _WEIGHED == 0:
            self._bytes += _WEIGHED * len(pickle.dumps(item))
            if self._bytes > HELD_BYTES:
                self._write()

    def __iter__(self) -> Iterator[Item]:
        if self._file is None:
            return (item for _, _, item in self._held)
        return self._read("SELECT item FROM items ORDER BY rowid")

    def ranked(self) -> Iterator[Item]:
        if self._file is None:
            return (item for _, _, item in self._by_rank())
        return self._read("SELECT item FROM places JOIN items ON items.rowid = place ORDER BY major, minor, place")

    def groups(self) -> Iterator[list[Item]]:
        """The items of each key by rank, and the groups in the order of their first items."""
        if self._file is None:
            groups: dict[Hashable, list[Item]] = {}
            for key, _, item in self._by_rank():
                groups.setdefault(key, []).append(item)
            yield from groups.values()
            return
        self._write()
        self._file.write("CREATE INDEX IF NOT EXISTS by_key ON places (key, major, minor)")
        numbered = "SELECT key, row_number() OVER (ORDER BY major, minor, place) AS number FROM places"
        for (key,) in self._file.read(f"SELECT key FROM ({numbered}) GROUP BY key ORDER BY min(number)"):
            members = "SELECT item FROM places JOIN items ON items.rowid = place WHERE key = ?"
            yield list(self._read(f"{members} ORDER BY major, minor, place", key))

    def _by_rank(self) -> list[tuple[Hashable, Rank, Item]]:
        return sorted(self._held, key=lambda held: held[1])

    def _read(self, query: str, *values: Any) -> Iterator[Item]:
        return (pickle.loads(item) for (item,) in self._write().read(query, *values))

    def _write(self) -> "_Scratch":
        self._file = self._file or _Scratch("items (item)", "places (place INTEGER PRIMARY KEY, key, major, minor)")
        if self._held:
            self._file.insert("items VALUES (?)", ((pickle.dumps(item),) for _, _, item in self._held))
            self._file.insert("places VALUES (NULL, ?, ?, ?)", ((ascii(key), *rank) for key, rank, _ in self._held))
            self._held, self._bytes = [], 0
        return self._file


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> Iterator[list[Item]]:
    """In the order of their first appearance."""
    pile: Pile[Item] = Pile()
    for item in items:
        pile.append(item, key(item))
    return pile.groups()


class Lookup:
    """Text by text. A key that was never set gives ""."""

    def __init__(self) -> None:
        self._held: dict[str, str] = {}
        self._file: _Scratch | None = None

    def __getitem__(self, key: str) -> str:
        if key in self._held or self._file is None:
            return self._held.get(key, "")
        return next((value for (value,) in self._file.read("SELECT value FROM pairs WHERE key = ?", key)), "")

    def __setitem__(self, key: str, value: str) -> None:
        self._held[key] = value
        if len(self._held) > HELD_KEYS:
            self._file = self._file or _Scratch("pairs (key PRIMARY KEY, value) WITHOUT ROWID")
            self._file.insert("pairs VALUES (?, ?)", self._held.items())
            self._held = {}


class _Scratch:
    """A database with no name: only this process can read it, and it is gone however the process ends."""

    def __init__(self, *tables: str) -> None:
        import sqlite3

        self._connection = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._connection.close)
        self.write("PRAGMA journal_mode = OFF")
        for table in tables:
            self.write(f"CREATE TABLE {table}")

    def write(self, statement: str) -> None:
        with self._explained():
            self._connection.execute(statement)

    def insert(self, into: str, rows: Iterable[Sequence[Any]]) -> None:
        with self._explained():
            self._connection.executemany(f"INSERT OR REPLACE INTO {into}", rows)

    def read(self, query: str, *values: Any) -> Iterator[Any]:
        with self._explained():
            for row in self._connection.execute(query, values):  # noqa: UP028 - `yield from` would close the cursor
                yield row

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except self._connection.OperationalError as error:
            advice = "set TMPDIR to a folder with room for three times the logs"
            raise ReplayError(f"cannot keep the logs' records in a temporary file ({error}); {advice}") from error
