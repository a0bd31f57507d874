"""One conversation in a run, against the recording or another run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import click
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from replay.api.comparisons import Comparison, TurnPair, compare, worst_status
from replay.api.triage import Place
from replay.errors import ReplayError
from replay.reports.diff_text import turn_lines
from replay.text import count
from replay_tui import look
from replay_tui.keys import key
from replay_tui.look import BAD, GOOD, line, text
from replay_tui.screens.acting import ActingScreen, Target
from replay_tui.screens.dialogs import Choose
from replay_tui.widgets.diff import DiffView


class DiffScreen(ActingScreen):
    """`conversations` are those that `n` and `N` go on to."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "app.pop_screen", "Back", "Close the diff", show=True),
        key("n", "step(1)", "Next", "Go to the next change, here or in the next conversation", show=True),
        key("N", "step(-1)", "Previous change", "Go to the previous change"),
        key("right_square_bracket", "repeat(1)", "Repeat", "Show the next repeat", show=True),
        key("left_square_bracket", "repeat(-1)", "Previous repeat", "Show the previous repeat"),
        key("b", "baseline", "Baseline", "Compare with the recording, or with another run", show=True),
        key("f", "candidate", "Candidate", "Show another run of this conversation", show=True),
        key("v", "layout", "Layout", "Stack the two sides, or set them side by side"),
    ]

    def __init__(self, place: Place, turn: int | None, conversations: Sequence[str] = ()) -> None:
        """It opens on the worst repeat of `turn`, or with none, on the worst turn."""
        super().__init__()
        self.view = DiffView()
        self.comparison: Comparison | None = None
        self.repeat = 0
        self._place = place
        self._turn = turn
        self._conversations = conversations

    def body(self) -> ComposeResult:
        yield self.view

    def version(self) -> object:
        return self.host.loads, self.host.arrivals["runs"]

    async def load(self) -> None:
        """Read again, it keeps its repeat and turn; and its very line, if this conversation is as it was."""
        if (old := self.comparison) is None:
            await self._compare(self._place, "", self._turn)
            return
        new = await self.host.backend.ask(lambda triage: compare(triage, old.conversation, old.run, old.baseline))
        if self.comparison is old and new != old:
            self.comparison = new
            self._show(new, self.repeat, self._current_turn() or 0)

    async def target(self) -> Target:
        if (pair := self.view.pair) is None:
            raise ReplayError("nothing is selected")
        finding = next(iter(pair.diff.new_findings or pair.findings_after), None)
        return Target(pair.place, pair.diff.turn, finding, click.unstyle("\n".join(turn_lines(pair.diff))))

    async def fault(self) -> Target:
        """Of a turn that the run has fixed, it is the recording's."""
        target, pair = await self.target(), self.view.pair
        if (
            target.finding is None
            and pair
            and pair.findings_before
            and self.comparison
            and not self.comparison.baseline
        ):
            return replace(target, place=Place(target.place.conversation), finding=pair.findings_before[0])
        return target

    async def action_step(self, direction: int) -> None:
        if self.view.step(direction) or not self.comparison:
            return
        here = self.comparison.conversation
        following = self._conversations.index(here) + direction if here in self._conversations else -1
        if 0 <= following < len(self._conversations):
            await self._compare(Place(self._conversations[following], self._place.run), self.comparison.baseline, None)
        else:
            self.host.say("No further change")

    def action_repeat(self, step: int) -> None:
        if self.comparison and len(self.comparison.repeats) == 1:
            self.host.say("This run has one repeat")
        elif self.comparison and self.view.pair:
            self._show(self.comparison, self.repeat + step, self.view.pair.diff.turn)

    def action_layout(self) -> None:
        self.view.stacked = not self.view.is_stacked
        self.view.redraw()

    async def action_baseline(self) -> None:
        async def choose(baseline: str) -> None:
            await self._compare(self._place, baseline, self._current_turn())

        await self.ask(Choose("Compare with", {"the recording": "", **await self._other_runs()}), choose)

    async def action_candidate(self) -> None:
        async def choose(run: str) -> None:
            baseline = self.comparison.baseline if self.comparison and self.comparison.baseline != run else ""
            await self._compare(Place(self._place.conversation, run), baseline, self._current_turn())

        if not (runs := await self._other_runs()):
            raise ReplayError("no other run has this conversation")
        await self.ask(Choose("Show", runs), choose)

    def _current_turn(self) -> int | None:
        return self.view.pair.diff.turn if self.view.pair else None

    async def _other_runs(self) -> dict[str, str]:
        runs = await self.host.backend.ask(lambda triage: triage.runs(self._place.conversation))
        return {f"run {name}": name for name in reversed(runs) if name != self._place.run}

    async def _compare(self, place: Place, baseline: str, turn: int | None) -> None:
        comparison = await self.host.backend.ask(
            lambda triage: compare(triage, place.conversation, place.run, baseline)
        )
        self._place, self.comparison = place, comparison
        self._show(comparison, *comparison.worst(turn))

    def _show(self, comparison: Comparison, repeat: int, turn: int) -> None:
        self.repeat = repeat % len(comparison.repeats)
        self.view.names = comparison.baseline or "recording", comparison.run
        self.view.show(comparison.repeats[self.repeat], turn)
        self.view.border_title = Content.assemble(
            line(comparison.conversation),
            " · ",
            line(f"- {self.view.names[0]}", BAD),
            " ",
            line(f"+ {comparison.run}", GOOD),
        )
        repeats = [_repeat(number, pairs, number == self.repeat) for number, pairs in enumerate(comparison.repeats)]
        unpaired = f"{count(comparison.unpaired, 'answer')} with no baseline · " if comparison.unpaired else ""
        self.view.border_subtitle = Content.assemble(unpaired, "repeat ", Content(" ").join(repeats))


def _repeat(number: int, pairs: list[TurnPair], shown: bool) -> Content:
    entry = text(str(number)) + look.mark(look.STATUSES, worst_status(pairs))
    return Content.assemble("[", entry, "]").stylize("bold") if shown else entry
