"""The copy of a recorded history, and of its tools, that goes to the candidate."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from replay.conversation import Call, Conversation, Message, Tool, Turn, exchanges
from replay.engine.candidate import ChatMessage
from replay.importers.openai_chat import write_message, write_tool

_NO_RESULT = "(the log holds no result for this call)"
_JSON_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", dict: "object"}


class History:
    """Written once for a conversation; each turn takes a slice.

    Providers demand that each call has a unique id and is followed by its result; logs are less tidy.
    """

    def __init__(self, conversation: Conversation, prompt: str | None, tools: list[Tool] | None) -> None:
        self._messages = messages = conversation.messages
        self._recorded_tools = tools is None
        if tools is None:
            tools = _tools_called(messages) if conversation.tools is None else conversation.tools
        self._tools = [write_tool(tool) for tool in tools]
        self._written = [] if prompt is None else [write_message(Message("system", prompt))]
        self._ends = [0]  # item n: how many of the written messages stand for the first n recorded ones
        self._results: list[tuple[int, int]] = []  # of results that came late: the recorded and the written index
        answered: dict[int, list[tuple[Call, int | None]]] = defaultdict(list)
        for number, exchange in enumerate(exchanges(messages)):
            call = replace(exchange.call, id=f"call{number:05}")  # nine letters or digits suit every provider
            answered[exchange.message].append((call, exchange.result))
        for index, message in enumerate(messages):
            if message.role != "tool" and not (index == 0 and message.role == "system" and prompt is not None):
                self._write(index, answered.get(index, []))
            self._ends.append(len(self._written))

    def between(self, start: int, end: int) -> list[ChatMessage]:
        """The recorded `messages[start:end]`, with no result that came after them."""
        first, last = self._ends[start], self._ends[end]
        history = self._written[first:last]
        for recorded, written in self._results:
            if recorded >= end and first <= written < last:
                history[written - first] = history[written - first] | {"content": _NO_RESULT}
        return history

    def tools(self, turn: Turn) -> list[dict[str, Any]]:
        """Those on offer in this turn."""
        replies = [message for message in self._messages[turn.start : turn.end] if message.role == "assistant"]
        if not self._recorded_tools or any(reply.offered is None for reply in replies):
            return self._tools
        offered = {name for reply in replies for name in reply.offered or ()}
        return [tool for tool in self._tools if tool["function"]["name"] in offered]

    def _write(self, index: int, calls: list[tuple[Call, int | None]]) -> None:
        message = self._messages[index]
        self._written.append(write_message(Message(message.role, message.text, tuple(call for call, _ in calls))))
        for call, result in calls:
            if result is not None and result > index + len(calls):
                self._results.append((result, len(self._written)))
            text = _NO_RESULT if result is None else self._messages[result].text
            self._written.append(write_message(Message("tool", text, call_id=call.id)))


def _tools_called(messages: Sequence[Message]) -> list[Tool]:
    """For a log with no schemas: without them a model could call nothing."""
    fields: dict[str, dict[str, Any]] = {}
    for call in (call for message in messages for call in message.calls):
        arguments = call.parsed_arguments()
        known = fields.setdefault(call.name, {})
        if isinstance(arguments, dict):
            known |= {key: _schema(value) for key, value in arguments.items() if value is not None}
    return [Tool(name, "", {"type": "object", "properties": known}) for name, known in fields.items()]


def _schema(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {"type": "array", "items": {"type": _JSON_TYPES.get(type(value[0]), "string")} if value else {}}
    return {"type": _JSON_TYPES[type(value)]}
