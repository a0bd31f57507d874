"""What the routes share: the workers, the writer and the store."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request

from replay.api.assembling import Assembly
from replay.api.intake import Intake
from replay.api.receipts import Ingested, Receipt
from replay.api.traces import Inbox, Job
from replay.errors import ReplayError
from replay.parallel import usable_cores
from replay.service.answers import overloaded
from replay.service.bodies import Bodies
from replay.service.settings import Settings
from replay.service.tasks import Export, JudgedLog, assemble_all
from replay.service.workers import Result, Task, Workers
from replay.service.writer import Write, Writer
from replay.store import Store

_JOBS = 8  # bundles that a worker is given at once


class Work:
    def __init__(self, settings: Settings) -> None:
        intake = Intake(settings.options)
        self._receipt = partial(Receipt, check=intake.check)
        self._db, self._bodies, self._inbox = settings.db, Bodies(settings), Inbox(intake, settings.waiting)
        with Store(settings.db) as store:
            self._inbox.resume(store, time.time())
        self.workers = Workers(intake, settings.options.jobs or usable_cores())
        self.writer = Writer(settings.db, lambda store: self._inbox.catch_up(self._receipt(store), time.time()))

    async def compute(self, request: Request, task: Task[bytes, Result]) -> Result:
        async with self._bodies.of(request) as body:
            return await self.workers.run(task, body)

    async def store(self, request: Request, task: Task[bytes, JudgedLog | Export]) -> Ingested | None:
        """Returns once it is on disk. Spans yield no report."""
        if not self.writer.alive:
            raise overloaded(503, "the store is not being written")
        async with self._bodies.of(request) as body:
            read = await self.workers.run(task, body)
            if not isinstance(read, Export):
                return await self._write(partial(self._save, read))
            jobs = await self._write(lambda store: self._inbox.deposit(store, read.arrivals, time.time()))
            await asyncio.gather(*(self._assemble(jobs[n : n + _JOBS]) for n in range(0, len(jobs), _JOBS)))
            return None

    def read(self, query: Callable[[Store], Result]) -> Result:
        with Store(self._db, create=False) as store:
            store.db.conn.execute("BEGIN")  # one view, whatever is written meanwhile
            return query(store)

    async def _assemble(self, jobs: list[Job]) -> None:
        """A failure is not the sender's: the spans are on disk, and the writer catches up."""
        with suppress(HTTPException, ReplayError, sqlite3.OperationalError):
            while jobs:
                jobs = await self._file(await self.workers.run(assemble_all, jobs))

    async def _file(self, assemblies: list[Assembly]) -> list[Job]:
        return await self._write(lambda store: self._inbox.file(self._receipt(store), assemblies, time.time()))

    async def _write(self, write: Write[Result]) -> Result:
        return await asyncio.wrap_future(self.writer.submit(write))

    def _save(self, judged: JudgedLog, store: Store) -> Ingested:
        receipt = self._receipt(store)
        for record in judged:
            receipt.add(record)
        return receipt.ingested
