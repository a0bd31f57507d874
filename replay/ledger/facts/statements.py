"""What the assistant stated about values and attributes, typed and judged."""

from typing import Literal

from msgspec import Struct

from replay.findings import Span

StatementType = Literal["source-fact", "derived-fact", "assumption", "recommendation"]


class Judged(Struct, frozen=True):
    """An assumption that lacks its marker or its question has the type of the fact that it pretends to be."""

    message: int
    span: Span
    type: StatementType
    fault: str | None = None  # the kind of fault, if it does not hold
    reason: str = ""  # why it does not hold; for a derived fact that holds, the derivation
    evidence: tuple[int, ...] = ()
    certain: bool = False
