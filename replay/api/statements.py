"""The values and attributes that an assistant stated, each with its type and how it holds."""

from msgspec import Struct

from replay.api.checks import CheckOptions, Paths, read
from replay.contract import Contract
from replay.conversation import Conversation
from replay.importers import Unreadable
from replay.ledger import Ledger
from replay.ledger.facts.stated_attributes import judge_attributes
from replay.ledger.facts.stated_values import judge_values
from replay.ledger.facts.statements import Stated


class Listing(Struct):
    statements: list[Stated] = []
    unreadable: list[str] = []  # where, and why


def statements_in(conversation: Conversation, contract: Contract | None = None) -> list[Stated]:
    ledger = Ledger(conversation, contract)
    judged = sorted([*judge_values(ledger), *judge_attributes(ledger)], key=lambda said: (said.message, said.span))
    return [
        Stated(conversation.id, said.message, said.span, text[slice(*said.span)], said.type, said.fault, said.reason)
        for said in judged
        for text in [conversation.messages[said.message].text]
    ]


def list_statements(paths: Paths, options: CheckOptions | None = None) -> Listing:
    contract = (options or CheckOptions()).loaded_contract()
    listing = Listing()
    for record in read(paths, options):
        if isinstance(record, Unreadable):
            listing.unreadable.append(f"{record.source}: {record.reason}")
        else:
            listing.statements += statements_in(record, contract)
    return listing
