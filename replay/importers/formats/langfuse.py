"""Langfuse traces and observations, from its API, its exports or its download button."""

from collections.abc import Iterator

from replay.importers.formats.otlp import assemble
from replay.importers.times import seconds
from replay.importers.traces.spans import Span
from replay.importers.values import Data, as_data, as_list, as_text, first, inside, present

__all__ = ["assemble", "read"]


def read(record: Data, source: str) -> Iterator[Span]:
    trace = inside(record, "trace") or record
    observations = as_list(record.get("observations")) if "observations" in record else [record]
    for observation in observations:
        if not isinstance(observation, dict):
            raise ValueError("this trace lists its observations by id only; export them with it")
        yield _span(observation, trace, source)


def _span(observation: Data, trace: Data, source: str) -> Span:
    """The span that Langfuse's own SDK would have sent for it."""
    metadata = as_data(observation.get("metadata"))
    original = inside(metadata, "attributes")
    kind = as_text(observation.get("type")).lower()
    if kind == "span" and first(as_data(observation.get("output")), "tool_call_id"):  # older SDKs had no tool type
        kind = "tool"
    own = {
        "observation.type": kind,
        "observation.input": observation.get("input"),
        "observation.output": observation.get("output"),
        "observation.model.name": observation.get("model"),
        "observation.usage_details": first(observation, "usageDetails", "usage"),
        "observation.prompt.version": observation.get("promptVersion"),
        "session.id": trace.get("sessionId"),
        "trace.tags": trace.get("tags"),
    }
    kept = {
        key: value for key, value in original.items() if key.startswith(("gen_ai.tool.", "gcp.", "tool.", "session."))
    }
    return Span(
        trace=as_text(observation.get("traceId") or trace.get("id")),
        id=as_text(observation["id"]),
        parent=as_text(observation.get("parentObservationId")),
        name=as_text(observation.get("name")),
        start=seconds(observation.get("startTime")),
        end=seconds(observation.get("endTime")),
        error=as_text(observation.get("statusMessage")) if observation.get("level") == "ERROR" else None,
        attributes=kept | present(metadata=metadata, **{f"langfuse.{key}": value for key, value in own.items()}),
        source=source,
    )
