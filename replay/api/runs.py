"""Replay conversations against a candidate, and compare the results."""

import asyncio
from collections.abc import Callable, Iterator
from itertools import count

from msgspec.structs import replace

from replay.api.checks import CheckOptions, Paths
from replay.api.storing import ingest
from replay.compare.runs import RunReport
from replay.compare.turns import RunDiff
from replay.conversation import Conversation
from replay.engine.agent import Agent
from replay.engine.candidate import Candidate
from replay.engine.model import Model
from replay.engine.replayer import Replayer, RunSettings
from replay.engine.results import ReplayedTurn, Run
from replay.errors import ReplayError
from replay.store import Store
from replay.store.conversations import list_conversations, load_conversation
from replay.store.replies import StoredReplies
from replay.store.runs import load_run, load_turns, run_names, save_turn, start_run

__all__ = ["Agent", "Model", "RunSettings", "diff", "load_report", "run", "run_names"]


def run(
    store: Store,
    candidate: Candidate,
    paths: Paths = (),
    *,
    name: str | None = None,
    settings: RunSettings | None = None,
    options: CheckOptions | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> RunReport:
    """Replay the logs at `paths`, which are ingested first, or else every stored conversation."""
    settings = settings or RunSettings()
    options = options or CheckOptions()
    if paths := list(paths):
        ingested = ingest(store, paths, options)
        keys, unreadable = list(dict.fromkeys(ingested.keys)), ingested.report.summary.unreadable
    else:
        keys, unreadable = [listed.key for listed in reversed(list_conversations(store))], 0

    def conversations() -> Iterator[Conversation]:
        return (replace(load_conversation(store, key), id=key) for key in keys)

    planned = settings.repeats * sum(len(conversation.turns()) for conversation in conversations())
    if not planned:
        raise ReplayError("no turns to replay; `replay check PATH` says what the logs hold")
    name = name or _free_name(store, candidate.name)
    started = Run(name, candidate.name, planned, settings.prompt, settings.repeats, unreadable)
    finished = count(1)

    def keep(turn: ReplayedTurn) -> None:
        done = next(finished)
        if done == 1:  # a run that cannot start leaves an earlier one of its name alone
            start_run(store, started)
        save_turn(store, started.name, turn)
        progress(done, planned)

    asyncio.run(Replayer(candidate, options.checker(), settings, StoredReplies(store)).replay(conversations(), keep))
    return load_report(store, name)


def load_report(store: Store, name: str) -> RunReport:
    return RunReport(load_run(store, name), load_turns(store, name))


def diff(store: Store, first: str, second: str | None = None) -> RunDiff:
    """One run against the recording, or `second` against `first`."""
    report = load_report(store, first)
    return report.against_recording() if second is None else load_report(store, second).against(report)


def _free_name(store: Store, candidate: str) -> str:
    base = candidate.rpartition("/")[2]
    taken = set(run_names(store))
    return next(name for number in count(1) if (name := base if number == 1 else f"{base}-{number}") not in taken)
