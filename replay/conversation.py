"""The one model of a log. Importers produce it and everything else reads it."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

Role = Literal["system", "user", "assistant", "tool"]
Mark = Literal["ok", "error", "denied", "pending"]

DIGEST_ID = 12  # characters of its digest that name a conversation with no id


class Tool(Struct, omit_defaults=True):
    name: str
    description: str = ""
    parameters: dict[str, Any] | None = None


class Call(Struct, frozen=True, omit_defaults=True):
    name: str
    arguments: str = "{}"  # as the model wrote them, so not always JSON
    id: str = ""

    def parsed_arguments(self) -> Any:
        """The arguments as data, or as text where they are not JSON."""
        try:
            return json.loads(self.arguments or "{}")
        except (ValueError, RecursionError):
            return self.arguments

    def signature(self) -> tuple[str, str]:
        """Equal for two calls of one tool with the same arguments, however they are spaced, ordered or rounded."""
        try:
            parsed = json.loads(self.arguments or "{}", parse_float=_shortest_number)
            return self.name, json.dumps(parsed, sort_keys=True)
        except (ValueError, RecursionError):
            return self.name, self.arguments


class Message(Struct, omit_defaults=True):
    role: Role
    text: str = ""
    calls: tuple[Call, ...] = ()
    call_id: str = ""  # on a result: the call that it answers
    name: str = ""  # on a result: the tool
    mark: Mark | None = None  # on a result: the outcome, where the log states it outside the text
    time: str | None = None  # ISO 8601, UTC
    model: str | None = None
    offered: tuple[str, ...] | None = None  # on a reply: the tools on offer for its request, where recorded
    claims: str = ""  # on a reply: the typed claims that were logged beside it, as JSON


class Execution(Struct, omit_defaults=True):
    """An entry of a tool journal."""

    call: Call
    result: Message
    source: str = ""  # file:line


class Usage(Struct, frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0


class Turn(Struct, frozen=True):
    """A user message with the recorded answer to it: `messages[start:end]`."""

    number: int  # from 0
    start: int
    end: int


class Conversation(Struct, omit_defaults=True):
    id: str
    messages: list[Message]
    tools: list[Tool] | None = None  # None: the log does not say
    model: str | None = None
    prompt_version: str | None = None
    time: str | None = None  # when it began; ISO 8601, UTC
    tags: tuple[str, ...] = ()
    metadata: dict[str, Any] = {}
    gaps: tuple[str, ...] = ()  # evidence that the log is known to lack, a sentence each
    journal: list[Execution] | None = None  # what really ran; None where no journal was given
    source: str = ""  # file:line
    usage: Usage | None = None  # over all its model requests
    text_only: bool = False  # the log records neither calls nor tools, and leaves them to the journal
    assembled_from: tuple[str, ...] = ()  # if it was read in pieces: its id, and then those of its traces; never stored

    @property
    def system_prompt(self) -> str:
        return self.messages[0].text if self.messages and self.messages[0].role == "system" else ""

    def turns(self) -> list[Turn]:
        asked = [index for index, message in enumerate(self.messages) if message.role == "user"]
        answers = zip(asked, [*asked[1:], len(self.messages)], strict=False)
        answered = [(user + 1, end) for user, end in answers if _has_reply(self.messages[user + 1 : end])]
        return [Turn(number, start, end) for number, (start, end) in enumerate(answered)]


class Exchange(Struct):
    """A call and where it stands: the message that makes it and the one that answers it."""

    call: Call
    message: int
    result: int | None = None


def exchanges(messages: Sequence[Message]) -> list[Exchange]:
    """Pair calls with results. Ids repeat or are missing in real logs, so order decides between equals."""
    paired: list[Exchange] = []
    waiting: list[Exchange] = []  # the newest message's calls first
    for index, message in enumerate(messages):
        if message.calls:
            made = [Exchange(call, index) for call in message.calls]
            paired += made
            parallel = index > 0 and bool(messages[index - 1].calls)
            waiting = waiting + made if parallel else made + waiting[:_REMEMBERED_CALLS]
        elif message.role == "tool" and (position := _answered(message, waiting)) is not None:
            waiting.pop(position).result = index
    return paired


def short_hash(*parts: object) -> str:
    text = "\x1f".join(map(str, parts))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def prefix_digests(messages: Sequence[Message]) -> list[str]:
    """Item n identifies the first n messages, whatever their call ids and timestamps."""
    running = hashlib.sha256()
    digests = [running.hexdigest()]
    for message in messages:
        calls = [part for call in message.calls for part in (call.name, call.arguments)]
        running.update("\x1f".join((message.role, message.text, *calls, "\x1e")).encode(errors="replace"))
        digests.append(running.hexdigest())
    return digests


_REMEMBERED_CALLS = 200  # unanswered calls from earlier messages that a late result may still answer


def _shortest_number(written: str) -> float:
    number = float(written)
    return int(number) if number.is_integer() else number


def _has_reply(messages: Sequence[Message]) -> bool:
    return any(message.role == "assistant" for message in messages)


def _answered(result: Message, waiting: list[Exchange]) -> int | None:
    if (
        waiting
        and result.call_id
        and waiting[0].call.id == result.call_id
        and result.name in ("", waiting[0].call.name)
    ):
        return 0

    def fit(position: int) -> tuple[bool, bool]:
        call = waiting[position].call
        return bool(result.call_id) and call.id == result.call_id, call.name == result.name

    return max(range(len(waiting)), key=fit, default=None)
