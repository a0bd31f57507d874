"""OpenAI Chat Completions, read and written. It is also the format of `export` and of requests to models."""

import json
from typing import Any

from replay.conversation import Call, Conversation, Message, Role, Tool, prefix_digests, short_hash

_ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
    "tool": "tool",
    "function": "tool",
}


def is_history(record: Any) -> bool:
    return isinstance(record, list) and bool(record) and isinstance(record[0], dict) and "role" in record[0]


def read(record: Any, source: str = "") -> Conversation:
    if is_history(record):
        record = {"messages": record}
    if not isinstance(record, dict) or not isinstance(record.get("messages"), list):
        raise ValueError("expected an object with a `messages` list")
    messages = [read_message(message) for message in record["messages"]]
    metadata = record.get("metadata") or {}
    names = (place.get(key) for place in (record, metadata) for key in ("conversation_id", "session_id", "id"))
    own_id = next((str(name) for name in names if name not in (None, "")), None)
    conversation = Conversation(
        id=own_id or prefix_digests(messages)[-1][:12],
        messages=messages,
        tools=None if record.get("tools") is None else read_tools(record["tools"]),
        model=record.get("model"),
        prompt_version=record.get("prompt_version"),
        time=record.get("timestamp"),
        tags=tuple(map(str, record.get("tags") or ())),
        metadata=metadata,
        source=source,
    )
    if conversation.prompt_version is None and conversation.system_prompt:
        conversation.prompt_version = short_hash(conversation.system_prompt)
    return conversation


def read_message(message: dict[str, Any]) -> Message:
    role = _ROLES.get(str(message.get("role")).lower())
    if role is None:
        raise ValueError(f"unknown role {message.get('role')!r}")
    calls = message.get("tool_calls") or ([message["function_call"]] if message.get("function_call") else ())
    return Message(
        role=role,
        text=_text(message.get("content") or message.get("refusal") or ""),
        calls=tuple(map(_call, calls)),
        call_id=str(message.get("tool_call_id") or ""),
        name=str(message.get("name") or ""),
        time=message.get("timestamp"),
    )


def read_tools(tools: list[dict[str, Any]]) -> list[Tool]:
    functions = (tool.get("function", tool) for tool in tools)
    return [Tool(f["name"], f.get("description") or "", f.get("parameters")) for f in functions]


def write(conversation: Conversation) -> dict[str, Any]:
    return _present(
        id=conversation.id,
        model=conversation.model,
        prompt_version=conversation.prompt_version,
        timestamp=conversation.time,
        tags=list(conversation.tags) or None,
        metadata=conversation.metadata or None,
        tools=None if conversation.tools is None else [write_tool(tool) for tool in conversation.tools],
        messages=[write_message(message) | _present(timestamp=message.time) for message in conversation.messages],
    )


def write_message(message: Message) -> dict[str, Any]:
    """Only the keys that the API knows."""
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
        for call in message.calls
    ]
    return {"role": message.role, "content": message.text or (None if calls else "")} | _present(
        tool_calls=calls or None, tool_call_id=message.call_id or None, name=message.name or None
    )


def write_tool(tool: Tool) -> dict[str, Any]:
    function = _present(name=tool.name, description=tool.description or None, parameters=tool.parameters)
    return {"type": "function", "function": function}


def _present(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def _call(call: dict[str, Any]) -> Call:
    function = call.get("function", call)
    arguments = function.get("arguments") or "{}"
    written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return Call(str(function["name"]), written, str(call.get("id") or ""))


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, list) and all(isinstance(part, dict) and "type" in part for part in content):
        return "\n".join(part["text"] for part in content if "text" in part)
    return json.dumps(content, ensure_ascii=False)
