"""What was said against what was done, with consent beside them, in the order of the conversation."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content
from textual.message import Message

from replay.api.ledgers import Entry
from replay.findings import Finding
from replay_tui import look
from replay_tui.keys import key
from replay_tui.look import ACCENT, BAD, DOUBTFUL, FAINT, GOOD, MUTED, line, text
from replay_tui.widgets.pager import Pager

_BOOKS = ("said", "done", "consent")
_GUTTER = 7
_STATES = {
    **dict.fromkeys(("succeeded", "granted"), ("✓", GOOD)),
    **dict.fromkeys(("failed", "denied", "refused"), ("✗", BAD)),
    **dict.fromkeys(("pending", "unknown", "unasked"), ("?", DOUBTFUL)),
}


class LedgerPane(Pager[Sequence[Entry]]):
    """A block is the entries of one message."""

    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "open", "Open", "Show this message in the transcript")]

    @dataclass
    class Chosen(Message):
        message: int

    def __init__(self) -> None:
        super().__init__()
        self.border_subtitle = "Ledger"
        self._finding: Finding | None = None

    def show(self, entries: Sequence[Entry], finding: Finding | None) -> None:
        self.border_subtitle = "Ledger"
        self._finding = finding
        ordered = sorted(entries, key=lambda entry: entry.message)
        blocks = [list(block) for _, block in groupby(ordered, key=lambda entry: entry.message)]
        self.set_blocks(blocks)
        before = sum(block[0].message <= finding.message for block in blocks) if finding else 0
        self.reveal((max(before - 1, 0), 0), (0, 0))

    def show_waiting(self) -> None:
        """Merely blank, it would say that nothing was said or done."""
        self.show([], None)
        self.border_subtitle = "⟳ Ledger…"

    def lines_after_cursor(self) -> int:
        return len(self.lines_of(self.index)) - 1 if self.blocks else 0

    def on_resize(self) -> None:
        """The headings stand in the border, where they do not scroll away."""
        column = _column(self.size.width - 2)
        *first, last = (text(f" {book.title()} ") for book in _BOOKS)
        rule = look.ruled(Content(), _GUTTER - 2)
        self.border_title = Content.assemble(rule, *(look.ruled(name, column + 3) for name in first), last.rstrip())

    async def action_open(self) -> None:
        if self.current:
            self.post_message(self.Chosen(self.current[0].message))

    def draw(self, block: Sequence[Entry], width: int) -> list[Content]:
        column = _column(width)
        cells = [[part for entry in block if entry.book == book for part in _entry(entry)] for book in _BOOKS]
        lead = self._sign(block[0].message) + text(f"{block[0].message:>5} ", FAINT)
        return [(Content.blank(_GUTTER) if n else lead) + row for n, row in enumerate(look.columns(cells, column))]

    def _sign(self, message: int) -> Content:
        if self._finding and self._finding.message == message:
            return look.mark(look.SEVERITIES, self._finding.severity)
        return text("◆" if self._finding and message in self._finding.evidence else " ", DOUBTFUL)


def _column(width: int) -> int:
    return (width - _GUTTER - 6) // len(_BOOKS)


def _entry(entry: Entry) -> list[Content]:
    sign, colour = _STATES.get(entry.state, ("•", ACCENT))
    heading = Content.assemble(line(f"{sign} {entry.state}", f"bold {colour}"), " ", line(entry.subject))
    return [heading, line(entry.text, MUTED).pad_left(2)] if entry.text else [heading]
