"""What the routes do with a body, away from the event loop."""

import asyncio
import re
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from itertools import islice

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from starlette.exceptions import HTTPException
from starlette.requests import Request

from replay.api.intake import Intake, Receipt
from replay.api.storing import Ingested
from replay.api.traces import Inbox
from replay.checking import Checked, CheckReport
from replay.conversation import Conversation, short_hash
from replay.importers import Unreadable, read_bytes
from replay.importers.formats.otlp import read_spans
from replay.importers.traces.spans import Span, request_spans
from replay.service.answers import is_protobuf, overloaded
from replay.service.bodies import Bodies
from replay.service.settings import Settings
from replay.service.writer import Result, Write, Writer
from replay.store import Store

_RECORDS = 20_000  # in one body
_THREADS = 4  # so that one long check does not hold up the guard
_OTLP_LOGS = re.compile(rb'\s*\{\s*"resourceLogs"')
_OTLP_TRACES = re.compile(rb'"resourceSpans"')


class Work:
    def __init__(self, settings: Settings) -> None:
        self.intake = Intake(settings.options)
        self._db = settings.db
        self._bodies = Bodies(settings)
        self._inbox = Inbox(self.intake, settings.waiting)
        with Store(settings.db) as store:
            self._inbox.resume(store, time.time())
        self._threads = ThreadPoolExecutor(_THREADS)
        self.writer = Writer(settings.db, lambda store: self._inbox.catch_up(Receipt(store), time.time()))

    async def compute(self, request: Request, function: Callable[[bytes], Result]) -> Result:
        async with self._bodies.of(request) as body:
            return await asyncio.wrap_future(self._threads.submit(lambda: function(body.unpacked())))

    async def write(self, request: Request, prepare: Callable[[bytes], Write[Result]]) -> Result:
        """Returns once it is on disk."""
        if not self.writer.alive:
            raise overloaded(503, "the store is not being written")
        async with self._bodies.of(request) as body:
            return await asyncio.wrap_future(self.writer.submit(lambda: prepare(body.unpacked())))

    def read(self, query: Callable[[Store], Result]) -> Result:
        with Store(self._db, create=False) as store:
            store.db.conn.execute("BEGIN")  # one view, whatever is written meanwhile
            return query(store)

    def check(self, log: bytes) -> CheckReport:
        report = CheckReport()
        for judged in self._judged(log):
            report.add(judged if isinstance(judged, Unreadable) else judged[1])
        return report

    def log(self, request: Request, log: bytes) -> Write[Ingested | None]:
        """OTLP has the same route for its log records, which go to their spans and yield no report."""
        if (records := _log_records(request, log)) is not None:
            return self._receiving(records)
        judged = self._judged(log)

        def write(store: Store) -> Ingested:
            receipt = Receipt(store)
            for record in judged:
                if isinstance(record, Unreadable):
                    receipt.keep_unreadable(record)
                else:
                    receipt.keep(*record)
            return receipt.ingested

        return write

    def traces(self, export: bytes) -> Write[None]:
        return self._receiving(read_spans(export))

    def _receiving(self, spans: Iterable[Span]) -> Write[None]:
        placed = list(spans)
        for span in placed:
            span.trace = span.trace or short_hash(span)
            span.source = f"otlp:{span.trace}"
        return lambda store: self._inbox.receive(Receipt(store), placed, time.time())

    def _judged(self, log: bytes) -> list[tuple[Conversation, Checked] | Unreadable]:
        # Conversations with no id are told apart by their source, so each body is one of its own.
        name = f"request-{sha256(log).hexdigest()[:12]}"
        records = list(islice(read_bytes(log, name, self.intake.columns), _RECORDS + 1))
        if len(records) > _RECORDS:
            raise HTTPException(413, f"the body has more than {_RECORDS:,} records; split it")
        return [record if isinstance(record, Unreadable) else (record, self.intake.check(record)) for record in records]


def _log_records(request: Request, body: bytes) -> list[Span] | None:
    """None unless the body is an OTLP request with log records alone."""
    if _OTLP_LOGS.match(body) and not _OTLP_TRACES.search(body):
        return read_spans(body)
    if not is_protobuf(request.headers):
        return None
    try:
        logs = LogsData.FromString(body)
    except DecodeError:
        return None
    records = [
        record for resource in logs.resource_logs for scope in resource.scope_logs for record in scope.log_records
    ]
    if not all(record.time_unix_nano or record.observed_time_unix_nano for record in records):
        return None  # spans may happen to parse as log records, but never with a time
    return list(request_spans(MessageToDict(logs), ""))
