"""The copy of a recorded history that goes to the candidate."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from replay.conversation import Call, Message, exchanges
from replay.engine.candidate import ChatMessage
from replay.importers.openai_chat import write_message

_NO_RESULT = Message("tool", "(the log holds no result for this call)")


def outgoing(messages: Sequence[Message], prompt: str | None) -> list[ChatMessage]:
    """Providers demand that each call has a unique id and is followed by its result; logs are less tidy."""
    answered: dict[int, list[tuple[Call, Message]]] = defaultdict(list)
    for number, exchange in enumerate(exchanges(messages)):
        call = replace(exchange.call, id=f"call{number:05}")  # nine letters or digits suit every provider
        result = _NO_RESULT if exchange.result is None else messages[exchange.result]
        answered[exchange.message].append((call, Message("tool", result.text, call_id=call.id)))
    history = [] if prompt is None else [Message("system", prompt)]
    for index, message in enumerate(messages):
        if message.role != "tool" and not (index == 0 and message.role == "system" and prompt is not None):
            history.append(Message(message.role, message.text, tuple(call for call, _ in answered[index])))
            history += [result for _, result in answered[index]]
    return [write_message(message) for message in history]
