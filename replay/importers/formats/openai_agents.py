"""Traces of the OpenAI Agents SDK, as it exports them."""

from collections.abc import Iterator

from replay.importers.envelope import read_usage
from replay.importers.times import seconds
from replay.importers.traces.assembly import assemble
from replay.importers.traces.steps import Step
from replay.importers.values import Data, as_text, first, inside

__all__ = ["assemble", "read"]


def read(record: Data, source: str) -> Iterator[Step]:
    step = Step(
        as_text(first(record, "trace_id", "id")), as_text(record["id"]), source, as_text(record.get("parent_id"))
    )
    step.start, step.end = seconds(record.get("started_at")), seconds(record.get("ended_at"))
    step.conversation = as_text(record.get("group_id"))
    step.read_labels(record.get("metadata"))
    data = inside(record, "span_data")
    if data.get("type") in ("generation", "response"):
        step.usage = read_usage(data)
        step.read_request(data, first(data, "output", "response"))
    elif data.get("type") == "function":
        error = record.get("error")
        cause = error and (inside(error, "data").get("error") or error)
        step.read_tool_run(data["name"], data.get("input"), data.get("output"), cause)
    yield step
