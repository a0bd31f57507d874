"""Replace pieces of a text, and follow a span through the replacements."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol, TypeVar

from replay.findings import Span


class Edit(NamedTuple):
    span: Span
    text: str


class _Placed(Protocol):
    @property
    def span(self) -> Span: ...


Placed = TypeVar("Placed", bound=_Placed)


def apart(items: Iterable[Placed]) -> list[Placed]:
    """In the text's order, without those that overlap an earlier one. Of two that begin together, the first stays."""
    kept: list[Placed] = []
    for item in sorted(items, key=lambda item: item.span[0]):
        if not kept or item.span[0] >= kept[-1].span[1]:
            kept.append(item)
    return kept


def apply(text: str, edits: list[Edit]) -> str:
    pieces, position = [], 0
    for (start, end), replacement in edits:
        pieces += [text[position:start], replacement]
        position = end
    return "".join(pieces) + text[position:]


def moved(span: Span, edits: list[Edit]) -> Span:
    """Where the span lies after the edits. One that cuts through an edit grows to hold all of it."""
    first, last = span
    for (start, end), _ in edits:
        first, last = (start if start < first < end else first), (end if start < last < end else last)

    def shifted(position: int) -> int:
        return position + sum(len(text) - (end - start) for (start, end), text in edits if end <= position)

    return shifted(first), shifted(last)
