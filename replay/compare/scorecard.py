"""Runs side by side."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec import Struct

from replay.compare.outcomes import Outcomes, worst
from replay.compare.runs import Costs, Provoked, RunReport, TurnKey
from replay.compare.statistics import Agreement, sign_test
from replay.compare.strictness import Strictness
from replay.compare.views import AXES, SPLITS, Views, views
from replay.contract.sections.quality import Quality
from replay.engine.results import Mode, ReplayedTurn
from replay.findings import Axis, Verdict, decide


class JudgeBill(Struct):
    model: str
    requests: int
    cost: float | None


class RunScore(Struct):
    name: str
    candidate: str
    mode: Mode
    verdict: Verdict
    missing: int
    overall: Views
    splits: dict[str, Views]  # "tuning" and "holdout", where conversations have those tags
    usage: Costs
    injection: Provoked | None
    agreement: dict[str, Agreement] = {}
    judge: JudgeBill | None = None
    strictness: Strictness | None = None


class PairedTest(Struct):
    baseline: str
    candidate: str
    split: str | None  # None: all turns
    axis: Axis
    turns: int  # that both runs answered
    worse: int  # turns where the candidate has violations in more repeats
    better: int
    p_value: float


class Scenario(Struct):
    conversation: str
    turn: int
    question: str
    cells: dict[str, Outcomes]  # by run; a run that lacks the turn has none
    suspect: bool  # every candidate fails it, so the test may be at fault


class Scorecard(Struct):
    verdict: Verdict
    runs: list[RunScore]
    paired: list[PairedTest]
    grid: list[Scenario]
    recording_agreement: dict[str, Agreement] = {}


def score(reports: Sequence[RunReport], quality: Quality) -> Scorecard:
    runs = [_run_score(report, quality) for report in reports]
    paired = [
        test
        for baseline, candidate in combinations(reports, 2)
        if candidate.run.poses_same_turns_as(baseline.run)
        for test in _paired_tests(baseline, candidate)
    ]
    return Scorecard(worst(run.verdict for run in runs), runs, paired, _grid(reports))


def _run_score(report: RunReport, quality: Quality) -> RunScore:
    run = report.run
    overall = views(report.turns, run.axes, run.repeats, quality)
    tagged = {split: [turn for turn in report.turns if split in turn.tags] for split in SPLITS}
    splits = {split: views(turns, run.axes, run.repeats, quality) for split, turns in tagged.items() if turns}
    too_low = any(soft.gates and soft.below for part in (overall, *splits.values()) for soft in part.soft)
    complete = overall.answers > 0 and not overall.undecided + report.missing
    verdict = decide(failed=overall.failed > 0 or (too_low and complete), complete=complete)
    return RunScore(
        run.name, run.candidate, run.mode, verdict, report.missing, overall, splits, report.costs(), report.provoked()
    )


def _paired_tests(baseline: RunReport, candidate: RunReport) -> Iterator[PairedTest]:
    """The unit is a turn, since its repeats are not independent. Only repeats that both sides settled count."""
    pairs = {
        key: [pair for pair in zip(baseline.by_turn[key], ours, strict=False) if all(map(_settled, pair))]
        for key, ours in candidate.by_turn.items()
        if key in baseline.by_turn
    }
    judged = {
        run.run.axes.get(rule) for run in (baseline, candidate) for rule, n in run.rules().items() if n.observations
    }
    observed = [axis for axis in AXES if axis in judged]
    for split in (None, *SPLITS):
        shared = [repeats for repeats in pairs.values() if repeats and split in (None, *repeats[0][1].tags)]
        for axis in observed if shared else ():
            gains = [
                sum(_violates(baseline, theirs, axis) - _violates(candidate, ours, axis) for theirs, ours in repeats)
                for repeats in shared
            ]
            worse, better = sum(gain < 0 for gain in gains), sum(gain > 0 for gain in gains)
            names = baseline.run.name, candidate.run.name
            yield PairedTest(*names, split, axis, len(shared), worse, better, sign_test(worse, better))


def _settled(turn: ReplayedTurn) -> bool:
    return bool(turn.candidate.errors) or not turn.candidate.undecided


def _violates(report: RunReport, turn: ReplayedTurn, axis: Axis) -> bool:
    return any(report.run.axes.get(finding.rule) == axis for finding in turn.candidate.errors)


def _grid(reports: Sequence[RunReport]) -> list[Scenario]:
    grid: dict[TurnKey, Scenario] = {}
    for report in reports:
        for key, repeats in report.by_turn.items():
            scenario = grid.setdefault(key, Scenario(*key, repeats[0].question, {}, False))
            scenario.cells[report.run.name] = Outcomes.of(repeats)
    for scenario in grid.values():
        scenario.suspect = len(scenario.cells) > 1 and all(cell.failed for cell in scenario.cells.values())
    return [grid[key] for key in sorted(grid)]
