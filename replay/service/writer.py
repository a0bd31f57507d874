"""The one thread that writes. Requests that wait together share a commit, and none is answered before it."""

import logging
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any, TypeVar

from replay.store import Store

Result = TypeVar("Result")
Write = Callable[[Store], Result]
Batch = list[tuple[Write[Any], Future[Any]]]

_BATCH = 32
_IDLE_SECONDS = 0.2
_GATHER_SECONDS = 0.02  # under load, so that more requests share a commit
_LOCK_WAIT_SECONDS = 5  # under an exporter's time-out, so that it hears 503 and tries again

_log = logging.getLogger(__name__)


class Writer:
    def __init__(self, db: Path, chore: Write[None]) -> None:
        """`chore` is done several times a second, between batches."""
        self._db, self._chore = db, chore
        self._writes: SimpleQueue[tuple[Write[Any], Future[Any]]] = SimpleQueue()
        self._stopping = Event()
        self._thread = Thread(target=self._run, name="writer", daemon=True)
        self._failure = ""

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def submit(self, write: Write[Result]) -> Future[Result]:
        future: Future[Result] = Future()
        self._writes.put((write, future))
        return future

    def _run(self) -> None:
        with Store(self._db) as store, store.waiting(_LOCK_WAIT_SECONDS):
            chore_due = 0.0
            while not (self._stopping.is_set() and self._writes.empty()):
                if batch := self._waiting():
                    self._commit(store, batch)
                if not batch or time.monotonic() >= chore_due:
                    self._do_chore(store)
                    chore_due = time.monotonic() + _IDLE_SECONDS
                if 1 < len(batch) < _BATCH:
                    self._stopping.wait(_GATHER_SECONDS)

    def _waiting(self) -> Batch:
        batch: Batch = []
        with suppress(Empty):
            while len(batch) < _BATCH:
                write, future = self._writes.get(block=not batch, timeout=_IDLE_SECONDS)
                if future.set_running_or_notify_cancel():
                    batch.append((write, future))
        return batch

    def _commit(self, store: Store, batch: Batch) -> None:
        try:
            with store.writing():
                results = [write(store) for write, _ in batch]
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, sqlite3.OperationalError):  # one request spoils no other
                for alone in batch:
                    self._commit(store, [alone])
            else:
                for _, future in batch:
                    future.set_exception(error)
        else:
            for (_, future), result in zip(batch, results, strict=True):
                future.set_result(result)

    def _do_chore(self, store: Store) -> None:
        try:
            self._chore(store)
            self._failure = ""
        except Exception as error:
            if self._failure != repr(error):
                _log.warning("waiting spans cannot be judged yet: %r", error)
            self._failure = repr(error)
