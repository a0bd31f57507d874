"""Open the store, privately and at the current format."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from types import TracebackType
from typing import Self

from replay.errors import ReplayError

DEFAULT_STORE = Path(".replay/replay.db")
_LOCK_WAIT_SECONDS = 60


class Store:
    """One connection, for one thread. As a context manager it closes itself and names the file in SQLite's errors."""

    def __init__(self, path: str | Path = DEFAULT_STORE, *, create: bool = True) -> None:
        from sqlite_utils import Database

        self.path, self._tries_again = Path(path), False
        if not self.path.exists():
            if not create:
                raise ReplayError(f"no store at {self.path}; `replay ingest PATH` makes one")
            _create_private(self.path)
        try:
            connection = sqlite3.connect(self.path, timeout=_LOCK_WAIT_SECONDS)
            self.db = Database(connection, execute_plugins=False)
            self._migrate()
            self.db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        except sqlite3.Error as error:
            raise ReplayError(f"{self.path}: {error}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.db.close()
        if isinstance(error, sqlite3.Error):
            raise ReplayError(f"{self.path}: {error}") from error

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that takes the write lock first, so that two writers wait for each other and do not fail."""
        if self.db.conn.in_transaction:
            yield
            return
        self._begin()
        with self.db.conn:
            yield

    @contextmanager
    def waiting(self, seconds: float, *, again: bool = False) -> Iterator[None]:
        """Wait so long for a lock. With `again`, a writer then starts over, which lets Ctrl+C through."""
        self.db.conn.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
        self._tries_again = again
        try:
            yield
        finally:
            self._tries_again = False
            self.db.conn.execute(f"PRAGMA busy_timeout = {_LOCK_WAIT_SECONDS * 1000}")

    def _begin(self) -> None:
        while not self.db.conn.in_transaction:
            try:
                self.db.conn.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if not (self._tries_again and error.sqlite_errorcode == sqlite3.SQLITE_BUSY):
                    raise

    def _migrate(self) -> None:
        from replay.store.migrations import APPLICATION_ID, FORMAT_VERSION, migrations

        owner, version, objects = self.db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if owner != APPLICATION_ID and objects:
            raise ReplayError(f"{self.path} is a database of another program; choose another --db")
        if version > FORMAT_VERSION:
            raise ReplayError(f"{self.path} has format {version}, and this release reads {FORMAT_VERSION}; upgrade")
        if version < FORMAT_VERSION:
            with self.writing():
                migrations.apply(self.db)
        self.db.enable_wal()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _create_private(path: Path) -> None:
    """SQLite gives its journal files the mode of the database."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        if path.parent.name == DEFAULT_STORE.parent.name:
            (path.parent / ".gitignore").write_text("*\n")
    except OSError as error:
        raise ReplayError(f"cannot create {path}: {error.strerror}") from error
