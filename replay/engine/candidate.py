"""What the engine asks of a model or an agent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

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
    tools: list[dict[str, Any]]
    repeat: int
    call_tool: Callable[[Call], str]  # for an agent that runs its own loop


class Candidate(Protocol):
    name: str

    async def reply(self, request: Request) -> ChatMessage:
        """The next assistant message, in OpenAI Chat shape."""
        ...
