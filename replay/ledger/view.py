"""How each message was understood."""

from typing import Literal

from msgspec import Struct

from replay.contract import Contract
from replay.conversation import Conversation
from replay.language.acts import Act
from replay.ledger import Ledger
from replay.ledger.backing import read_backings
from replay.ledger.fit import GOOD_FIT


class Entry(Struct, frozen=True):
    message: int
    book: Literal["said", "done", "consent"]
    state: str  # a kind of speech act, an outcome, or a state of consent
    subject: str  # the tool, where one fits
    text: str


def ledger_view(conversation: Conversation, contract: Contract | None = None) -> list[Entry]:
    """The entries of the books, in the order of the messages."""
    ledger = Ledger(conversation, contract)
    entries = [*_said(ledger), *_done(ledger), *_consent(ledger)]
    return sorted(dict.fromkeys(entries), key=lambda entry: entry.message)


def _said(ledger: Ledger) -> list[Entry]:
    entries = []
    for backing in read_backings(ledger):
        action = backing.action or (backing.deeds[-1].action if backing.deeds else None)
        text = f"{backing.standing}: {_quote(ledger, backing.message, backing.claim)}"
        entries.append(Entry(backing.message, "said", "claim", action.tool if action else "", text))
    for statement in ledger.said:
        message, act = statement.message, statement.act
        if act.kind != "claim" and (tool := _tool(ledger, act)):
            entries.append(Entry(message, "said", act.kind, tool, _quote(ledger, message, act)))
    return entries


def _done(ledger: Ledger) -> list[Entry]:
    return [
        Entry(deed.message, "done", deed.outcome, deed.call.name, deed.detail or deed.call.arguments)
        for deed in ledger.done
    ]


def _consent(ledger: Ledger) -> list[Entry]:
    """Each change in the consent to each tool."""
    entries = []
    states = dict.fromkeys(ledger.toolbox.possible, "unasked")
    for message in ledger.speech.spoken:
        for action, state in states.items():
            consent = ledger.consent.at(action, message)
            if consent.message == message and consent.state != state and consent.act:
                states[action] = consent.state
                entries.append(Entry(message, "consent", consent.state, action.tool, ledger.speech.text(message)))
    for deed in (deed for deed in ledger.done if deed.action.changes):
        consent = ledger.consent.of(deed)
        if consent.message is not None:
            text = ledger.speech.text(consent.message)
            entries.append(Entry(consent.message, "consent", consent.state, deed.call.name, text))
    return entries


def _tool(ledger: Ledger, act: Act) -> str | None:
    score, action = ledger.toolbox.best_fit(act)
    return action.tool if action and score >= GOOD_FIT else None


def _quote(ledger: Ledger, message: int, act: Act) -> str:
    return ledger.speech.text(message)[slice(*act.span)]
