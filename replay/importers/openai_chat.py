"""OpenAI Chat Completions, read and written. It is also the format of `export` and of requests to models."""

from typing import Any

import msgspec

from replay.conversation import Conversation, Message, Tool
from replay.importers.envelope import conversation_id
from replay.importers.formats.history import read_conversation as read
from replay.importers.messages import read_messages
from replay.importers.values import as_data, present

__all__ = ["read", "read_message", "write", "write_message", "write_tool"]


def read_message(message: dict[str, Any]) -> Message:
    read_as = read_messages(message)
    if len(read_as) != 1:
        raise ValueError("expected one OpenAI Chat message")
    return read_as[0]


def write(conversation: Conversation) -> dict[str, Any]:
    """What the API has no place for goes under further keys, which `read` takes back."""
    return present(
        id=conversation.id,
        model=conversation.model,
        prompt_version=conversation.prompt_version,
        timestamp=conversation.time,
        tags=list(conversation.tags) or None,
        metadata=conversation.metadata or None,
        usage=msgspec.to_builtins(conversation.usage),
        replay=_own_fields(conversation) or None,
        tools=None if conversation.tools is None else [write_tool(tool) for tool in conversation.tools],
        messages=[write_message(message) | _annotations(message) for message in conversation.messages],
    )


def write_message(message: Message) -> dict[str, Any]:
    """Only the keys that the API knows."""
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
        for call in message.calls
    ]
    return {"role": message.role, "content": message.text or (None if calls else "")} | present(
        tool_calls=calls or None, tool_call_id=message.call_id or None, name=message.name or None
    )


def write_tool(tool: Tool) -> dict[str, Any]:
    function = present(name=tool.name, description=tool.description or None, parameters=tool.parameters)
    return {"type": "function", "function": function}


def _annotations(message: Message) -> dict[str, Any]:
    offered = None if message.offered is None else list(message.offered)
    claims = as_data(message.claims) or None
    return present(timestamp=message.time, status=message.mark, model=message.model, offered=offered, claims=claims)


def _own_fields(conversation: Conversation) -> dict[str, Any]:
    return present(
        id=conversation.id if conversation_id(conversation.metadata) not in ("", conversation.id) else None,
        gaps=list(conversation.gaps) or None,
        journal=msgspec.to_builtins(conversation.journal),
        text_only=conversation.text_only or None,
    )
