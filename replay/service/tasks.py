"""What a worker does with a body. It touches neither the store nor the network."""

import re
from collections.abc import Iterable
from hashlib import sha256
from itertools import islice

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from msgspec import Struct
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from starlette.exceptions import HTTPException

from replay.api.assembling import Arrival, Assembly, arrivals, assemble
from replay.api.intake import Intake
from replay.api.receipts import Judged
from replay.api.traces import Job
from replay.checking import CheckReport
from replay.conversation import short_hash
from replay.importers import Unreadable, read_bytes
from replay.importers.formats.otlp import read_spans
from replay.importers.traces.spans import Span, request_spans

JudgedLog = list[Judged | Unreadable]

_RECORDS = 20_000  # in one body
_JSON_OBJECT = re.compile(rb'[ \t]*\{\s*"')
_OTLP_KEY = re.compile(rb'"resource(?:Spans|Logs)"')
_OTLP_LOGS = re.compile(rb'\s*\{\s*"resourceLogs"')


class Export(Struct):
    arrivals: list[Arrival]


def check(intake: Intake, log: bytes) -> CheckReport:
    report = CheckReport()
    for judged in _judged(intake, log):
        report.add(judged if isinstance(judged, Unreadable) else judged[1])
    return report


def read_export(intake: Intake, body: bytes) -> Export:
    spans = read_spans(body)
    if not spans and _JSON_OBJECT.match(body) and not _OTLP_KEY.search(body):
        raise HTTPException(400, "this JSON has no `resourceSpans`; a log of any other format goes to /v1/logs")
    return _export(intake, spans)


def read_log(intake: Intake, body: bytes) -> JudgedLog | Export:
    """OTLP sends its log records to the route that takes logs."""
    if _OTLP_LOGS.match(body) and b'"resourceSpans"' not in body:
        return read_export(intake, body)
    return _judged(intake, body)


def read_protobuf_log(intake: Intake, body: bytes) -> JudgedLog | Export:
    try:
        logs = LogsData.FromString(body)
    except DecodeError:
        return _judged(intake, body)
    records = (
        record for resource in logs.resource_logs for scope in resource.scope_logs for record in scope.log_records
    )
    if all(record.time_unix_nano or record.observed_time_unix_nano for record in records):
        return _export(intake, request_spans(MessageToDict(logs), ""))
    return _judged(intake, body)  # spans may happen to parse as log records, but never with a time


def assemble_all(intake: Intake, jobs: list[Job]) -> list[Assembly]:
    return [assemble(intake, *job) for job in jobs]


def _export(intake: Intake, read: Iterable[Span]) -> Export:
    spans = list(read)
    for span in spans:
        span.trace = span.trace or short_hash(span)
        span.source = f"otlp:{span.trace}"
    return Export(arrivals(spans, intake))


def _judged(intake: Intake, log: bytes) -> JudgedLog:
    # Conversations with no id are told apart by their source, so each body is one of its own.
    name = f"request-{sha256(log).hexdigest()[:12]}"
    records = list(islice(read_bytes(log, name, intake.columns), _RECORDS + 1))
    if len(records) > _RECORDS:
        raise HTTPException(413, f"the body has more than {_RECORDS:,} records; split it")
    return [record if isinstance(record, Unreadable) else (record, intake.check(record)) for record in records]
