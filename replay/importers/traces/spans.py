"""OTLP requests, as JSON or protobuf, to plain spans that msgspec can store."""

import base64
import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from replay.importers.streams import RefusedError
from replay.importers.times import seconds
from replay.importers.values import Data, as_list, as_text, first, inside

_HEX_ID = re.compile(r"(?:0x)?([0-9a-fA-F]{32}|[0-9a-fA-F]{16})")


class Event(Struct, omit_defaults=True):
    name: str
    attributes: Data = {}
    body: Any = None


class Span(Struct, omit_defaults=True):
    trace: str
    id: str
    parent: str = ""
    name: str = ""
    start: float = 0.0  # seconds since 1970
    end: float = 0.0
    error: str | None = None  # the status message of a span that failed
    attributes: Data = {}
    events: list[Event] = []
    dropped: bool = False  # the tracer dropped some attributes or events
    is_log: bool = False  # not the span itself, but the log records that one request held for it
    source: str = ""

    @property
    def is_root(self) -> bool:
        return not self.parent and not self.is_log


def decode_protobuf(body: bytes) -> Data:
    """A request to export traces or logs, in its JSON form."""
    from google.protobuf.json_format import MessageToDict
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
    from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

    for shape in (TracesData, LogsData):
        try:
            return MessageToDict(shape.FromString(body), use_integers_for_enums=True)
        except DecodeError:
            continue
    raise RefusedError("the file is binary, and is not a whole OTLP protobuf request")


def request_spans(request: Data, source: str) -> Iterator[Span]:
    if "context" in request:
        yield _printed_span(request, source)
    for span, shared in _items(request, "resourceSpans", "scopeSpans", "spans"):
        events = [Event(event.get("name", ""), _attributes(event)) for event in as_list(span.get("events"))]
        yield Span(
            trace=_id(span.get("traceId")),
            id=_id(span["spanId"]),
            parent=_id(span.get("parentSpanId")),
            name=as_text(span.get("name")),
            start=int(span.get("startTimeUnixNano") or 0) / 1e9,
            end=int(span.get("endTimeUnixNano") or 0) / 1e9,
            error=_error(inside(span, "status")),
            attributes=shared | _attributes(span),
            events=events,
            dropped=any(int(span.get(key) or 0) for key in ("droppedAttributesCount", "droppedEventsCount")),
            source=source,
        )
    logged: dict[tuple[str, str], Span] = {}
    for record, _ in _items(request, "resourceLogs", "scopeLogs", "logRecords"):
        attributes = _attributes(record)
        name = as_text(record.get("eventName") or attributes.get("event.name"))
        if name.startswith("gen_ai."):
            key = _id(record.get("traceId")), _id(record.get("spanId"))
            start = int(first(record, "timeUnixNano", "observedTimeUnixNano") or 0) / 1e9
            holder = logged.setdefault(key, Span(*key, start=start, is_log=True, source=source))
            holder.events.append(Event(name, attributes, _value(record.get("body"))))
    yield from logged.values()


def _items(request: Data, resources: str, scopes: str, items: str) -> Iterator[tuple[Data, Data]]:
    """Each with the attributes of its resource that name a conversation."""
    for resource in as_list(request.get(resources)):
        attributes = _attributes(inside(resource, "resource"))
        shared = {key: value for key, value in attributes.items() if key in ("session.id", "gen_ai.conversation.id")}
        for scope in as_list(resource.get(scopes)):
            yield from ((item, shared) for item in as_list(scope.get(items)))


def _printed_span(span: Data, source: str) -> Span:
    """As the SDK's console exporter writes it."""
    return Span(
        trace=_id(span["context"]["trace_id"]),
        id=_id(span["context"]["span_id"]),
        parent=_id(span.get("parent_id")),
        name=as_text(span.get("name")),
        start=seconds(span["start_time"]),
        end=seconds(span.get("end_time")),
        error=_error(inside(span, "status")),
        attributes=inside(span, "attributes"),
        events=[Event(event["name"], inside(event, "attributes")) for event in as_list(span.get("events"))],
        source=source,
    )


def _error(status: Data) -> str | None:
    failed = first(status, "code", "status_code") in (2, "2", "STATUS_CODE_ERROR", "ERROR")
    return as_text(first(status, "message", "description")) if failed else None


def _id(written: Any) -> str:
    """OTLP's JSON has ids in hex, and protobuf's own JSON in base64."""
    text = as_text(written)
    if found := _HEX_ID.fullmatch(text):
        return found[1].lower() if found[1].strip("0") else ""
    return base64.b64decode(text).hex() if text.endswith("=") else text


def _attributes(holder: Data, key: str = "attributes") -> Data:
    return {pair["key"]: _value(pair.get("value")) for pair in as_list(holder.get(key))}


def _value(typed: Data | None) -> Any:
    for kind, value in (typed or {}).items():
        if kind == "arrayValue":
            return [_value(item) for item in as_list(value.get("values"))]
        if kind == "kvlistValue":
            return _attributes(value, "values")
        return int(value) if kind == "intValue" else value
    return None
