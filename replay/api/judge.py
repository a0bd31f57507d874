"""Ask a model's advice on what code cannot decide, and import people's labels to measure it by."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from replay.contract import Contract, load_contract
from replay.engine.candidate import Candidate
from replay.engine.client import Client
from replay.engine.model import Model
from replay.engine.usage import Budget, Usage
from replay.judge.label_files import read_labels
from replay.judge.labelling import apply_labels, overruled
from replay.judge.report import JudgedRun, JudgeReport
from replay.judge.sitting import Judged, JudgeSettings, ReadableReplies, docket, is_answered, sit
from replay.store import Store
from replay.store.judgements import Judgement, judge_cost, save_judgements
from replay.store.runs import load_run, load_turns

__all__ = ["Budget", "JudgeSettings", "Model", "import_labels", "judge"]

_STEADY = {"temperature": 0, "drop_params": True}  # a model that refuses a temperature is asked without one


def judge(
    store: Store,
    runs: Sequence[str],
    model: Candidate,
    settings: JudgeSettings | None = None,
    *,
    contract: Contract | None = None,
    budget: Budget | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> JudgeReport:
    """Judge the answers of these runs side by side, blinded, and store the verdicts."""
    settings = settings or JudgeSettings()
    loaded = [(load_run(store, name), load_turns(store, name)) for name in dict.fromkeys(runs)]
    most = len(settings.chosen()) * sum(is_answered(turn) for _, turns in loaded for turn in turns)
    fresh: defaultdict[str, list[Judgement]] = defaultdict(list)

    def keep(judged: Judged) -> None:
        save_judgements(store, judged)
        for run, judgement in judged:
            fresh[run].append(judgement)
        progress(sum(map(len, fresh.values())), most)

    if isinstance(model, Model):
        model = replace(model, parameters=_STEADY | model.parameters)
    client = Client(model, ReadableReplies(store), settings.cache, budget)
    asyncio.run(sit(client, docket(store, loaded, settings, contract or load_contract()), settings.concurrency, keep))
    return JudgeReport([_judged(store, run.name, fresh[run.name]) for run, _ in loaded], client.usage)


def import_labels(store: Store, path: str | Path, run: str | None = None) -> int:
    """`run` is for the rows that name none. Returns how many labels the file gave; nothing is run again."""
    return apply_labels(store, read_labels(Path(path)), run)


def _judged(store: Store, run: str, judgements: list[Judgement]) -> JudgedRun:
    turns = load_turns(store, run)
    ordered = sorted(judgements, key=lambda one: (one.conversation, one.turn, one.repeat, one.rule))
    return JudgedRun(
        run,
        ordered,
        overruled(store, run, ordered),
        judge_cost(store, run),
        candidate_cost=Usage.total(turn.usage for turn in turns).cost,
        unanswered=sum(not is_answered(turn) for turn in turns),
    )
