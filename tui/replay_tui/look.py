"""The marks and styles of the whole UI. Every state has a mark or a word as well as a colour."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest

from textual.content import Content

from replay.api.triage import Label
from replay.text import one_line, printable

MUTED = "$foreground 65%"
FAINT = "$foreground 35%"
BAD, DOUBTFUL, GOOD, ACCENT = "$text-error", "$text-warning", "$text-success", "$text-primary"
MATCH = "bold reverse"

SEVERITIES = {"error": ("✗", BAD), "warning": ("!", DOUBTFUL)}
VERDICTS = {"confirmed": ("✓", GOOD), "false-alarm": ("⊘", MUTED)}
STATUSES = {
    "regressed": ("✗", BAD),
    "inconclusive": ("?", DOUBTFUL),
    "fixed": ("✓", GOOD),
    "changed": ("~", ACCENT),
    "reworded": ("≈", MUTED),
    "same": ("=", MUTED),
}

Highlight = tuple[int, int, str]

# Terminals disagree on the width of an emoji with a skin tone, a joiner or a variation selector; without, they agree.
_EMOJI_MODIFIERS = re.compile("[\u200d\ufe0f\U0001f3fb-\U0001f3ff]")


def text(value: str, style: str = "") -> Content:
    """The only way that log text reaches the screen: never as markup, and with control codes spelt out."""
    return Content.styled(_EMOJI_MODIFIERS.sub("", printable(value)), style)


def line(value: str, style: str = "", limit: int = 400) -> Content:
    return text(one_line(value, limit), style)


def highlighted(value: str, highlights: Sequence[Highlight]) -> Content:
    """Spelling out control codes moves offsets, so the text is cut at the highlights first."""
    cuts = {0, len(value), *(min(max(cut, 0), len(value)) for *span, _ in highlights for cut in span)}
    return Content().join(
        text(value[start:end], " ".join(style for low, high, style in highlights if low <= start < high))
        for start, end in pairwise(sorted(cuts))
    )


def fit(content: Content, width: int) -> Content:
    """Exactly `width` cells."""
    return content.truncate(max(width, 1), ellipsis=True, pad=True)


def spread(left: Content, right: Content, width: int) -> Content:
    """One at each end of a line. The left gives way."""
    return fit(left, width - right.cell_length - 1) + " " + right if right else fit(left, width)


def ruled(content: Content, width: int) -> Content:
    return content + text("─" * (width - content.cell_length), FAINT)


def hanging(lead: Content, body: Content, width: int) -> list[Content]:
    """The body wrapped beside its lead."""
    indent = Content.blank(lead.cell_length)
    wrapped = body.wrap(max(width - lead.cell_length, 8))
    return [(indent if number else lead) + part for number, part in enumerate(wrapped)]


def columns(cells: Sequence[list[Content]], width: int) -> list[Content]:
    """Lines side by side, each column `width` cells wide."""
    rule = text(" │ ", FAINT)
    return [rule.join(fit(cell, width) for cell in row) for row in zip_longest(*cells, fillvalue=Content())]


def dotted(parts: Iterable[str | None]) -> str:
    return " · ".join(filter(None, parts))


def mark(table: dict[str, tuple[str, str]], state: str, *, worded: bool = False) -> Content:
    sign, style = table[state]
    return text(f"{sign} {state.replace('-', ' ')}" if worded else sign, f"bold {style}")


def verdict_of(label: Label | None) -> Content:
    return mark(VERDICTS, label.verdict, worded=True) if label and label.verdict else Content()
