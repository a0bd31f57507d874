"""What some providers demand of a history beyond what litellm translates. Only the outgoing copy is changed."""

import json

from replay.conversation import Call
from replay.engine.candidate import ChatMessage

_OBJECT_ARGUMENTS = {"anthropic", "bedrock", "gemini", "vertex_ai", "ollama_chat"}
_USER_FIRST = {"anthropic", "bedrock", "gemini", "vertex_ai", "mistral"}
_NO_USER_AFTER_RESULT = {"mistral"}


def adapt(messages: list[ChatMessage], provider: str) -> list[ChatMessage]:
    if provider not in _OBJECT_ARGUMENTS | _USER_FIRST | _NO_USER_AFTER_RESULT:
        return messages
    adapted: list[ChatMessage] = []
    opened = False
    for message in messages:
        role = message["role"]
        if provider in _USER_FIRST and role == "assistant" and not opened:
            adapted.append({"role": "user", "content": "(the conversation begins)"})
        if provider in _NO_USER_AFTER_RESULT and role == "user" and adapted and adapted[-1]["role"] == "tool":
            adapted.append({"role": "assistant", "content": "(no reply)"})
        if provider in _OBJECT_ARGUMENTS and message.get("tool_calls"):
            message = message | {"tool_calls": [_with_object_arguments(call) for call in message["tool_calls"]]}
        opened |= role != "system"
        adapted.append(message)
    return adapted


def _with_object_arguments(call: ChatMessage) -> ChatMessage:
    function = call["function"]
    arguments = Call(function["name"], function["arguments"]).parsed_arguments()
    if isinstance(arguments, dict):
        return call
    return call | {"function": function | {"arguments": json.dumps({"input": arguments}, ensure_ascii=False)}}
