"""What a name that the user typed stands for in the store."""

from contextlib import suppress

from replay.errors import ReplayError
from replay.findings import Finding
from replay.store import Store
from replay.store.findings import load_finding
from replay.store.runs import run_names
from replay.triage.cases import Case, recorded_case
from replay.triage.replayed import Replayed


def resolve(store: Store, target: str, run: str | None = None) -> tuple[Case, Finding | None]:
    """`target` is a conversation's key or a finding's id. In a `run`, a conversation stands for its worst finding.

    With no `run`, an id is looked for in the recordings, and then in the runs from the latest back.
    """
    if run:
        replayed = Replayed(store, run)
        if found := replayed.find(target) or replayed.worst(conversation=target):
            return found
        raise ReplayError(f"run {run} has no finding {target!r}, and none in a conversation of that name")
    with suppress(ReplayError):
        return recorded_case(store, target), None
    with suppress(ReplayError):
        finding = load_finding(store, target)
        return recorded_case(store, finding.conversation), finding
    for name in reversed(run_names(store)):
        if found := Replayed(store, name).find(target):
            return found
    raise ReplayError(f"no conversation or finding {target!r} in {store.path}; see `replay list`")
