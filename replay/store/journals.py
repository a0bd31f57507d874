"""Keep a conversation's journal entries when it comes again without them."""

from collections.abc import Hashable

from msgspec.structs import replace

from replay.conversation import Conversation, Execution, prefix_digests
from replay.importers import gaps
from replay.store.conversations import load_conversation
from replay.store.database import Store


def with_stored_journal(store: Store, conversation: Conversation, *, adding: bool = False) -> Conversation:
    """Itself, unless the store has entries for its messages and it has no journal, or its own is `adding` to them."""
    stored = _journalled_copy(store, conversation) if conversation.journal is None or adding else None
    if stored is None or stored.journal is None:
        return conversation
    renewed = set(map(_identity, conversation.journal or ()))
    lost = [entry for entry in stored.journal if _identity(entry) not in renewed]
    if conversation.journal is not None and not lost:
        return conversation
    doubts = [gap for gap in (conversation if renewed else stored).gaps if gap in gaps.OF_JOURNAL]
    if conversation.journal is None and len(conversation.messages) > len(stored.messages):
        doubts.append(gaps.UNCOVERED)
    others = [gap for gap in conversation.gaps if gap not in gaps.OF_JOURNAL]
    return replace(
        conversation,
        journal=lost + (conversation.journal or []),
        text_only=stored.text_only and not any(message.calls for message in conversation.messages),
        gaps=tuple(dict.fromkeys(others + doubts)),
    )


def _journalled_copy(store: Store, conversation: Conversation) -> Conversation | None:
    """The stored conversation with a journal that this one repeats or continues."""
    query = "SELECT key, digest, length FROM conversations WHERE (lineage = ?1 OR key = ?1) AND length <= ?2"
    for key, digest, length in store.db.conn.execute(query, [conversation.id, len(conversation.messages)]).fetchall():
        stored = load_conversation(store, key)
        if stored.journal is not None and digest == prefix_digests(conversation.messages)[length]:
            return stored
    return None


def _identity(entry: Execution) -> Hashable:
    return entry.call.id, entry.call.signature()
