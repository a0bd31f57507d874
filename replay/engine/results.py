"""What a replay produces."""

from msgspec import Struct, field

from replay.conversation import Call, Message
from replay.engine.usage import Usage
from replay.findings import Finding, RuleCount


class Run(Struct, omit_defaults=True):
    name: str
    candidate: str  # the model, or MODULE:FUNCTION
    planned: int  # turns times repeats; fewer are stored if the run was cut short
    prompt: str | None = None
    repeats: int = 1
    unreadable: int = 0


class Answer(Struct, omit_defaults=True):
    """One side's messages in a turn, and how they were judged."""

    messages: list[Message]
    findings: list[Finding] = []
    rules: dict[str, RuleCount] = {}
    undecided: str | None = None  # why it could not be judged


class ReplayedTurn(Struct, omit_defaults=True):
    conversation: str  # its key in the store
    turn: int
    repeat: int
    start: int  # the index of the answer's first message in the conversation
    question: str
    recorded: Answer
    candidate: Answer
    unrecorded: list[Call] = []
    error: str | None = None  # the request failed, or the candidate never finished
    usage: Usage = field(default_factory=Usage)
