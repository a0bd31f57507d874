"""The guard, for applications in other languages."""

from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import APIRouter, Request, Response
from msgspec import Meta, Struct

from replay import guard
from replay.api.intake import Intake
from replay.errors import ReplayError
from replay.findings import Finding, Verdict
from replay.guard.gate import verdict_on
from replay.guard.repairs import Repaired, repair
from replay.importers.records import decode
from replay.service.answers import json_answer
from replay.service.description import described, json_of
from replay.service.routes import work_of

router = APIRouter(prefix="/v1/guard")

Question = TypeVar("Question")
History = Annotated[list[Any], Meta(description="The conversation so far, in any provider's shape")]


class ToolsQuestion(Struct):
    messages: History
    tools: list[dict[str, Any]]


class AllowedTools(Struct):
    tools: Annotated[list[dict[str, Any]], Meta(description="The schemas that may be offered, as they were sent")]


class DraftQuestion(Struct):
    messages: History
    draft: Annotated[str | dict[str, Any], Meta(description="Text, or an assistant message with calls")]
    tools: list[dict[str, Any]] | None = None


class Review(Struct):
    verdict: Verdict
    findings: Annotated[list[Finding], Meta(description="Their spans count code points of the draft's text")]


@router.post("/tools", openapi_extra=described(takes=json_of(ToolsQuestion), gives=json_of(AllowedTools)))
async def allowed_tools(request: Request) -> Response:
    """Before a model request: the tools that may be offered, which are all but those that the user has refused."""
    return json_answer(await work_of(request).compute(request, _allowed_tools))


@router.post("/review", openapi_extra=described(takes=json_of(DraftQuestion), gives=json_of(Review)))
async def review(request: Request) -> Response:
    """Before a reply is shown or its calls are run: the findings on it. What cannot be judged gets status 400."""
    return json_answer(await work_of(request).compute(request, _review))


@router.post("/repair", openapi_extra=described(takes=json_of(DraftQuestion), gives=json_of(Repaired)))
async def repaired(request: Request) -> Response:
    """The draft with the repairs that the contract's invariants declare. Review the result too."""
    return json_answer(await work_of(request).compute(request, _repaired))


def _allowed_tools(intake: Intake, body: bytes) -> AllowedTools:
    asked = _parsed(body, ToolsQuestion)
    return AllowedTools(guard.allowed_tools(asked.messages, asked.tools, intake.checker.contract))


def _review(intake: Intake, body: bytes) -> Review:
    asked = _parsed(body, DraftQuestion)
    tools = msgspec.to_builtins(intake.tools) if asked.tools is None else asked.tools
    findings = guard.review(asked.messages, asked.draft, tools, intake.checker.contract)
    return Review(verdict_on(findings), findings)


def _repaired(intake: Intake, body: bytes) -> Repaired:
    asked = _parsed(body, DraftQuestion)
    return repair(asked.messages, asked.draft, intake.checker.contract)


def _parsed(body: bytes, shape: type[Question]) -> Question:
    try:
        return msgspec.convert(decode(body), shape)
    except ValueError as error:
        raise ReplayError(f"the body is not the JSON that /docs describes: {error}") from error
