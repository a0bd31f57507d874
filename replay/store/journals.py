"""Keep a conversation's journal entries when it comes again without them."""

from msgspec.structs import replace

from replay.conversation import Conversation, Execution, prefix_digests
from replay.importers import gaps
from replay.importers.splicing import entries_beyond
from replay.store.conversations import load_conversation
from replay.store.database import Store


def with_stored_journal(store: Store, conversation: Conversation) -> Conversation:
    """Itself, unless it has no journal and the store has one for its messages."""
    stored = _journalled_copy(store, conversation) if conversation.journal is None else None
    if stored is None:
        return conversation
    added = conversation.messages[len(stored.messages) :]
    lacks_entries = bool(added) and (stored.text_only or any(message.calls for message in added))
    return _with_journal(conversation, stored, stored.journal or [], _doubts(stored) + [gaps.UNCOVERED] * lacks_entries)


def with_rotated_entries(store: Store, conversation: Conversation, *, followed: bool) -> Conversation:
    """With the stored entries that a journal which may have been rotated no longer has.

    Unless they were `followed` from this journal, it may be a corrected one, and only older entries than its own stay.
    """
    own = conversation.journal
    if own is None or (stored := _journalled_copy(store, conversation)) is None:
        return with_stored_journal(store, conversation)
    renewed = {entry.call.id for entry in own} - {""}
    lost = [entry for entry in entries_beyond(own, stored.journal or []) if entry.call.id not in renewed]
    if own and not followed:
        lost = [entry for entry in lost if all("" < _time(entry) < _time(other) for other in own)]
    doubts = _doubts(conversation)
    if not own and len(stored.messages) == len(conversation.messages):  # what an earlier journal settled stays settled
        doubts = [gap for gap in doubts if gap in stored.gaps]
    unchanged = not lost and doubts == _doubts(conversation)
    return conversation if unchanged else _with_journal(conversation, stored, lost + own, doubts)


def _with_journal(
    conversation: Conversation, stored: Conversation, entries: list[Execution], doubts: list[str]
) -> Conversation:
    others = [gap for gap in conversation.gaps if gap not in gaps.OF_JOURNAL]
    text_only = stored.text_only and not any(message.calls for message in conversation.messages)
    return replace(conversation, journal=entries, text_only=text_only, gaps=tuple(dict.fromkeys(others + doubts)))


def _journalled_copy(store: Store, conversation: Conversation) -> Conversation | None:
    """The stored conversation with a journal that this one repeats or continues."""
    rows = store.db.conn.execute(
        "SELECT key, digest, length FROM conversations WHERE (lineage IN (?1, ?2) OR key = ?1) AND length <= ?3",
        [conversation.id, conversation.source, len(conversation.messages)],
    ).fetchall()
    digests = prefix_digests(conversation.messages) if rows else []
    copies = (load_conversation(store, key) for key, digest, length in rows if digest == digests[length])
    return next((copy for copy in copies if copy.journal is not None), None)


def _doubts(conversation: Conversation) -> list[str]:
    return [gap for gap in conversation.gaps if gap in gaps.OF_JOURNAL]


def _time(entry: Execution) -> str:
    return entry.result.time or ""
