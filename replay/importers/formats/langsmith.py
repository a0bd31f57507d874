"""LangSmith runs: exported, or as its client sends them, in batches or multipart bodies."""

import re
from collections.abc import Iterable, Iterator
from functools import reduce

from replay.conversation import Conversation
from replay.importers.envelope import read_usage, request_tools
from replay.importers.piles import Pile, grouped
from replay.importers.records import Record, Unreadable, decode
from replay.importers.times import seconds
from replay.importers.traces import assembly
from replay.importers.traces.steps import Step
from replay.importers.values import MISSHAPEN, Data, as_list, as_text, first, inside

# A part's body is JSON on one line, after its headers and a blank line.
_PART = re.compile(rb'(?i)^content-disposition:[^\n]*? name="(post|patch)\.([^."]+)(?:\.(\w+))?"')


def read(record: Data, source: str) -> Iterator[Record]:
    for run in [*as_list(record.get("post")), *as_list(record.get("patch"))] if "id" not in record else [record]:
        yield Record(run | {"id": as_text(run["id"])}, source)
        for child in as_list(run.get("child_runs")):
            yield from read(child, source)


def multipart_records(bodies: bytes, name: str) -> Iterator[Record | Unreadable]:
    lines = enumerate(bodies.split(b"\n"), 1)
    for number, line in lines:
        if part := _PART.match(line):
            next((header for _, header in lines if not header.strip()), None)
            body = next((body for _, body in lines if body.strip()), b"")
            try:
                value = decode(body)
            except ValueError as error:
                yield Unreadable(f"{name}:{number}", f"the part is not JSON: {error}", body)
                continue
            fields = {part[3].decode(): value} if part[3] or not isinstance(value, dict) else value
            yield Record({"patch": [fields | {"id": part[2].decode(errors="replace")}]}, f"{name}:{number}")


def assemble(sent: Iterable[Record]) -> Iterator[Conversation | Unreadable]:
    traces: Pile[Step] = Pile()
    for updates in grouped(sent, lambda update: update.value["id"]):
        run: Data = reduce(_merged, (update.value for update in updates), {})
        try:
            step = _step(run, updates[0].source)
            traces.append(step, step.trace)
        except MISSHAPEN as error:
            yield Unreadable(updates[0].source, f"run {run['id']} cannot be read: {error}", as_text(run).encode())
    yield from assembly.assemble_traces(traces.groups())


def _merged(run: Data, update: Data) -> Data:
    """A run is posted when it starts and patched when it ends, and a patch leaves out what it does not change."""
    filled = {key: value for key, value in update.items() if value not in (None, {}, [])}
    return run | filled | {"extra": inside(run, "extra") | inside(filled, "extra")}


def _step(run: Data, source: str) -> Step:
    extra, outputs = inside(run, "extra"), run.get("outputs")
    step = Step(as_text(first(run, "trace_id", "id")), run["id"], source, as_text(run.get("parent_run_id")))
    step.start, step.end = seconds(run.get("start_time")), seconds(run.get("end_time"))
    step.read_labels(extra.get("metadata"), None if step.parent else run.get("tags"))
    if run.get("run_type") == "llm":
        settings = inside(extra, "invocation_params")
        step.tools = request_tools(settings)
        step.model = first(settings, "model", "model_name") or inside(extra, "metadata").get("ls_model_name")
        step.usage = read_usage(inside(outputs, "llm_output"))
        step.read_request(run.get("inputs"), outputs)
    elif run.get("run_type") == "tool" and (outputs or first(run, "end_time", "error")):
        output = outputs["output"] if isinstance(outputs, dict) and outputs.keys() == {"output"} else outputs
        step.read_tool_run(
            run.get("name"), run.get("inputs"), output, run.get("error") or None, extra.get("tool_call_id")
        )
        if step.result and as_text(run.get("error")).startswith("GraphInterrupt"):  # it waits for an approval
            step.kind = "other"
    return step
