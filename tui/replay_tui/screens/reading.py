"""A filtered list beside the conversation that its cursor is on."""

from threading import Lock
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Input, Static
from textual.worker import get_current_worker

from replay.api.ledgers import Entry
from replay.api.triage import Case, Change, Place, finding_text, ledger_of, message_text
from replay.errors import ReplayError
from replay.findings import Finding
from replay.rules import rule_names
from replay_tui.backend import in_thread
from replay_tui.keys import key, typed_keys_taken
from replay_tui.screens.acting import ActingScreen, Target
from replay_tui.screens.dialogs import Choose
from replay_tui.widgets.pager import Pager
from replay_tui.widgets.reader import Reader

_STALE_LEDGER_SECONDS = 0.05  # how long the last one stays while the next is worked out, so that it does not flicker
_ROOM_FOR_LEDGER = 38  # lines


class FilterBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [key("enter,down", "screen.accept_filter", "Done", "Go to the list")]


class ReadingScreen(ActingScreen):
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]  # noqa: RUF012
    AUTO_FOCUS = "#list"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("slash", "filter", "Filter", "Filter as you type: words of a finding or of its conversation", show=True),
        key("u", "undo", "Undo", "Take back the last verdict, note or missed fault", show=True),
        key("t", "ledger", "Ledger", "Show or hide the ledger: said, done and consent", show=True),
        key("d", "diff", "Diff", "Compare the conversation with a run", show=True),
        key("m", "miss", "Missed fault", "Mark the message under the transcript's cursor as a missed fault"),
        key("escape", "back", "Back", "Go back to the list, or clear the filter"),
    ]

    def __init__(self, rows: Pager[Any], placeholder: str) -> None:
        super().__init__()
        self._rows = rows
        self.filter = FilterBox(placeholder=placeholder, compact=True, select_on_focus=False)
        self.filter.display = self.filter.cursor_blink = False
        self.words = ""  # of the filter, when the list was made
        self.reader = Reader()
        self._ledger: tuple[object, list[Entry]] | None = None  # the last one, and what it is of
        self._accounting = Lock()  # a key that is held down works out one ledger at a time
        self._ledger_is_due: Timer | None = None
        self._notice = Static(id="notice")

    async def chosen(self) -> tuple[Place, Finding | None] | None:
        """What the list's cursor is on."""
        raise NotImplementedError

    def body(self) -> ComposeResult:
        with Container(id="panes"):
            yield Vertical(self.filter, self._rows, id="side")
            yield self.reader
            yield self._notice

    def on_mount(self) -> None:
        self.set_class(self.app.size.height >= _ROOM_FOR_LEDGER, "-ledger")

    def show_notice(self, notice: Content | None) -> None:
        """In place of the reader, where there is nothing to read."""
        if notice:
            self._notice.update(notice)
        if self.has_class("-empty") != bool(notice):
            self.toggle_class("-empty")

    def read_chosen(self) -> None:
        self.start(self._read, "read")

    async def case(self) -> tuple[Case, Finding | None]:
        if (chosen := await self.chosen()) is None:
            raise ReplayError("nothing is selected")
        return await self.host.backend.ask(lambda triage: triage.case(chosen[0])), chosen[1]

    async def target(self) -> Target:
        case, finding = await self.case()
        transcript = self.reader.transcript
        if finding and self.focused is not transcript:
            return Target(case.place, case.turn_at(finding.message), finding, finding_text(case.place, finding))
        copied = "".join(map(message_text, case.conversation.messages[transcript.message :][:1]))
        return Target(case.place, case.turn_at(transcript.message), finding, copied)

    def changed(self, change: Change) -> None:
        self.host.edits += 1
        self.host.say(change.description)
        self.read_chosen()

    async def undone(self, change: Change) -> None:
        self.changed(change)

    def on_pager_moved(self, event: Pager.Moved) -> None:
        if event.pager is self._rows:
            self.read_chosen()

    def on_input_changed(self) -> None:
        if self.focused is self.filter:
            self.start(self.load, "load")

    async def action_accept_filter(self) -> None:
        """The next key must meet the filtered list."""
        await typed_keys_taken(self.filter)
        self._leave_filter()
        if self.words != self.filter.value:
            self.workers.cancel_group(self, "load")
            await self.load()

    def action_filter(self) -> None:
        self.minimize()
        self.filter.display = True
        self.set_focus(self.filter)

    async def action_back(self) -> None:
        self.minimize()
        await typed_keys_taken(self.filter)
        if self.focused in (self._rows, self.filter) and self.filter.value:
            self.filter.value = ""
            self.start(self.load, "load")
        self._leave_filter()

    async def action_undo(self) -> None:
        await self.undone(await self.host.save(lambda triage: triage.verdicts.undo()))

    def action_ledger(self) -> None:
        self.toggle_class("-ledger")
        self.start(self._read_ledger, "ledger")

    async def action_miss(self) -> None:
        case, _ = await self.case()
        index = self.reader.transcript.message

        rules = {name: name for name in rule_names(self.host.options.checker().contract)}

        async def mark(rule: str) -> None:
            self.changed(await self.host.save(lambda triage: triage.verdicts.toggle_miss(case, index, rule)))

        await self.ask(Choose(f"Which fault was missed in message {index}?", rules), mark)

    async def action_diff(self) -> None:
        target = await self.target()
        await self.host.open_diff(target.place, target.turn)

    def _leave_filter(self) -> None:
        self.set_focus(self._rows)
        self.filter.display = bool(self.filter.value)

    async def _read(self) -> None:
        if await self.chosen():
            self.reader.show(*await self.case(), self.words)
            self.start(self._read_ledger, "ledger")

    async def _read_ledger(self) -> None:
        case, finding = self.reader.transcript.case, self.reader.transcript.finding
        if case is None or not self.has_class("-ledger"):
            return
        subject = case.place, self.host.loads, self.host.arrivals.total()
        worker = get_current_worker()

        def account() -> list[Entry]:
            with self._accounting:
                return [] if worker.is_cancelled else ledger_of(case, self.host.options)

        if self._ledger is None or self._ledger[0] != subject:
            if not self._ledger_is_due:
                self._ledger_is_due = self.set_timer(_STALE_LEDGER_SECONDS, self.reader.ledger.show_waiting)
            self._ledger = subject, await in_thread(account)
        if self._ledger_is_due:
            self._ledger_is_due.stop()
            self._ledger_is_due = None
        self.reader.ledger.show(self._ledger[1], finding)
