"""Store a conversation of spans, requests or rows together with the parts of it that an earlier ingest stored."""

from collections.abc import Container

from msgspec.structs import replace

from replay.checking import Checked, Checker
from replay.conversation import Conversation, prefix_digests
from replay.importers import gaps
from replay.importers.splicing import lacks_calls_of, opens_alike, spliced
from replay.store.conversations import Change, load_conversation, save_conversation
from replay.store.database import Store
from replay.store.revisions import Revision, save_revision


def save_part(
    store: Store, part: Conversation, checked: Checked, checker: Checker, just_stored: Container[str]
) -> tuple[str, Change, Checked]:
    """Also returns the results for the conversation as it now stands. What is `just_stored` was read with `part`."""
    whole, joined, apart = part, [], []
    namesakes = _namesakes(store, part)
    is_known = bool(namesakes) and prefix_digests(part.messages)[-1] in {revision.digest for revision in namesakes}
    for revision in namesakes:
        if revision.key in just_stored:
            continue
        stored = load_conversation(store, revision.key)
        if not is_known and (both := spliced(stored, whole)):
            whole = both if both is part else replace(both, id=part.id, assembled_from=part.assembled_from)
            joined.append(revision)
        elif revision.id == part.id and not opens_alike(stored, part):
            apart.append((revision.key, stored))
    for key, stored in apart:
        if lacks_calls_of(whole, stored):
            whole = _set_apart(whole)
        if lacks_calls_of(stored, whole) and gaps.APART not in stored.gaps:
            save_conversation(store, stored := _set_apart(stored), checker.check(stored), replaces=key)
    checked = checked if whole is part else checker.check(whole)
    saved, change = save_revision(store, whole, checked, joined)
    return saved.key, change, checked


def _namesakes(store: Store, part: Conversation) -> list[Revision]:
    """The latest first: under the id of a trace that had not yet got the conversation's name, or under that name."""
    names = dict.fromkeys(reversed(part.assembled_from))
    query = "SELECT ?1, key, digest FROM conversations WHERE lineage = ?1 OR key = ?1 ORDER BY time DESC"
    return [Revision(*row) for name in names for row in store.db.execute(query, [name])]


def _set_apart(conversation: Conversation) -> Conversation:
    return replace(conversation, gaps=tuple(dict.fromkeys((*conversation.gaps, gaps.APART))))
