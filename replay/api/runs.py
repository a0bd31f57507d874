"""Replay conversations against a candidate, and compare the results."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable
from itertools import count, groupby

from msgspec.structs import replace

from replay.api.checks import CheckOptions, Paths
from replay.api.run_saving import RunSaver
from replay.api.selection import Filters, Selection, select
from replay.checking import Checker
from replay.compare.runs import RunReport
from replay.compare.turns import RunDiff
from replay.conversation import Conversation
from replay.engine.agent import Agent
from replay.engine.cache import CachePolicy
from replay.engine.candidate import Candidate
from replay.engine.credentials import without_secrets
from replay.engine.estimate import Estimate, estimate
from replay.engine.http_agent import HttpAgent
from replay.engine.injection import PROVOKED_RULES
from replay.engine.judging import Referee
from replay.engine.model import Model, load_meanwhile
from replay.engine.panel import panel_for
from replay.engine.replayer import Replayer
from replay.engine.results import Provocation, ReplayedTurn, Run
from replay.engine.settings import RunSettings
from replay.engine.usage import Budget
from replay.errors import ReplayError
from replay.ledger import Ledger
from replay.store import Store
from replay.store.diffs import diff_runs
from replay.store.labels import Place, load_labels, reattach_labels
from replay.store.replies import StoredReplies
from replay.store.runs import count_turns, load_run, load_turns, run_names, update_run

__all__ = [
    "Agent",
    "Budget",
    "Filters",
    "HttpAgent",
    "Model",
    "RunSettings",
    "agent_at",
    "diff",
    "dry_run",
    "load_report",
    "preparing",
    "recheck",
    "replay_turn",
    "run",
    "run_names",
    "select",
]


def agent_at(where: str, timeout: float = 120) -> Candidate:
    """From a URL or MODULE:FUNCTION."""
    return HttpAgent(where, timeout) if re.match("https?://", where, re.IGNORECASE) else Agent(where)


def preparing(store: Store, candidate: Candidate, policy: CachePolicy, options: CheckOptions) -> CheckOptions:
    """Options under which `select` gets a model ready while it ingests, where the cache cannot answer for it."""
    is_live = policy == "fresh" or (policy != "offline" and StoredReplies(store).is_empty)
    # At the first result the workers have been forked, which a thread would have ruled out.
    return (
        dataclasses.replace(options, progress=load_meanwhile) if is_live and isinstance(candidate, Model) else options
    )


def run(
    store: Store,
    candidate: Candidate,
    paths: Paths | Selection = (),
    *,
    name: str | None = None,
    variant: str = "",
    settings: RunSettings | None = None,
    options: CheckOptions | None = None,
    budget: Budget | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> RunReport:
    """Replay a selection; or the logs at `paths`, which are ingested first; or else every stored conversation.

    With no name, the run is named after the candidate and the variant.
    """
    settings = settings or RunSettings()
    checker = _checker(options, settings.inject)
    selection = paths if isinstance(paths, Selection) else select(store, paths, options=options)
    planned = {each.id: _answers_for(each, settings, checker) for each in selection}
    started = _plan(sum(planned.values()), selection, candidate, settings, checker)
    started.name = name or _free_name(store, started, variant)
    saver = RunSaver(store, started, planned)

    def keep(turn: ReplayedTurn) -> None:
        saver.add(turn)
        progress(len(saver.turns), started.planned)

    try:
        with panel_for(started.planned, options.jobs if options else 1, checker, settings.tools) as panel:
            Replayer(candidate, checker, settings, StoredReplies(store), budget, panel).run(selection.remaining(), keep)
    finally:
        saver.finish()
    if not started.planned:
        raise ReplayError("every conversation of the run was pruned while it ran")
    return RunReport(started, sorted(saver.turns, key=lambda turn: (turn.conversation, turn.turn, turn.repeat)))


def dry_run(
    selection: Selection, candidate: Candidate, settings: RunSettings, options: CheckOptions | None = None
) -> Estimate:
    contract = _checker(options, settings.inject).contract
    estimated = estimate(candidate, selection, contract, settings, StoredReplies(selection.store))
    _require_turns(estimated.turns, settings)
    return estimated


def replay_turn(
    store: Store,
    key: str,
    turn: int,
    candidate: Candidate,
    *,
    settings: RunSettings | None = None,
    options: CheckOptions | None = None,
) -> RunReport:
    """Replay one turn of a stored conversation as a small run. It blocks; a thread needs its own store."""
    settings = dataclasses.replace(settings or RunSettings(), turns=frozenset({turn}))
    return run(
        store, candidate, Selection(store, [key]), variant=f"{key}-turn{turn}", settings=settings, options=options
    )


def load_report(store: Store, name: str) -> RunReport:
    return RunReport(load_run(store, name), load_turns(store, name))


def recheck(store: Store, name: str, options: CheckOptions | None = None, *, save: bool = True) -> RunReport:
    """Judge a run's stored answers by today's rules and contract. No model is called."""
    stored, turns = load_run(store, name), load_turns(store, name)
    checker = _checker(options, stored.inject)
    for key, of_conversation in groupby(turns, lambda turn: turn.conversation):
        (conversation,) = Selection(store, [key], tools=options.tools if options else None)
        referee = Referee(conversation, checker, stored.tools)
        chains = defaultdict(list)
        for turn in of_conversation:
            chains[turn.repeat, turn.turn if stored.mode == "turn" else None].append(turn)
        for chain in chains.values():
            referee.judge(chain)
    stored.axes = {rule.name: rule.axis for rule in checker.rules}
    if save:
        labelled = {label.place for label in load_labels(store, name)}
        with store.writing():
            update_run(store, stored, turns)
            for turn in turns:
                if (place := Place(turn.conversation, name, turn.turn, turn.repeat)) in labelled:
                    reattach_labels(store, place, turn.candidate.findings)
    return RunReport(stored, turns)


def diff(store: Store, first: str, second: str | None = None, limit: int | None = None) -> RunDiff:
    """One run against the recording, or `second` against `first`. Only the worst `limit` turns are listed."""
    if second is None:
        return diff_runs(store, load_run(store, first), None, limit)
    return diff_runs(store, load_run(store, second), load_run(store, first), limit)


def _checker(options: CheckOptions | None, inject: Provocation | None) -> Checker:
    checker = (options or CheckOptions()).checker()
    if inject and PROVOKED_RULES[inject] not in (rule.name for rule in checker.rules):
        raise ReplayError(f"--inject {inject} is judged by the rule {PROVOKED_RULES[inject]}, which is not selected")
    return checker


def _answers_for(conversation: Conversation, settings: RunSettings, checker: Checker) -> int:
    return settings.repeats * sum(map(len, settings.chains(Ledger(conversation, checker.contract))))


def _plan(answers: int, selection: Selection, candidate: Candidate, settings: RunSettings, checker: Checker) -> Run:
    _require_turns(answers, settings)
    return Run(
        name="",
        candidate=candidate.name,
        planned=answers,
        prompt=settings.prompt,
        repeats=settings.repeats,
        unreadable=len(selection.unreadable),
        mode=settings.mode,
        inject=settings.inject,
        seed=settings.seed,
        tools=settings.tools,
        axes={rule.name: rule.axis for rule in checker.rules},
        api_base=without_secrets(candidate.api_base) if isinstance(candidate, Model) and candidate.api_base else None,
    )


def _require_turns(turns: int, settings: RunSettings) -> None:
    if not turns:
        lack = "no turn changes anything, so there is nothing to inject" if settings.inject else "no turns to replay"
        raise ReplayError(f"{lack}; look at the filters, and at what `replay check PATH` says the logs hold")


def _free_name(store: Store, run: Run, variant: str) -> str:
    """The same run, if it was cut short, goes on under its name."""
    base = "-".join(filter(None, [run.candidate.rstrip("/").rpartition("/")[2], variant, run.inject]))
    taken = set(run_names(store))

    def free(name: str) -> bool:
        return name not in taken or (
            load_run(store, name) == replace(run, name=name) and count_turns(store, name) < run.planned
        )

    return next(filter(free, (base if number == 1 else f"{base}-{number}" for number in count(1))))
