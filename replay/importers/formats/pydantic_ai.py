"""pydantic-ai histories that name their conversation. Each run may have saved all the messages, or only its own."""

from collections.abc import Iterable, Iterator
from typing import Any

from replay.conversation import Conversation, Message
from replay.importers.envelope import total_usage
from replay.importers.formats.history import read_conversation
from replay.importers.piles import Pile
from replay.importers.records import Record
from replay.importers.times import seconds


def read(history: list[Any], source: str) -> Iterator[Record]:
    yield Record(read_conversation(history, source), source)


def assemble(saved: Iterable[Record]) -> Iterator[Conversation]:
    parts: Pile[Conversation] = Pile()
    for part in (record.value for record in saved):
        parts.append(part, part.id, (seconds(part.time), len(part.messages)))
    for whole, *later in parts.groups():
        for part in later:
            before, said = _dialogue(whole), _dialogue(part)
            if said[: len(before)] == before:
                whole = part
            elif said[:1] != before[:1]:
                whole.messages += said
                whole.usage = total_usage([whole.usage, part.usage])
            else:  # a fork stands alone
                yield whole
                whole = part
        yield whole


def _dialogue(conversation: Conversation) -> list[Message]:
    return conversation.messages[1:] if conversation.system_prompt else conversation.messages
