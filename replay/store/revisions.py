"""Store conversations that are assembled again and again, each in the place of its last assembly."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from replay.checking import Checked
from replay.conversation import Conversation, prefix_digests
from replay.store.conversations import Change, is_named_by, lineage_of, save_conversation
from replay.store.database import Store
from replay.store.deleting import delete_conversation
from replay.store.labels import Place, reattach_labels


class Revision(NamedTuple):
    id: str
    key: str
    digest: str


def save_revision(
    store: Store, conversation: Conversation, checked: Checked, earlier: Sequence[Revision]
) -> tuple[Revision, Change]:
    """`earlier` are the assemblies that it supersedes. One with its id keeps its row; others pass on their labels."""
    standing = [revision for revision in earlier if _stands(store, revision)]
    same = next((revision.key for revision in standing if _is_same(revision, conversation)), None)
    key, change = save_conversation(store, conversation, checked, replaces=same)
    for revision in standing:
        if revision.key != key:
            store.db.execute("UPDATE OR IGNORE labels SET conversation = ? WHERE conversation = ?", [key, revision.key])
            delete_conversation(store, revision.key)
            reattach_labels(store, Place(key), checked.findings)
    return Revision(conversation.id, key, prefix_digests(conversation.messages)[-1]), change


def superseded(conversation: Conversation, earlier: Iterable[Revision], current: set[str]) -> list[Revision]:
    """Its own last assembly, and those under ids that are no longer `current`, as when a trace has got its name."""
    return [revision for revision in earlier if revision.id == conversation.id or revision.id not in current]


def revisions_at_source(store: Store, conversation: Conversation) -> list[Revision]:
    """What an earlier process made of the same records, when there were no more of them than now."""
    rows = store.db.execute(  # the plus keeps SQLite off the index of times, where thousands may share one
        "SELECT key, digest FROM conversations WHERE lineage = ? AND source = ? AND +time IS ? AND length <= ?"
        " ORDER BY length DESC LIMIT 1",
        [lineage_of(conversation), conversation.source, conversation.time, len(conversation.messages)],
    )
    return [Revision(conversation.id, *row) for row in rows]


def _is_same(revision: Revision, conversation: Conversation) -> bool:
    return revision.id == conversation.id or is_named_by(revision.id, revision.digest)


def _stands(store: Store, revision: Revision) -> bool:
    """It has not been pruned, nor continued from another source."""
    query = "SELECT 1 FROM conversations WHERE key = ? AND digest = ?"
    return store.db.conn.execute(query, [revision.key, revision.digest]).fetchone() is not None
