"""A conversation's ledger as one list of entries."""

from typing import Literal

from msgspec import Struct

from replay.contract import Contract
from replay.conversation import Conversation
from replay.ledger import Ledger


class Entry(Struct, frozen=True):
    message: int
    book: Literal["said", "done", "consent"]
    state: str
    subject: str
    text: str


def ledger_view(conversation: Conversation, contract: Contract) -> list[Entry]:
    ledger = Ledger(conversation, contract)
    entries = [
        Entry(said.message, "said", said.act.kind, "", ledger.messages[said.message].text[slice(*said.act.span)])
        for said in ledger.said
    ]
    for deed in ledger.done:
        entries.append(Entry(deed.message, "done", deed.outcome, deed.call.name, deed.detail))
        if deed.action.changes:
            consent = ledger.consent.of(deed)
            at = deed.message if consent.message is None else consent.message
            entries.append(Entry(at, "consent", consent.state, deed.call.name, ledger.messages[at].text))
    return entries
