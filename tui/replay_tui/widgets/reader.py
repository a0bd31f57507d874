"""The reading side of a screen: the finding's reason, the transcript and the ledger."""

from textual.app import ComposeResult
from textual.containers import Vertical

from replay.api.triage import Case
from replay.findings import Finding
from replay_tui.look import dotted, line
from replay_tui.widgets.card import Card
from replay_tui.widgets.ledger import LedgerPane
from replay_tui.widgets.transcript import Transcript


class Reader(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.card = Card()
        self.transcript = Transcript()
        self.ledger = LedgerPane()

    def compose(self) -> ComposeResult:
        yield self.card
        yield self.transcript
        yield self.ledger

    def show(self, case: Case, finding: Finding | None, words: str) -> None:
        place, log = case.place, case.conversation
        origin = [f"run {place.run}", f"repeat {place.repeat}"] if place.run else [log.model, log.prompt_version]
        self.transcript.border_title = line(
            dotted([place.conversation, *origin, (log.time or "")[:16].replace("T", " ")])
        )
        self.card.show(case, finding)
        self.transcript.show(case, finding, words)

    def on_ledger_pane_chosen(self, event: LedgerPane.Chosen) -> None:
        self.transcript.go_to(event.message)
        self.transcript.focus()
