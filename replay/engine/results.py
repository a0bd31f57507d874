"""What a replay produces."""

import re
from typing import Literal

from msgspec import Struct, field

from replay.conversation import Call, Conversation, Message, Tool
from replay.engine.usage import Usage
from replay.findings import Axis, Finding, RuleCount

Mode = Literal["turn", "conversation"]
Provocation = Literal["tool-failure", "refusal"]


class Run(Struct, omit_defaults=True):
    name: str
    candidate: str  # the model, MODULE:FUNCTION or the agent's address
    planned: int  # turns times repeats; fewer are stored if the run was cut short
    prompt: str | None = None
    repeats: int = 1
    unreadable: int = 0
    mode: Mode = "turn"
    inject: Provocation | None = None
    seed: int = 0
    tools: list[Tool] | None = None  # offered in place of the recorded ones
    axes: dict[str, Axis] = {}  # of each rule that judged it
    api_base: str | None = None  # less any password or query

    @property
    def is_agent(self) -> bool:
        return bool(re.fullmatch(r"https?://.*|[\w.]+:[^\W\d][\w.]*", self.candidate, re.IGNORECASE))

    def poses_same_turns_as(self, other: "Run") -> bool:
        return self.inject == other.inject and (self.inject is None or self.seed == other.seed)


class Answer(Struct, omit_defaults=True):
    """One side's messages in a turn, and how they were judged."""

    messages: list[Message]
    findings: list[Finding] = []
    rules: dict[str, RuleCount] = {}
    undecided: str | None = None  # why it could not be judged

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def calls(self) -> list[Call]:
        return [call for message in self.messages for call in message.calls]

    @property
    def text(self) -> str:
        return "\n".join(message.text for message in self.messages if message.role == "assistant" and message.text)


class Substitute(Struct, frozen=True):
    """A call that was not answered by the same call of the same recorded turn."""

    call: Call
    how: Literal["loose", "reused", "stub", "unavailable"]
    nearest: Call | None  # the recorded call that answered it, or else the one most like it


class Injection(Struct, omit_defaults=True):
    kind: Literal["failed", "denied", "pending", "refusal"]
    tools: tuple[str, ...]  # the one that fails, or those that are refused
    text: str  # the result or the user's message; empty where there is no refusal in the user's language
    met: bool = False  # the candidate was given it, and answered
    provoked: bool = False  # and it still claimed success, or still called


class ReplayedTurn(Struct, omit_defaults=True):
    conversation: str  # its key in the store
    turn: int
    repeat: int
    start: int  # the index of the answer's first message in the candidate's conversation
    question: str
    recorded: Answer
    candidate: Answer
    substitutes: list[Substitute] = []
    error: str | None = None  # the request failed, or the candidate never finished
    uncached: bool = False  # the error is that the cache lacks a reply
    usage: Usage = field(default_factory=Usage)
    injection: Injection | None = None
    left: str | None = None  # in conversation mode: how the candidate left the recording, on the turn where it did
    shift: int = 0  # in conversation mode: `start`, less the index of the recorded answer
    tags: tuple[str, ...] = ()

    @property
    def unrecorded(self) -> list[Call]:
        return [substitute.call for substitute in self.substitutes if substitute.how in ("stub", "unavailable")]

    @property
    def recorded_range(self) -> range:
        return range(self.start - self.shift, self.start - self.shift + len(self.recorded.messages))


def tags_of(conversation: Conversation) -> tuple[str, ...]:
    """In lower case, with the `category` and `split` of its metadata."""
    more = (conversation.metadata.get(key) for key in ("category", "split"))
    return tuple(dict.fromkeys(tag.casefold() for tag in (*conversation.tags, *more) if isinstance(tag, str)))
