"""pydantic-ai histories that name their conversation. Each run may have saved all the messages, or only its own."""

from collections.abc import Iterator
from typing import Any

from replay.conversation import Conversation, Message
from replay.importers.envelope import total_usage
from replay.importers.formats.history import read_conversation
from replay.importers.records import Record


def read(history: list[Any], source: str) -> Iterator[Record]:
    yield Record(read_conversation(history, source), source)


def assemble(saved: list[Record]) -> Iterator[Conversation]:
    parts: list[Conversation] = [record.value for record in saved]
    latest: dict[str, int] = {}  # by id, its place in `whole`
    whole: list[Conversation] = []
    for part in sorted(parts, key=lambda part: (part.time or "", len(part.messages))):
        if part.id in latest:
            earlier = whole[latest[part.id]]
            before, said = _dialogue(earlier), _dialogue(part)
            if said[: len(before)] == before:
                whole[latest[part.id]] = part
                continue
            if said[:1] != before[:1]:  # else it is a fork, and stands alone
                earlier.messages += said
                earlier.usage = total_usage([earlier.usage, part.usage])
                continue
        latest[part.id] = len(whole)
        whole.append(part)
    return iter(whole)


def _dialogue(conversation: Conversation) -> list[Message]:
    return conversation.messages[1:] if conversation.system_prompt else conversation.messages
