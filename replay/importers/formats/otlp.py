"""OpenTelemetry spans and log records. A receiver may store what `read_spans` gives, and `assemble` it at any time."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from replay.conversation import Conversation
from replay.errors import ReplayError
from replay.importers.piles import grouped
from replay.importers.records import Unreadable, decode
from replay.importers.streams import open_log, read_whole
from replay.importers.traces import assembly
from replay.importers.traces.dialects import read_step
from replay.importers.traces.spans import Span, decode_protobuf, request_spans
from replay.importers.traces.steps import Step
from replay.importers.values import MISSHAPEN, misshape

read = request_spans


def read_spans(body: bytes, source: str = "<otlp>") -> list[Span]:
    """The spans of one export request: JSON or protobuf, gzipped or not."""
    try:
        kind, stream = open_log(io.BytesIO(body))
        raw = read_whole(stream)
        return list(request_spans(decode(raw) if kind == "json" else decode_protobuf(raw), source))
    except MISSHAPEN as error:
        raise ReplayError(f"not an OTLP export request: {misshape(error)}") from error


def conversation_of(span: Span) -> str:
    """The conversation that this span names, or "". The other spans of its trace belong there too."""
    try:
        return read_step(span).conversation
    except MISSHAPEN:
        return ""


def opens_conversation(spans: Iterable[Span]) -> bool:
    """Whether their first model request has no reply in its history."""
    steps = map(read_step, sorted(spans, key=lambda span: span.start))
    try:
        history = next((step.inputs for step in steps if step.has_content), None)
    except MISSHAPEN:
        return False
    return history is not None and all(message.role != "assistant" for message in history)


def unfinished_traces(spans: Iterable[Span]) -> set[str]:
    """Those whose root span has not arrived. It ends last, so a tool span of theirs may still be on the way."""
    arrived = [(span.trace, span.is_root) for span in spans]
    return {trace for trace, _ in arrived} - {trace for trace, is_root in arrived if is_root}


def assemble(spans: Iterable[Span]) -> Iterator[Conversation | Unreadable]:
    """Spans may come in any order, and more than once."""
    yield from assembly.assemble_traces(_traces(spans))


def _traces(spans: Iterable[Span]) -> Iterator[list[Step] | Unreadable]:
    for trace in grouped(spans, lambda span: span.trace):
        steps = []
        for span in _with_their_logs(trace):
            try:
                steps.append(read_step(span))
            except MISSHAPEN as error:
                yield Unreadable(span.source, f"span {span.id} cannot be read: {misshape(error)}", repr(span).encode())
        yield steps


def _with_their_logs(spans: Iterable[Span]) -> Iterator[Span]:
    whole: dict[tuple[str, str], Span] = {}
    logs: defaultdict[tuple[str, str], dict[float, Span]] = defaultdict(dict)
    for span in spans:
        if span.is_log:
            logs[span.trace, span.id][span.start] = span
        else:
            whole[span.trace, span.id] = span
    for key, by_time in logs.items():
        batches = [by_time[start] for start in sorted(by_time)]
        events = [event for batch in batches for event in batch.events]
        own = whole.get(key)
        whole[key] = replace(own, events=own.events + events) if own else replace(batches[0], events=events)
    return iter(whole.values())
