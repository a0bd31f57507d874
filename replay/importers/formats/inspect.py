"""Inspect's JSON logs: a conversation for each sample and epoch."""

import re
from collections.abc import Iterator
from typing import Any

from replay.conversation import Conversation
from replay.importers.envelope import completed, read_usage, total_usage
from replay.importers.messages import read_history
from replay.importers.schemas import add_tools, read_schemas
from replay.importers.timeline import Entry, Run, woven
from replay.importers.times import iso_time
from replay.importers.traces.steps import Step
from replay.importers.values import Data, as_list, as_text, inside

_VERSIONS = (1, 2)
_ATTACHMENT = re.compile(r"(?:attachment|tc)://(\w+)")


def read(log: Data, source: str) -> Iterator[Conversation]:
    if log.get("version") not in _VERSIONS:
        raise ValueError(f"an Inspect log of version {log.get('version')!r}; versions 1 and 2 are read")
    if not log.get("samples"):
        raise ValueError("the Inspect log holds no samples; run it with log_samples")
    for sample in log["samples"]:
        yield _conversation(sample, inside(log, "eval"), source)


def _conversation(sample: Data, task: Data, source: str) -> Conversation:
    attachments = inside(sample, "attachments")
    events = [event for event in as_list(sample.get("events")) if event.get("event") in ("model", "tool")]
    offered = [tool for event in events if event["event"] == "model" for tool in as_list(event.get("tools"))]
    schemas = list({tool["name"]: tool for tool in offered}.values())
    tools = read_schemas(_resolved(schemas, attachments)) if events else None
    messages = read_history(_resolved(sample["messages"], attachments))
    # The events also hold the calls of sub-agents, and those that compaction took out of the messages.
    places = {call.id: index for index, message in enumerate(messages) for call in message.calls}
    runs, place = [], next((index for index, message in enumerate(messages) if message.role == "user"), 0)
    for event in (event for event in events if event["event"] == "tool"):
        place = places.get(event.get("id"), place)
        if event.get("id") not in places:
            ran, step = _resolved(event, attachments), Step("", "", source)
            step.read_tool_run(
                ran["function"], ran.get("arguments"), ran.get("result"), ran.get("error"), ran.get("id")
            )
            runs.append(Run(place, step.call, step.result))
    add_tools(tools, (run.call.name for run in runs))
    epoch = sample.get("epoch", 1)
    conversation = Conversation(
        id=as_text(sample["id"]) + ("" if epoch == 1 else f"-epoch-{epoch}"),
        messages=woven([Entry(index, message) for index, message in enumerate(messages)], runs),
        tools=tools,
        model=as_text(inside(sample, "output").get("model") or task.get("model")) or None,
        time=iso_time(sample.get("started_at") or task.get("created")),
        tags=tuple(map(as_text, as_list(task.get("tags")))),
        metadata=inside(sample, "metadata"),
        source=source,
        usage=total_usage(read_usage({"usage": usage}) for usage in inside(sample, "model_usage").values()),
    )
    return completed(conversation)


def _resolved(value: Any, attachments: Data) -> Any:
    if isinstance(value, dict):
        return {key: _resolved(item, attachments) for key, item in value.items()}
    if isinstance(value, list):
        return [_resolved(item, attachments) for item in value]
    reference = _ATTACHMENT.fullmatch(value) if isinstance(value, str) else None
    return attachments.get(reference[1], value) if reference else value
