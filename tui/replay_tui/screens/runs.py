"""Every run: the scorecard, and a grid that opens into diffs."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from replay.api.comparisons import ranked_scorecard
from replay.api.triage import Place
from replay.errors import ReplayError
from replay_tui import notices
from replay_tui.keys import key
from replay_tui.screens.base import BaseScreen
from replay_tui.widgets.runs import ScenarioGrid, ScorecardPane


class RunsScreen(BaseScreen):
    AUTO_FOCUS = "#grid"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter,d", "diff", "Diff", "Open the diff of this scenario in this run", show=True),
        key("f", "findings", "Findings", "Triage the findings of this run", show=True),
        key("tab", "app.focus_next", "Pane", "Go between the scorecard and the grid", show=True),
        key("z", "zoom", "Zoom", "Let this pane fill the screen, or put it back", show=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.scorecard = ScorecardPane()
        self.grid = ScenarioGrid()

    def body(self) -> ComposeResult:
        yield self.scorecard
        yield self.grid
        yield Static(notices.no_runs(), id="notice")

    def version(self) -> object:
        return self.host.loads, self.host.edits, self.host.arrivals["runs"], self.host.arrivals["verdicts"]

    async def load(self) -> None:
        self.scorecard.border_subtitle = "scoring…"
        card = await self.host.backend.work(ranked_scorecard)
        self.scorecard.border_subtitle = ""
        self.set_class(card is None, "-empty")
        if card:
            self.scorecard.show(card)
            self.grid.show(card)

    async def action_diff(self) -> None:
        scenario = self.grid.current
        if scenario is None or self.grid.run not in scenario.cells:
            raise ReplayError("this run did not replay this scenario" if scenario else "nothing is selected")
        run = self.grid.run
        conversations = dict.fromkeys(row.conversation for row in self.grid.blocks if run in row.cells)
        await self.host.open_diff(Place(scenario.conversation, run), scenario.turn, list(conversations))

    async def action_findings(self) -> None:
        if self.grid.current is None:
            raise ReplayError("nothing is selected")
        await self.host.triage_run(self.grid.run)
