"""Calls and results written as tags in the text, for models with no native tool calling: Hermes and OpenHands."""

import re

from replay.conversation import Call, Conversation, Message
from replay.importers.parts import read_call, read_result
from replay.importers.schemas import read_schemas
from replay.importers.values import as_data, as_list, as_text, first

_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)
_RESPONSE = re.compile(r"<tool_response>(.*?)(?:</tool_response>|\Z)", re.DOTALL)
_TOOLS = re.compile(r"<tools>\s*([\[{].*?)(?:</tools>|\Z)", re.DOTALL)
_FUNCTION = re.compile(r"<function=([\w.-]{1,200})>(.*?)(?:</function>|\Z)", re.DOTALL)
_PARAMETER = re.compile(r"<parameter=([\w.-]{1,200})>(.*?)(?:</parameter>|\Z)", re.DOTALL)
_NAME = re.compile(r"""["']name["']: *["']([^"']+)""")


def untag(conversation: Conversation) -> None:
    if conversation.tools is None and (listed := _TOOLS.search(conversation.system_prompt)):
        whole = as_data(listed[1].strip())
        schemas = map(as_data, listed[1].splitlines()) if isinstance(whole, str) else as_list(whole)
        conversation.tools = read_schemas([schema for schema in schemas if isinstance(schema, dict)]) or None
    messages: list[Message] = []
    for message in conversation.messages:
        if message.role == "assistant":
            untag_calls(message)
        is_response = message.role in ("user", "tool") and message.text.lstrip().startswith("<tool_response>")
        messages += map(_result, _RESPONSE.findall(message.text)) if is_response else [message]
    conversation.messages = messages


def untag_calls(reply: Message) -> None:
    calls = [call for body in _CALL.findall(reply.text) if (call := _call(body.strip()))]
    for name, body in _FUNCTION.findall(reply.text):
        calls.append(Call(name, as_text({key: value.strip("\n") for key, value in _PARAMETER.findall(body)})))
    if calls:
        reply.calls += tuple(calls)
        reply.text = _FUNCTION.sub("", _CALL.sub("", reply.text)).strip()


def _call(body: str) -> Call | None:
    if first(call := as_data(body), "name"):
        return read_call(call)
    name = _NAME.search(body)  # the model wrote broken JSON
    return Call(name[1], body) if name else None


def _result(body: str) -> Message:
    response = as_data(body.strip())
    if isinstance(response, dict) and "name" in response and "content" in response:
        return read_result(response, response["content"])
    return Message("tool", as_text(response))
