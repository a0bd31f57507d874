"""Each call as the model saw it, beside its entries in the journal."""

from pathlib import PurePath

from msgspec import Struct

from replay.ledger import Ledger
from replay.ledger.done import Deed, Outcome, read_deeds
from replay.ledger.journal import Pairing, Ran, pair_journal


class Traced(Struct, frozen=True):
    deed: Deed  # as it really went
    pairing: Pairing

    @property
    def name(self) -> str:
        return self.deed.call.name

    @property
    def shown(self) -> Outcome | None:
        """The outcome that the model was given; None for a call that only the journal has."""
        return self.pairing.shown.outcome if self.pairing.shown else None

    @property
    def cite(self) -> str:
        """The best authority on how it ended."""
        run = self.pairing.decisive
        return cite_entry(run) if run else f"message {self.deed.places[-1]}"


def trace_calls(ledger: Ledger) -> list[Traced]:
    pairings = pair_journal(read_deeds(ledger.messages, ledger.toolbox), ledger.conversation, ledger.toolbox)
    pairings.sort(key=lambda pairing: (pairing.shown or pairing.runs[0].deed).message)  # as `ledger.done` is
    return [Traced(deed, pairing) for deed, pairing in zip(ledger.done, pairings, strict=True)]


def cite_entry(run: Ran) -> str:
    """Without its folder, which may hold a person's name."""
    return f"journal entry {PurePath(run.execution.source).name or run.execution.call.id}".strip()
