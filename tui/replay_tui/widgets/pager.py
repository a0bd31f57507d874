"""A scrolling view with a line cursor, which lays out only the blocks on screen.

It keeps its position as a block and a line in it, so no total height is ever computed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import BindingType
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region, clamp
from textual.message import Message
from textual.strip import Strip
from textual.style import Style
from textual.visual import Visual
from textual.widget import Widget

from replay_tui.keys import key
from replay_tui.look import FAINT, MUTED, fit, text

Block = TypeVar("Block")
Position = tuple[int, int]

_WHEEL_LINES = 3


class Pager(Widget, Generic[Block], can_focus=True):
    ALLOW_SELECT = False
    WHOLE_BLOCKS: ClassVar[bool] = False  # whether the cursor takes a block at a time, and not a line
    COMPONENT_CLASSES: ClassVar[set[str]] = {"pager--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        key("j,down", "move(1)", "Down", "Move down a line"),
        key("k,up", "move(-1)", "Up", "Move up a line"),
        key("pagedown,space", "page(1)", "Page down", "Move down a page"),
        key("pageup", "page(-1)", "Page up", "Move up a page"),
        key("g,home", "top", "Top", "Go to the top"),
        key("G,end", "bottom", "Bottom", "Go to the bottom"),
    ]

    @dataclass
    class Moved(Message):
        """The cursor is on another block."""

        pager: Widget

        @property
        def control(self) -> Widget:
            return self.pager

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id, classes="pane")
        self.auto_links = False
        self.blocks: Sequence[Block] = []
        self._cursor: Position = (0, 0)
        self._top: Position = (0, 0)
        self._lead: Position | None = None  # what `reveal` was asked to show above the cursor
        self._width = 0  # it is kept while the pane is hidden
        self._lines: LRUCache[int, list[Content]] = LRUCache(512)
        self._strips: LRUCache[object, Strip] = LRUCache(512)  # by all that their looks depend on, so never cleared
        self._shown: list[Position] = []
        self._thumb_rows = range(0)

    def draw(self, block: Block, width: int) -> list[Content]:
        """The block's lines; at least one."""
        raise NotImplementedError

    async def action_open(self) -> None:
        """Enter, or a double click."""

    @property
    def current(self) -> Block | None:
        return self.blocks[self._cursor[0]] if self.blocks else None

    @property
    def index(self) -> int:
        return self._cursor[0]

    def set_blocks(self, blocks: Sequence[Block], index: int | None = None) -> None:
        """With no `index`, the cursor and the view keep their places."""
        self.blocks = blocks
        self.redraw()
        if index is not None:
            self._place((index, 0))

    def redraw(self) -> None:
        self._lines.clear()
        self._cursor, self._top = self._clamp(self._cursor), self._clamp(self._top)
        self.refresh()

    def reveal(self, position: Position, lead: Position | None = None) -> None:
        """Put the cursor there, and show as much as fits of what leads up to it from `lead`."""
        self._cursor = self._clamp(position)
        self._lead = lead or self._cursor
        height, below = self.size.height, self.lines_after_cursor()
        highest, usual = (self._advance(self._cursor, -lines) for lines in (max(height - 1 - below, 0), height // 2))
        self._show_from(max(highest, min(usual, self._lead)))

    def lines_after_cursor(self) -> int:
        """How many of them `reveal` keeps in sight."""
        return 2

    def read_from(self, index: int) -> None:
        """Put the cursor on this block, and the block at the top."""
        self._cursor, self._lead = self._clamp((index, 0)), None
        self._show_from(self._cursor)

    def lines_of(self, index: int) -> list[Content]:
        if (lines := self._lines.get(index)) is None:
            lines = self._lines[index] = self.draw(self.blocks[index], max(self._width - 2, 20))
        return lines

    def go(self, position: Position) -> None:
        before = self.index
        self._place(position)
        if self.index != before:
            self.post_message(self.Moved(self))

    def action_move(self, step: int) -> None:
        self.go((max(self.index + step, 0), 0) if self.WHOLE_BLOCKS else self._advance(self._cursor, step))

    def action_page(self, pages: int) -> None:
        lines = pages * max(self.size.height - 1, 1)
        self._show_from(self._advance(self._top, lines))
        self.go(self._advance(self._cursor, lines))

    def action_top(self) -> None:
        self.go((0, 0))

    def action_bottom(self) -> None:
        self.go(self._end())

    def on_resize(self) -> None:
        if self.size.width != self._width:
            self._width = self.size.width
            self.redraw()
        self.settle()

    def settle(self) -> None:
        """Bring the cursor back into view after a change of size."""
        if self._lead:
            self.reveal(self._cursor, self._lead)
        elif self._cursor == self._top:
            self._show_from(self._top)
        else:
            self._place(self._cursor)

    def on_show(self) -> None:
        self.settle()  # while it was hidden, it had no height

    def on_mouse_scroll_down(self) -> None:
        self._show_from(self._advance(self._top, _WHEEL_LINES))

    def on_mouse_scroll_up(self) -> None:
        self._show_from(self._advance(self._top, -_WHEEL_LINES))

    async def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or at.y >= len(self._shown):
            return
        if at.x == self.size.width - 1:
            self.go((round(at.y / max(self.size.height - 1, 1) * (len(self.blocks) - 1)), 0))
        else:
            self.go(self._shown[at.y])
            if event.chain == 2:
                self.app.call_later(self.app.run_action, "open", self)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._shown = [self._top] if self.blocks else []
        while (
            0 < len(self._shown) < self.size.height and (after := self._advance(self._shown[-1], 1)) > self._shown[-1]
        ):
            self._shown.append(after)
        self._thumb_rows = self._thumb() if self._shown else range(0)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if y >= len(self._shown):
            return Strip.blank(self.size.width, self.rich_style)
        position = self._shown[y]
        under_cursor = position[0] == self.index if self.WHOLE_BLOCKS else position == self._cursor
        content, thumb = self.lines_of(position[0])[position[1]], y in self._thumb_rows
        cursor = under_cursor, under_cursor and self.has_focus
        style = self.get_visual_style("pager--cursor") if under_cursor else self.visual_style
        looks = content.plain, *content.spans, cursor, thumb, style, self.size.width, self.app.theme
        if (strip := self._strips.get(looks)) is None:
            strip = self._strips[looks] = self._strip(content, style, under_cursor, thumb)
        return strip

    def _strip(self, content: Content, style: Style, cursor: bool, thumb: bool) -> Strip:
        width = self.size.width
        pointer = text("▌", "$primary" if self.has_focus else FAINT) if cursor else " "
        body = fit(content, width - 2)
        whole = Content.assemble(pointer, body, text("▐", MUTED) if thumb else " ")
        return Visual.to_strips(self, whole, width, 1, style, pad=True)[0]

    def _thumb(self) -> range:
        first, last, height = self._shown[0], self._shown[-1], self.size.height
        at_end = self._advance(last, 1) == last
        if first == (0, 0) and at_end:
            return range(0)
        length = clamp(height * (last[0] - first[0]) // len(self.blocks), 1, height - 1)
        start = height - length if at_end else min(height * first[0] // len(self.blocks), height - length)
        return range(start, start + length)

    def _place(self, position: Position) -> None:
        self._cursor, self._lead = self._clamp(position), None
        margin = min(2, self.size.height // 4)
        highest, lowest = (self._advance(self._cursor, -up) for up in (max(self.size.height - 1 - margin, 0), margin))
        self._show_from(min(max(self._top, highest), lowest))

    def _show_from(self, top: Position) -> None:
        span = max(self.size.height - 1, 0)
        self._top = self._advance(self._advance(top, span), -span)  # leaves no blank lines below the end
        self.refresh()

    def _advance(self, position: Position, lines: int) -> Position:
        if not self.blocks:
            return 0, 0
        index, line = position[0], position[1] + lines
        while line < 0 and index > 0:
            index -= 1
            line += len(self.lines_of(index))
        while line >= len(self.lines_of(index)) and index < len(self.blocks) - 1:
            line -= len(self.lines_of(index))
            index += 1
        return index, clamp(line, 0, len(self.lines_of(index)) - 1)

    def _clamp(self, position: Position) -> Position:
        if not self.blocks:
            return 0, 0
        index = min(position[0], len(self.blocks) - 1)
        return index, min(position[1], len(self.lines_of(index)) - 1)

    def _end(self) -> Position:
        return (len(self.blocks) - 1, len(self.lines_of(len(self.blocks) - 1)) - 1) if self.blocks else (0, 0)
