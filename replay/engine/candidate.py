"""What the engine asks of a model or an agent."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from msgspec import Struct

from replay.conversation import Call
from replay.errors import ReplayError

ChatMessage = dict[str, Any]


class TurnError(Exception):
    """This turn could not be completed; the run goes on."""


class SetupError(ReplayError):
    """No turn can succeed, so the run stops."""


@dataclass(frozen=True)
class Request:
    messages: list[ChatMessage]
    tools: list[dict[str, Any]] = field(default_factory=list)
    repeat: int = 0
    call_tool: Callable[[Call], str] | None = None  # for an agent that runs its own loop
    conversation: str | None = None  # whose text it holds; no part of the cache key


class Step(Struct, frozen=True):
    """A call that an agent made in its own loop."""

    call: Call
    result: str  # a digest of what it was told


class Reply(Struct, omit_defaults=True):
    message: ChatMessage  # in OpenAI Chat shape
    steps: list[Step] = []
    cut_off: bool = False  # by a token limit or a content filter
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None  # US dollars; None where it is not known
    seconds: float = 0

    @property
    def text(self) -> str:
        return str(self.message.get("content") or "")


def storable(text: str) -> str:
    """A reply may end in half of a surrogate pair, which can be neither stored nor printed."""
    return text.encode(errors="replace").decode()


class Candidate(Protocol):
    name: str

    @property
    def identity(self) -> dict[str, Any]:
        """What decides a reply besides the request. It is hashed into the cache key, and never stored."""
        ...

    @property
    def cacheable(self) -> bool:
        """False where code that the identity does not cover may have changed since a reply was cached."""
        ...

    async def reply(self, request: Request) -> Reply: ...
