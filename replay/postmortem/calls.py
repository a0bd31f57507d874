"""Each call as the model saw it, beside its entry in the journal."""

from msgspec import Struct

from replay.conversation import Exchange, Execution
from replay.ledger import Ledger
from replay.ledger.done import Deed, Outcome, read_deed, read_deeds


class Entry(Struct, frozen=True):
    number: int  # among the conversation's entries, from 1
    execution: Execution
    outcome: Outcome

    @property
    def cite(self) -> str:
        call = self.execution.call.id
        return f"journal entry {self.number}" + (f" ({call})" if call else "")


class Traced(Struct, frozen=True):
    deed: Deed  # by the transcript alone
    entry: Entry | None

    @property
    def shown(self) -> Outcome:
        """The outcome that the model was given."""
        return self.deed.outcome

    @property
    def real(self) -> Outcome:
        return self.entry.outcome if self.entry else self.shown


def trace_calls(ledger: Ledger) -> tuple[list[Traced], list[Entry]]:
    """The transcript's calls, and the journal's entries that belong to none of them."""
    strays = [
        Entry(number, execution, read_deed(Exchange(execution.call, 0), execution.result, ledger.toolbox).outcome)
        for number, execution in enumerate(ledger.conversation.journal or [], 1)
    ]
    traced = []
    for deed in read_deeds(ledger.messages, ledger.toolbox):
        entry = next((entry for entry in strays if _same_call(entry.execution, deed)), None)
        traced.append(Traced(deed, entry))
        if entry:
            strays.remove(entry)
    return traced, strays


def _same_call(execution: Execution, deed: Deed) -> bool:
    call = execution.call
    if call.id and deed.call.id:
        return call.id == deed.call.id
    return call.name == deed.call.name and call.parsed_arguments() == deed.arguments
