"""What a name that the user typed stands for in the store."""

from replay.conversation import Conversation
from replay.errors import ReplayError
from replay.findings import Finding
from replay.store import Store
from replay.store.conversations import load_conversation
from replay.store.findings import load_finding


def resolve(store: Store, target: str) -> tuple[Conversation, Finding | None]:
    """`target` is a conversation's key or a finding's id."""
    try:
        return load_conversation(store, target), None
    except ReplayError:
        try:
            finding = load_finding(store, target)
        except ReplayError:
            raise ReplayError(f"no conversation or finding {target!r} in {store.path}; see `replay list`") from None
        return load_conversation(store, finding.conversation), finding
