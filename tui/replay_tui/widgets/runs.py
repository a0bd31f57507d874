"""The scorecard, and the grid of scenarios by candidates."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.geometry import clamp

from replay.api.comparisons import Outcomes, Scenario, Scorecard
from replay.reports.scorecard_text import scorecard_lines
from replay.text import count
from replay_tui import look
from replay_tui.keys import key
from replay_tui.look import BAD, DOUBTFUL, FAINT, GOOD, MUTED, fit, line, text
from replay_tui.widgets.pager import Pager

_STATES = {"pass": ("✓", GOOD), "fail": ("✗", BAD), "flaky": ("±", DOUBTFUL), "inconclusive": ("?", DOUBTFUL)}
_CELL, _LEAST_QUESTION, _MOST_QUESTION = 17, 24, 72
_PAN = 20


class ScorecardPane(Pager[Content]):
    """What `replay report` prints."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("l,right", "pan(1)", "Right", "Scroll to the right"),
        key("h,left", "pan(-1)", "Left", "Scroll to the left"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Scorecard"
        self._panned = 0

    def show(self, card: Scorecard) -> None:
        lines = (Text.from_ansi(printed) for printed in scorecard_lines(card))
        self.set_blocks([Content.from_rich_text(printed, self.app.console) for printed in lines])
        self.action_pan(0)

    def on_resize(self) -> None:
        self.action_pan(0)

    def action_pan(self, direction: int) -> None:
        hidden = max((block.cell_length for block in self.blocks), default=0) - self.size.width + 2
        self._panned = clamp(self._panned + direction * _PAN, 0, max(hidden, 0))
        self.border_title = "Scorecard · ← → for the rest" if hidden > 0 else "Scorecard"
        self.redraw()

    def draw(self, block: Content, width: int) -> list[Content]:
        return [block[min(self._panned, len(block)) :]]


class ScenarioGrid(Pager[Scenario]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("l,right", "column(1)", "Right", "Go to the next run"),
        key("h,left", "column(-1)", "Left", "Go to the previous run"),
    ]

    def __init__(self) -> None:
        super().__init__(id="grid")
        self._runs: dict[str, str] = {}  # their verdicts
        self._column = 0

    @property
    def run(self) -> str:
        return list(self._runs)[self._column]

    def show(self, card: Scorecard) -> None:
        """The cursor keeps its scenario and its run."""
        names, here = [run.name for run in card.runs], self.current
        if self._runs and self.run in names:
            self._column = names.index(self.run)
        elif card.grid:
            cells = card.grid[0].cells
            self._column = names.index(max(cells, key=lambda name: cells[name].failed))
        self._runs = {run.name: run.verdict for run in card.runs}
        rows = {(row.conversation, row.turn): index for index, row in enumerate(card.grid)}
        self.set_blocks(card.grid, rows.get((here.conversation, here.turn)) if here else None)
        self.action_column(0)

    async def action_open(self) -> None:
        await self.run_action("screen.diff")

    def action_column(self, step: int) -> None:
        self._column = clamp(self._column + step, 0, max(len(self._runs) - 1, 0))
        if not self._runs:
            return
        question, runs = self._arrangement()
        names = (look.mark(_STATES, self._runs[run]) + " " + line(run, "", _CELL - 4) + " " for run in runs)
        headings = [look.ruled(text("Scenario "), question), *(look.ruled(name, _CELL) for name in names)]
        self.border_title = Content().join(headings).truncate(self.size.width - 4)
        where = f"{self.run}, run {self._column + 1} of {len(self._runs)}"
        self.border_subtitle = line(look.dotted([count(len(self.blocks), "scenario"), where]))
        self.redraw()

    def go(self, position: tuple[int, int]) -> None:
        super().go(position)
        self.redraw()

    def on_resize(self) -> None:
        self.action_column(0)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        question, runs = self._arrangement()
        if 0 <= (column := (event.x - 2 - question) // _CELL) < len(runs):
            self.action_column(list(self._runs).index(runs[column]) - self._column)

    def draw(self, block: Scenario, width: int) -> list[Content]:
        question, runs = self._arrangement()
        name = line(f"{block.conversation} #{block.turn}", MUTED, 24) + " " + line(block.question)
        cells = [look.spread(name, text("all fail", DOUBTFUL) if block.suspect else Content(), question - 1) + " "]
        for run in runs:
            cell = fit(_outcome(block.cells.get(run)), _CELL - 3)
            if block is self.current and run == self.run:
                cells += [Content.assemble("[", cell, "]").stylize_before("bold on $primary-muted"), Content(" ")]
            else:
                cells.append(cell.pad(1, 2))
        return [Content().join(cells)]

    def _arrangement(self) -> tuple[int, list[str]]:
        """The width of the first column, and the runs that fit beside it, the cursor's among them."""
        width = self.size.width - 2
        fitting = max((width - _LEAST_QUESTION) // _CELL, 1)
        first = max(self._column - fitting + 1, 0)
        runs = list(self._runs)[first : first + fitting]
        return min(width - _CELL * len(runs), _MOST_QUESTION), runs


def _outcome(cell: Outcomes | None) -> Content:
    if cell is None:
        return text("· not run", FAINT)
    repeats = cell.passed + cell.failed + cell.undecided
    tally = {
        "pass": f" {cell.passed}/{repeats}",
        "fail": f" {cell.failed}/{repeats}",
        "flaky": f" {cell.failed}/{repeats}✗",
    }
    return look.mark(_STATES, cell.state, worded=True) + text(tally.get(cell.state, "") if repeats > 1 else "", MUTED)
