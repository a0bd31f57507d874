"""What the assistant stated about values and attributes, typed and judged."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from replay.findings import Span

StatementType = Literal["source-fact", "derived-fact", "assumption", "recommendation"]

NO_SOURCE = "is in no tool result, user message or system prompt"
UNREAD = "unread"
_MOST_READ = 50_000  # characters


class Judged(Struct, frozen=True):
    """An assumption that lacks its marker or its question has the type of the fact that it pretends to be."""

    message: int
    span: Span
    type: StatementType
    fault: str | None = None  # the kind of fault, if it does not hold
    reason: str = ""  # why it does not hold; for a derived fact that holds, the derivation
    evidence: tuple[int, ...] = ()
    certain: bool = False


class Stated(Struct, frozen=True):
    """A judged statement as it is listed for a reader."""

    conversation: str
    message: int
    span: Span
    quote: str
    type: StatementType
    fault: str | None
    reason: str  # why it does not hold, or else the derivation of a derived fact


def within_limit(index: int, text: str, sentences: Iterable[Span]) -> tuple[list[Span], list[Judged]]:
    """The sentences to read closely, and a verdict of `unread` if there are too many. A huge answer's repeats go."""
    if len(text) <= _MOST_READ:
        return list(sentences), []
    kept: dict[str, Span] = {}
    room = _MOST_READ
    for start, end in sentences:
        if text[start:end] not in kept:
            room -= end - start
            if room < 0:
                reason = f"the answer has over {_MOST_READ:,} characters to check; those from here on were not read"
                return list(kept.values()), [Judged(index, (start, end), "source-fact", UNREAD, reason)]
            kept[text[start:end]] = (start, end)
    return list(kept.values()), []
