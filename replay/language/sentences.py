"""Where sentences begin and end."""

import re

from replay.findings import Span
from replay.memo import memo

_EMOJI = "\U0001f300-\U0001faff"
# One class opens the pattern, so that `re` skips to its next member; each branch then looks back at which it was.
_BREAK = re.compile(
    rf"[.!?؟…\n{_EMOJI}]"
    rf"(?:(?<=[.!?؟…])[.!?؟…\"”»)*_]{{0,6}}(?=\s)|(?<=\n)|(?<=\w [{_EMOJI}])[{_EMOJI}]{{0,2}}(?= [A-ZА-Я¡¿]))"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|dra|sr|sra|st|vs|e\.g|i\.e|approx|ref|apt|ave|núm|ул|кв|д|г|тыс|им|т|د)|^\s*\d{1,2})$",
    re.IGNORECASE,
)
_REACH = 8  # characters


def sentences(text: str) -> list[Span]:
    """Spans without the space around them. Each line of a list or table is a sentence."""
    spans: list[Span] = []
    start = 0
    for found in _BREAK.finditer(text):
        stop, end = found.span()
        if found[0] != "." or not _is_abbreviation(text[max(start, stop - _REACH) : stop]):
            _append_trimmed(spans, text, start, end)
            start = end
    _append_trimmed(spans, text, start, len(text))
    return spans


@memo
def _is_abbreviation(ending: str) -> bool:
    return _ABBREVIATION.search(ending) is not None


def _append_trimmed(spans: list[Span], text: str, start: int, end: int) -> None:
    piece = text[start:end].lstrip()
    if piece:
        first = end - len(piece)
        spans.append((first, first + len(piece.rstrip())))
