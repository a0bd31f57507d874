"""The first screen: findings in groups, and a verdict a key."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, TypeVar, get_args

from textual.binding import BindingType

from replay.api.arrivals import same_row
from replay.api.triage import (
    Change,
    Group,
    Grouping,
    Item,
    Judgement,
    More,
    Place,
    Query,
    Row,
    Status,
    Triage,
    Worklist,
    group_of,
)
from replay.errors import ReplayError
from replay.findings import Finding
from replay.text import count, one_line
from replay_tui import notices
from replay_tui.keys import key
from replay_tui.look import dotted, line
from replay_tui.screens.dialogs import Ask, Choose
from replay_tui.screens.reading import ReadingScreen
from replay_tui.widgets.lists import FindingList

T = TypeVar("T")


class FindingsScreen(ReadingScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("c", "judge('confirmed')", "Confirm", "Confirm it and go on; on a group's row, the whole group", show=True),
        key("x", "judge('false-alarm')", "False alarm", "Mark it as a false alarm and go on", show=True),
        key("w", "explain", "Why", "Give the reason for the last verdict, or for the one under the cursor"),
        key("a", "note", "Note", "Add a note, or edit it", show=True),
        key("C", "judge('confirmed', True)", "Confirm the group", "Confirm every open finding of the group"),
        key("X", "judge('false-alarm', True)", "Dismiss the group", "Mark the group's open findings as false alarms"),
        key("U", "judge(None)", "Reopen", "Remove the verdict"),
        key("n", "step(1)", "Next finding", "Go to the next finding that is still open"),
        key("N", "step(-1)", "Previous finding", "Go to the previous one"),
        key("e", "evidence", "Evidence", "Go to each piece of evidence in turn, then back to the fault"),
        key("b", "group_by", "Group by", "Group by cause, rule, tool, model or prompt version"),
        key("v", "status", "View", "View the open findings, the confirmed, the false alarms or all"),
        key("f", "source", "Findings of", "Choose whose findings to triage: the recordings' or a run's"),
    ]

    def __init__(self) -> None:
        self.rows = FindingList(id="list")
        super().__init__(self.rows, "words of a finding or of its conversation")
        self.wanted = Query()
        self.worklist: Worklist | None = None
        self._searches = 0
        self._arrivals: object = None  # when the list was made

    def commands(self) -> list[tuple[str, str]]:
        return [
            *((f"Group by {by}", f"group_by({by!r})") for by in get_args(Grouping)),
            *((f"View {status} findings", f"status({status!r})") for status in get_args(Status)),
        ]

    async def load(self) -> None:
        query = replace(self.wanted, words=self.filter.value, keys=self.host.keys)
        search = self._searches = self._searches + 1
        self._arrivals = self._arrived()

        def find(triage: Triage) -> tuple[Worklist, Item | None]:
            worklist = triage.worklist(query, lambda: search != self._searches)
            return worklist, worklist.first()

        self.rows.border_subtitle = "searching…"
        self.worklist, first = await self.host.backend.ask(find)
        self.words = query.words
        self._show(first)
        self.show_notice(None if first else notices.no_findings(query, self.host.overview))

    async def follow(self) -> None:
        """The cursor keeps its finding, so a verdict never meets another. If it cannot, the list waits."""
        old, row = self.worklist, self.rows.current
        if old is None or self._arrivals == self._arrived():
            return
        if isinstance(row, More) or (old.open and isinstance(row, Item) and row.label and row.label.verdict):
            return

        def find(triage: Triage) -> tuple[Worklist, Row | None]:
            worklist = triage.worklist(old.query)
            unfolded = [group.values for group in old.groups if group.expanded]
            for group in worklist.groups:
                if group.values in unfolded:
                    worklist.expand(group)
            return worklist, (row and same_row(worklist, row)) or (None if old.open else worklist.first())

        worklist, kept = await self.host.backend.ask(find)
        if (self.worklist, self.rows.current) == (old, row) and (kept or not row):
            self.worklist, self._arrivals = worklist, self._arrived()
            self._show(kept)
            self.show_notice(None if kept else notices.no_findings(old.query, self.host.overview))
            if worklist.open > old.open:
                self.host.say(count(worklist.open - old.open, "new finding"))

    def on_screen_resume(self) -> None:
        self._show(None)  # another screen may have undone a verdict

    async def chosen(self) -> tuple[Place, Finding | None] | None:
        item = await self._item()
        return (item.place, item.finding) if item else None

    async def undone(self, change: Change) -> None:
        super().changed(change)
        if self.worklist and change.items and (group := change.items[0].group) in self.worklist.groups:
            await self._expand(group, True)
            self._show(change.items[0] if change.items[0] in group.items else group)
        elif change.items:
            await self.load()
            if worklist := self.worklist:
                self._show(await self.host.backend.ask(lambda _: same_row(worklist, change.items[0])))

    async def action_judge(self, verdict: Judgement | None, whole_group: bool = False) -> None:
        worklist, row = self._selection()
        item = await self._item() if not (whole_group or isinstance(row, Group)) else None

        def judge(triage: Triage) -> tuple[Change, Row | None]:
            if item:
                change = triage.verdicts.judge(item, verdict)
            else:
                change = triage.verdicts.judge_group(worklist, group_of(row), verdict)
            return change, worklist.step(item or row, 1) if verdict else None

        change, following = await self.host.save(judge)
        self._show(following or item or row)
        self.changed(change)
        if verdict == "false-alarm":
            self.host.say(f"{change.description} · w: why")
        elif verdict and not following and not worklist.open:
            self.host.say(f"{change.description}. None is left open here")

    async def action_explain(self) -> None:
        here = await self._item()
        items = await self.host.backend.ask(lambda triage: triage.verdicts.to_explain(here))

        async def save(reason: str) -> None:
            self.changed(await self.host.save(lambda triage: triage.verdicts.explain(items, reason)))
            if self.worklist and self.worklist.query.status != "open" and items[0].group not in self.worklist.groups:
                await self.load()  # it holds these verdicts as they were

        what = count(len(items), "verdict") if items[1:] else f"“{one_line(items[0].finding.quote, 40)}”"
        reasons = await self.host.backend.ask(lambda triage: triage.verdicts.usual_reasons(items[0]))
        await self.ask(Ask(f"Why? {what}", "type a reason, or choose one", suggestions=reasons), save)

    async def action_note(self) -> None:
        if (item := await self._item()) is None:
            raise ReplayError("nothing is selected")

        async def save(text: str) -> None:
            self.changed(await self.host.save(lambda triage: triage.verdicts.note(item, text)))
            self._show(item if item.group.expanded else item.group)

        await self.ask(Ask("Note", "anything worth keeping", value=item.label.note if item.label else ""), save)

    async def action_step(self, direction: int) -> None:
        worklist, row = self._selection()
        self._show(await self.host.backend.ask(lambda _: worklist.step(row, direction)) or row)

    async def action_open(self) -> None:
        _, row = self._selection()
        if isinstance(row, Group):
            await self.action_expand(not row.expanded)
        else:
            self.set_focus(self.reader.transcript)

    async def action_expand(self, expanded: bool) -> None:
        _, row = self._selection()
        await self._expand(group_of(row), expanded)
        self._show(row if expanded else group_of(row))

    def action_evidence(self) -> None:
        transcript = self.reader.transcript
        if finding := transcript.finding:
            stops = list(dict.fromkeys([finding.message, *finding.evidence]))
            transcript.go_to(_after(transcript.message, stops) if transcript.message in stops else finding.message)

    def action_group_by(self, by: Grouping | None = None) -> None:
        following: Grouping = _after(self.wanted.by, get_args(Grouping))
        self.look_for(replace(self.wanted, by=by or following))

    def action_status(self, status: Status | None = None) -> None:
        following: Status = _after(self.wanted.status, get_args(Status))
        self.look_for(replace(self.wanted, status=status or following))

    async def action_source(self) -> None:
        async def choose(run: str) -> None:
            self.look_for(replace(self.wanted, run=run))

        runs = await self.host.backend.ask(Triage.runs)
        await self.ask(Choose("Findings of", {"the recordings": "", **{f"run {n}": n for n in runs[::-1]}}), choose)

    def look_for(self, query: Query) -> None:
        self.wanted = query
        self.rows.border_title = line(_title(query))
        self.start(self.load, "load")

    def _arrived(self) -> object:
        arrivals = self.host.arrivals
        return arrivals["runs" if self.wanted.run else "logs"], arrivals["verdicts"]

    def _selection(self) -> tuple[Worklist, Row]:
        if self.worklist is None or self.rows.current is None:
            raise ReplayError("nothing is selected")
        return self.worklist, self.rows.current

    async def _item(self) -> Item | None:
        """The finding that the cursor's row stands for. On `More`, the next page is loaded."""
        worklist, row = self.worklist, self.rows.current
        if worklist is None or row is None or isinstance(row, Item):
            return row if isinstance(row, Item) else None
        item = await self.host.backend.ask(lambda _: worklist.sample(row))
        if isinstance(row, More) and worklist is self.worklist:
            self.rows.set_blocks(worklist.rows)
        return item

    async def _expand(self, group: Group, expanded: bool) -> None:
        worklist, _ = self._selection()
        await self.host.backend.ask(lambda _: worklist.expand(group, expanded))

    def _show(self, row: Row | None) -> None:
        if (worklist := self.worklist) is None:
            return
        self.rows.set_blocks(worklist.rows, worklist.rows.index(row) if row in worklist.rows else None)
        self.rows.border_title = line(_title(worklist.query))
        self.rows.border_subtitle = (
            f"{worklist.open:,} open of {worklist.size:,} in {count(len(worklist.groups), 'group')}"
        )
        self.read_chosen()


def _title(query: Query) -> str:
    what = f"{query.status.capitalize().replace('-', ' ')} findings by {query.by}"
    return dotted([what, query.run and f"run {query.run}", query.words and "filtered"])


def _after(current: T, choices: Sequence[T]) -> T:
    return choices[(choices.index(current) + 1) % len(choices)]
