"""A list of messages, alone or in its request: the provider SDKs, LangChain, pydantic-ai, Vercel, ShareGPT."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from replay.conversation import Conversation, Execution
from replay.importers import gaps
from replay.importers.envelope import (
    completed,
    conversation_id,
    history_of,
    read_usage,
    request_messages,
    request_tools,
    total_usage,
    with_system,
)
from replay.importers.messages import unwrapped
from replay.importers.times import iso_time
from replay.importers.values import Data, as_list, as_text, first, inside


class _Exported(Struct):
    """What `export` keeps under `replay`."""

    id: str = ""
    gaps: tuple[str, ...] = ()
    journal: list[Execution] | None = None
    text_only: bool = False


def read(record: Any, source: str) -> Iterator[Conversation]:
    yield read_conversation(record, source)


def read_conversation(record: Any, source: str = "") -> Conversation:
    if isinstance(record, list):
        record = {"messages": record}
    record = record | inside(record, "values") | inside(record, "channel_values")  # LangGraph's snapshots
    history = history_of(record)
    if history is None:
        raise ValueError("expected an object with a `messages` list")
    exported = msgspec.convert(inside(record, "replay"), _Exported)
    metadata = inside(record, "metadata")
    conversation = Conversation(
        id=exported.id or conversation_id(record) or _record_id(record) or conversation_id(*history[:1]),
        messages=request_messages(record),
        tools=request_tools(record),
        model=as_text(first(record, "model", "modelId", "model_name")) or None,
        prompt_version=as_text(first(record, "prompt_version") or first(metadata, "prompt_version")) or None,
        time=iso_time(first(record, "timestamp", "created_at", "createdAt", "created", "start_time")),
        tags=tuple(map(as_text, as_list(record.get("tags")))),
        metadata=metadata,
        gaps=exported.gaps,
        journal=exported.journal,
        text_only=exported.text_only,
        source=source,
        usage=read_usage(record),
    )
    if history and "role" not in history[0]:
        instructions = next((item["instructions"] for item in history if first(item, "instructions")), None)
        conversation.messages = with_system(instructions, conversation.messages)
        conversation.usage = conversation.usage or total_usage(read_usage(unwrapped(item)) for item in history)
    if record.get("previous_response_id"):
        gaps.add_gap(conversation, gaps.EARLIER)
    is_sharegpt = bool(history) and "from" in history[0]
    if is_sharegpt or any(message.text.startswith("<tool_response>") for message in conversation.messages):
        from replay.importers.tagged_calls import untag

        untag(conversation)
    return completed(conversation)


def _record_id(record: Data) -> str:
    if "task_id" in record and "id" not in record:  # a benchmark runs each task several times
        return f"task-{record['task_id']}-trial-{record.get('trial', 0)}"
    return as_text(first(record, "id") if "id" in record else first(record.get("metadata"), "id"))
