"""Read the store."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response
from starlette.convertors import PathConvertor, register_url_convertor

from replay.api.browsing import conversation_record, list_findings, list_runs, run_record
from replay.api.storing import Store, list_conversations, list_unreadable, load_finding
from replay.errors import ReplayError
from replay.findings import Finding, Severity
from replay.service.answers import json_answer
from replay.service.description import described, json_of
from replay.service.routes import work_of
from replay.store.conversations import Listed


class _AnyText(PathConvertor):
    regex = "(?s:.*)"  # an id may hold a line break


register_url_convertor("text", _AnyText())
router = APIRouter(prefix="/v1")

Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, le=2**53)]
Words = Annotated[str, Query(max_length=500, description="Only conversations that hold all these words")]


@router.get("/conversations", openapi_extra=described(gives=json_of(list[Listed])))
def conversations(
    request: Request, search: Words = "", failing: bool = False, limit: Limit = 100, offset: Offset = 0
) -> Response:
    """The stored conversations, the last stored first."""
    return _read(
        request, lambda store: list_conversations(store, matching=search, failing=failing, limit=limit, offset=offset)
    )


@router.get("/conversations/{key:text}", openapi_extra=described())
def conversation(request: Request, key: str) -> Response:
    """One conversation in OpenAI Chat shape, with its findings."""
    return _read(request, lambda store: conversation_record(store, key))


@router.get("/findings", openapi_extra=described(gives=json_of(list[Finding])))
def findings(
    request: Request,
    conversation: str = "",
    rule: str = "",
    severity: Severity | None = None,
    limit: Limit = 100,
    offset: Offset = 0,
) -> Response:
    """The findings on stored conversations, the last stored first."""
    filters = {"conversation": conversation, "rule": rule, "severity": severity or ""}
    return _read(request, lambda store: list_findings(store, filters, limit, offset))


@router.get("/findings/{finding_id}", openapi_extra=described(gives=json_of(Finding)))
def finding(request: Request, finding_id: str) -> Response:
    """One finding."""
    return _read(request, lambda store: load_finding(store, finding_id))


@router.get("/unreadable", openapi_extra=described())
def unreadable(request: Request, limit: Limit = 100) -> Response:
    """The records that could not be read, each with its source, reason and text."""
    return _read(request, lambda store: list_unreadable(store, limit))


@router.get("/runs", openapi_extra=described())
def runs(request: Request) -> Response:
    """The stored runs, the oldest first, each with its settings."""
    return _read(request, list_runs)


@router.get("/runs/{name:text}", openapi_extra=described())
def run(request: Request, name: str) -> Response:
    """One run's result, as `replay run --format json` printed it."""
    return _read(request, lambda store: run_record(store, name))


def _read(request: Request, query: Callable[[Store], Any]) -> Response:
    def found(store: Store) -> Response:
        try:
            return json_answer(query(store))
        except ReplayError as error:
            raise HTTPException(404, str(error).replace(str(store.path), "the store")) from error

    try:
        return work_of(request).read(found)
    except ReplayError as error:
        raise HTTPException(503, f"the store cannot be read: {error}", {"Retry-After": "1"}) from error
