"""Logs and spans coming in."""

from fastapi import APIRouter, Request, Response

from replay.checking import CheckReport
from replay.findings import Verdict
from replay.service import tasks
from replay.service.answers import exported, is_protobuf, json_answer
from replay.service.description import LOG, OTLP, described, json_of
from replay.service.routes import work_of
from replay.store.conversations import Change

router = APIRouter(prefix="/v1")


class Report(CheckReport, kw_only=True):
    """As `replay check --format json` prints it."""

    verdict: Verdict


class StoredReport(Report, kw_only=True):
    """As `replay ingest --format json` prints it, with the conversations' keys in the store."""

    stored: dict[Change, int]
    keys: list[str]


@router.post("/check", openapi_extra=described(takes=LOG, gives=json_of(Report)))
async def check(request: Request) -> Response:
    """Check a log, and store nothing. If none of it can be read, the report comes with status 400."""
    report = await work_of(request).compute(request, tasks.check)
    return json_answer(report.as_json(), _status(report))


@router.post("/logs", openapi_extra=described(takes=LOG, gives=json_of(StoredReport)))
async def logs(request: Request) -> Response:
    """Check a log and store it. The answer comes once it is on disk. OTLP log records are added to their spans."""
    task = tasks.read_protobuf_log if is_protobuf(request.headers) else tasks.read_log
    ingested = await work_of(request).store(request, task)
    if ingested is None:
        return exported(request.headers)
    return json_answer(ingested.as_json() | {"keys": ingested.keys}, _status(ingested.report))


@router.post("/traces", openapi_extra=described(takes=OTLP))
async def traces(request: Request) -> Response:
    """OTLP over HTTP. Spans may come late, out of order and twice; findings wait for those still on the way."""
    await work_of(request).store(request, tasks.read_export)
    return exported(request.headers)


def _status(report: CheckReport) -> int:
    return 200 if report.summary.conversations else 400
