"""A golden, as the rest of the code sees it."""

from msgspec import Struct

from replay.conversation import Call, Conversation


class Expected(Struct, frozen=True):
    """A call that changes state, and that the candidate must make."""

    call: Call
    result: str | None = None  # for a call that the recording lacks


class Golden(Struct):
    conversation: Conversation
    expected: dict[int, list[Expected]]  # by turn; only these turns are replayed
    note: str = ""
    lines: dict[int, int] = {}  # by turn: where its user message stands in the file
