"""Calls to the API, kept off the thread that paints."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Thread
from typing import TypeVar

from replay.api.triage import Store, Triage
from replay.errors import ReplayError

T = TypeVar("T")


class Backend:
    """The store is opened on first use, so that merely looking makes no file."""

    def __init__(self, db: Path) -> None:
        self.db = db
        self._thread = ThreadPoolExecutor(1, "store")
        self._triage: Triage | None = None

    async def ask(self, question: Callable[[Triage], T]) -> T:
        """For quick calls. They are answered in order, on one connection."""
        return await asyncio.wrap_future(self._thread.submit(self._answer, question))

    async def work(self, job: Callable[[Store], T]) -> T:
        """For slow calls. Each has a connection of its own."""

        def with_store() -> T:
            with Store(self.db) as store:
                return job(store)

        return await in_thread(with_store)

    def close(self) -> None:
        if self._triage:
            self._thread.submit(self._triage.store.db.close)
        self._thread.shutdown()

    def _answer(self, question: Callable[[Triage], T]) -> T:
        self._triage = self._triage or Triage(Store(self.db))
        try:
            return question(self._triage)
        except sqlite3.Error as error:
            raise ReplayError(f"{self.db}: {error}") from error


async def in_thread(job: Callable[[], T]) -> T:
    """Unlike `asyncio.to_thread`, it does not hold up quitting."""
    outcome: Future[T] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)
