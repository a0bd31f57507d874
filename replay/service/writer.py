"""The one thread that writes. Requests that wait together share a commit, and none is answered before it."""

import logging
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any, TypeVar

from replay.store import Store

Result = TypeVar("Result")
Write = Callable[[Store], Result]
Job = Callable[[], Write[Result]]  # does what needs no lock, and returns the rest

_BATCH_SECONDS = 0.05
_IDLE_SECONDS = 0.2
_LOCK_WAIT_MS = 5000  # under an exporter's time-out, so that it hears 503 and tries again

_log = logging.getLogger(__name__)


class Writer:
    def __init__(self, db: Path, chore: Write[None]) -> None:
        """`chore` is done between batches, and several times a second when there are none."""
        self._db, self._chore = db, chore
        self._jobs: SimpleQueue[tuple[Job[Any], Future[Any]]] = SimpleQueue()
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

    def submit(self, job: Job[Result]) -> Future[Result]:
        future: Future[Result] = Future()
        self._jobs.put((job, future))
        return future

    def _run(self) -> None:
        with Store(self._db) as store:
            store.db.execute(f"PRAGMA busy_timeout = {_LOCK_WAIT_MS}")
            while not (self._stopping.is_set() and self._jobs.empty()):
                if batch := self._prepared():
                    self._commit(store, batch)
                self._do_chore(store)

    def _prepared(self) -> list[tuple[Write[Any], Future[Any]]]:
        batch: list[tuple[Write[Any], Future[Any]]] = []
        started = time.monotonic()
        while not batch or time.monotonic() - started < _BATCH_SECONDS:
            try:
                job, future = self._jobs.get(block=not batch, timeout=_IDLE_SECONDS)
            except Empty:
                break
            started = started if batch else time.monotonic()
            if future.set_running_or_notify_cancel():
                try:
                    batch.append((job(), future))
                except Exception as error:
                    future.set_exception(error)
        return batch

    def _commit(self, store: Store, batch: list[tuple[Write[Any], Future[Any]]]) -> None:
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
