"""Join a conversation of spans, requests or rows to the parts of it that were stored earlier."""

from collections.abc import Callable, Container

from msgspec.structs import replace

from replay.checking import Checked
from replay.conversation import Conversation, prefix_digests
from replay.importers import gaps
from replay.importers.splicing import lacks_calls_of, opens_alike, spliced
from replay.store.conversations import load_conversation, save_conversation
from replay.store.database import Store
from replay.store.revisions import Revision

Check = Callable[[Conversation], Checked]


def with_stored_parts(
    store: Store, part: Conversation, check: Check, beside: Container[str], *, growing: bool
) -> tuple[Conversation, list[Revision]]:
    """The conversation as it now stands, and the stored parts that it takes in. Those left apart are marked so.

    One that is `growing` will be assembled again without them, so it takes in only parts that add no message.
    """
    whole, joined, apart = part, [], []
    namesakes = _namesakes(store, part)
    is_known = bool(namesakes) and prefix_digests(part.messages)[-1] in {revision.digest for revision in namesakes}
    for revision in namesakes:
        if revision.key in beside:
            continue
        stored = load_conversation(store, revision.key)
        both = None if is_known else spliced(stored, whole)
        if both and (not growing or len(both.messages) == len(whole.messages)):
            whole = both if both is part else replace(both, id=part.id, assembled_from=part.assembled_from)
            joined.append(revision)
        elif revision.id == part.id and not opens_alike(stored, part):
            apart.append((revision.key, stored))
    for key, stored in apart:
        if lacks_calls_of(whole, stored):
            whole = _set_apart(whole)
        if lacks_calls_of(stored, whole) and gaps.APART not in stored.gaps:
            save_conversation(store, stored := _set_apart(stored), check(stored), replaces=key)
    return whole, joined


def _namesakes(store: Store, part: Conversation) -> list[Revision]:
    """The latest first: under the id of a trace that had not yet got the conversation's name, or under that name."""
    names = dict.fromkeys(reversed(part.assembled_from))
    query = "SELECT ?1, key, digest FROM conversations WHERE lineage = ?1 OR key = ?1 ORDER BY time DESC"
    return [Revision(*row) for name in names for row in store.db.execute(query, [name])]


def _set_apart(conversation: Conversation) -> Conversation:
    return replace(conversation, gaps=tuple(dict.fromkeys((*conversation.gaps, gaps.APART))))
