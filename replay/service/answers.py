"""Responses, in JSON or in the protobuf that an OTLP exporter expects."""

from typing import Any

from google.protobuf.wrappers_pb2 import StringValue
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response

from replay.reports.json_text import to_json

PROTOBUF = "application/x-protobuf"

_FIELD_2 = b"\x12"  # the tag of `message` in google.rpc.Status


def json_answer(data: Any, status: int = 200) -> Response:
    return Response(to_json(data, indent=-1), status, {"X-Content-Type-Options": "nosniff"}, "application/json")


def is_protobuf(headers: Headers) -> bool:
    return headers.get("content-type", "").lower().startswith(PROTOBUF)


def exported(headers: Headers) -> Response:
    """OTLP's answer to a request that was taken in full is an empty message."""
    return Response(media_type=PROTOBUF) if is_protobuf(headers) else json_answer({})


def refusal(headers: Headers, error: HTTPException) -> Response:
    """Either form is a google.rpc.Status, as OTLP asks."""
    if is_protobuf(headers):
        status = _FIELD_2 + StringValue(value=error.detail).SerializeToString()[1:]
        response = Response(status, error.status_code, media_type=PROTOBUF)
    else:
        response = json_answer({"message": error.detail}, error.status_code)
    response.headers.update(error.headers or {})
    return response


def overloaded(status: int, cause: str) -> HTTPException:
    return HTTPException(status, f"{cause}; nothing was stored, so send it again", {"Retry-After": "1"})
