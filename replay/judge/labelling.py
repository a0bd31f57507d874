"""Attach imported labels to the answers of runs, and see where people overrule the judge."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from replay.errors import ReplayError, UnknownNameError
from replay.findings import Finding
from replay.judge.label_files import Row
from replay.judge.rubrics import RUBRICS
from replay.store import Store
from replay.store.judgements import Judgement, load_judgements
from replay.store.labels import Label, Place, delete_labels, label_finding, label_miss, load_labels, save_labels
from replay.store.runs import load_turns, run_names


def apply_labels(store: Store, rows: Sequence[Row], default_run: str | None) -> int:
    """All of the rows or, if one is wrong, none. Each replaces the verdicts on its rule and answer."""
    by_run: defaultdict[str, list[Row]] = defaultdict(list)
    known = run_names(store)
    for row in rows:
        if not (name := row.run or default_run):
            raise ReplayError(f"{row.source}: no run; add that column, or give --run")
        if name not in known:
            raise ReplayError(f"{row.source}: {UnknownNameError('run', name, known)}")
        by_run[name].append(row)
    labels = [label for run, own in by_run.items() for label in _labels(store, run, own)]
    units = {(label.place, label.rule) for label in labels}
    with store.writing():
        earlier = (label for run in by_run for label in load_labels(store, run))
        delete_labels(store, [label for label in earlier if label.verdict and (label.place, label.rule) in units])
        save_labels(store, labels)
    return len(units)


def overruled(store: Store, run: str, judgements: Iterable[Judgement]) -> list[Judgement]:
    at_fault: defaultdict[tuple[Place, str], bool] = defaultdict(bool)
    for label in load_labels(store, run):
        if label.verdict:
            at_fault[label.place, label.rule] |= label.verdict == "confirmed"
    opposite = {"fine": True, "fault": False}
    decided = (judgement for judgement in judgements if judgement.verdict in opposite)
    return [one for one in decided if at_fault.get((_place(run, one), one.rule)) is opposite[one.verdict]]


def _labels(store: Store, run: str, rows: Iterable[Row]) -> Iterator[Label]:
    turns = {Place(turn.conversation, run, turn.turn, turn.repeat): turn for turn in load_turns(store, run)}
    advised: defaultdict[Place, list[Finding]] = defaultdict(list)
    for judgement in load_judgements(store, run):
        advised[_place(run, judgement)] += filter(None, [judgement.finding])
    given: dict[tuple[Place, str], Row] = {}
    for row in rows:
        place = Place(row.conversation, run, row.turn, row.repeat)
        turn = turns.get(place)
        if turn is None or not turn.candidate.messages:
            raise ReplayError(
                f"{row.source}: {run} has no answer to {row.conversation}, turn {row.turn}, repeat {row.repeat}"
            )
        known = [*turn.candidate.rules, *(rubric.rule for rubric in RUBRICS.values())]
        if row.rule not in known:
            raise ReplayError(f"{row.source}: {UnknownNameError('rule', row.rule, known)}")
        if (first := given.setdefault((place, row.rule), row)).at_fault != row.at_fault:
            raise ReplayError(f"{row.source}: {first.source} gives this answer the opposite label")
        found = [finding for finding in turn.candidate.findings + advised[place] if finding.rule == row.rule]
        for finding in found:
            yield label_finding(place, finding, "confirmed" if row.at_fault else "false-alarm", reason=row.reason)
        if not found:
            index, last = turn.start + len(turn.candidate.messages) - 1, turn.candidate.messages[-1]
            yield label_miss(place, index, last, row.rule, at_fault=row.at_fault, reason=row.reason)


def _place(run: str, judgement: Judgement) -> Place:
    return Place(judgement.conversation, run, judgement.turn, judgement.repeat)
