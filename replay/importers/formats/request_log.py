"""A record for each model request, with its reply: LiteLLM's logs, and those of gateways and applications."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from replay.conversation import short_hash
from replay.importers.envelope import conversation_id
from replay.importers.formats import REPLY_KEYS
from replay.importers.times import seconds
from replay.importers.traces.assembly import assemble
from replay.importers.traces.steps import Step
from replay.importers.values import Data, as_data, as_text, first, inside

__all__ = ["assemble", "read"]

_WRAPPED_ID = re.compile(r"resp_(bGl0ZWxsbT.*)")  # "litellm:"
_NOT_DIALOGUE = ("embedding", "moderation", "image_", "transcription", "speech", "rerank", "list_")


def read(record: Data, source: str) -> Iterator[Step]:
    if any(word in as_text(record.get("call_type")) for word in _NOT_DIALOGUE):
        return
    request = _body(first(record, "request", "request_body") or inside(record, "input").get("inputBodyJson")) or record
    reply = record if first(record, "choices", "candidates") else _body(first(record, *REPLY_KEYS))
    own_id = short_hash(as_text(record))  # a retry may have the id of the request that failed
    step = Step(as_text(first(record, "trace_id", "id")) or own_id, own_id, source)
    step.start = seconds(first(record, "startTime", "start_time", "timestamp", "created_at") or first(reply, "created"))
    step.end = seconds(first(record, "endTime", "end_time"))
    callers = inside(record, "metadata", "requester_metadata")
    step.conversation = conversation_id(record, request, callers)
    step.read_labels(callers or record.get("metadata"), first(record, "request_tags", "tags"))
    step.model = as_text(first(record, "model", "modelId")) or None
    step.read_request(
        inside(record, "model_parameters") | request, None if record.get("status") == "failure" else reply
    )
    step.response, step.previous_response = _providers_id(step.response), _providers_id(step.previous_response)
    yield step


def _providers_id(response: str) -> str:
    """LiteLLM wraps a response's id in base64, and logs the next request with the bare one."""
    if wrapped := _WRAPPED_ID.fullmatch(response):
        with suppress(ValueError):
            return base64.b64decode(wrapped[1]).decode().rpartition(";response_id:")[2]
    return response


def _body(sent: Any) -> Any:
    return as_data(first(as_data(sent), "body", "outputBodyJson") or sent)
