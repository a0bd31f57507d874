"""What the routes share: the workers, the writer and the store."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from starlette.requests import Request

from replay.api.intake import Intake, Receipt
from replay.api.storing import Ingested
from replay.api.traces import Inbox
from replay.importers import Unreadable
from replay.parallel import usable_cores
from replay.service.answers import overloaded
from replay.service.bodies import Bodies
from replay.service.settings import Settings
from replay.service.tasks import Export, Judged
from replay.service.workers import Result, Task, Workers
from replay.service.writer import Writer
from replay.store import Store


class Work:
    def __init__(self, settings: Settings) -> None:
        intake = Intake(settings.options)
        self._db, self._bodies, self._inbox = settings.db, Bodies(settings), Inbox(intake, settings.waiting)
        with Store(settings.db) as store:
            self._inbox.resume(store, time.time())
        self.workers = Workers(intake, settings.options.jobs or usable_cores())
        self.writer = Writer(settings.db, lambda store: self._inbox.catch_up(Receipt(store), time.time()))

    async def compute(self, request: Request, task: Task[Result]) -> Result:
        async with self._bodies.of(request) as body:
            return await self.workers.run(task, body)

    async def store(self, request: Request, task: Task[Judged | Export]) -> Ingested | None:
        """Returns once it is on disk. Spans yield no report."""
        if not self.writer.alive:
            raise overloaded(503, "the store is not being written")
        async with self._bodies.of(request) as body:
            read = await self.workers.run(task, body)
            return await asyncio.wrap_future(self.writer.submit(partial(self._save, read)))

    def read(self, query: Callable[[Store], Result]) -> Result:
        with Store(self._db, create=False) as store:
            store.db.conn.execute("BEGIN")  # one view, whatever is written meanwhile
            return query(store)

    def _save(self, read: Judged | Export, store: Store) -> Ingested | None:
        receipt = Receipt(store)
        if isinstance(read, Export):
            self._inbox.receive(receipt, read.spans, time.time())
            return None
        for record in read:
            if isinstance(record, Unreadable):
                receipt.keep_unreadable(record)
            else:
                receipt.keep(*record)
        return receipt.ingested
