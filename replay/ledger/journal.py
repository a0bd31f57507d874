"""Set a transcript's calls against the journal, which is the authority on what ran."""

from replay.conversation import Conversation, Exchange
from replay.ledger.actions import Toolbox
from replay.ledger.done import Deed, read_deed


def with_journal(deeds: list[Deed], conversation: Conversation, toolbox: Toolbox) -> list[Deed]:
    results = {execution.call.id: execution.result for execution in conversation.journal or []}
    return [
        read_deed(Exchange(deed.call, deed.message, deed.result), results.get(deed.call.id), toolbox) for deed in deeds
    ]
