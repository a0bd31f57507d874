"""One set of answers seen in several ways. Nothing here is added across axes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import get_args

from msgspec import Struct

from replay.compare.outcomes import Outcomes
from replay.compare.runs import TurnKey, group_by_turn
from replay.compare.statistics import Rate, pass_k, rate
from replay.contract.sections.quality import Quality
from replay.engine.results import Answer, ReplayedTurn
from replay.findings import Axis

AXES: tuple[Axis, ...] = get_args(Axis)
SPLITS = ("tuning", "holdout")
UNTAGGED = "untagged"
_ADVISED_THRESHOLD = 0.9


class AxisScore(Struct):
    violations: Rate  # answers with an error, of those where a rule of the axis had something to judge
    observations: int


class Invariant(Struct):
    axis: Axis
    violations: Rate  # errors, of the rule's observations


class SoftScore(Struct):
    category: str
    axis: Axis
    clean: Rate  # answers with no error or warning; one that could not be judged is not clean
    threshold: float
    gates: bool  # False where the threshold is only the default
    below: bool


class Stability(Struct):
    repeats: int
    pass_k: dict[int, float]
    always_pass: Rate  # of turns
    flaky: list[TurnKey]


class Views(Struct):
    answers: int
    failed: int  # with a finding of severity `error`
    undecided: int
    axes: dict[Axis, AxisScore]
    hard: dict[str, Invariant]
    soft: list[SoftScore]
    stability: Stability


def views(turns: Sequence[ReplayedTurn], axes: Mapping[str, Axis], repeats: int, quality: Quality) -> Views:
    outcomes = Outcomes.of(turns)
    answers = [turn.candidate for turn in turns]
    rules = {axis: {rule for rule in axes if axes[rule] == axis} for axis in AXES}
    return Views(
        answers=len(turns),
        failed=outcomes.failed,
        undecided=outcomes.undecided,
        axes={axis: _axis_score(answers, rules[axis]) for axis in AXES},
        hard={rule: Invariant(axis, _violations(answers, rule)) for rule, axis in axes.items()},
        soft=_soft_scores(turns, rules, quality),
        stability=_stability(turns, repeats),
    )


def _observations(answer: Answer, rules: set[str]) -> int:
    return sum(counted.observations for rule, counted in answer.rules.items() if rule in rules)


def _axis_score(answers: list[Answer], rules: set[str]) -> AxisScore:
    observed = [_observations(answer, rules) for answer in answers]
    failed = sum(any(finding.rule in rules for finding in answer.errors) for answer in answers)
    return AxisScore(rate(failed, sum(map(bool, observed))), sum(observed))


def _violations(answers: list[Answer], rule: str) -> Rate:
    errors = sum(finding.rule == rule for answer in answers for finding in answer.errors)
    return rate(errors, sum(answer.rules[rule].observations for answer in answers if rule in answer.rules))


def _soft_scores(turns: Sequence[ReplayedTurn], rules: dict[Axis, set[str]], quality: Quality) -> list[SoftScore]:
    categories = defaultdict(list)
    for turn in turns:
        for category in [tag for tag in turn.tags if tag not in SPLITS] or [UNTAGGED]:
            categories[category].append(turn.candidate)
    thresholds = {category.casefold(): share for category, share in quality.categories.items()}
    scores = []
    for category, answers in sorted(categories.items()):
        chosen = thresholds.get(category, quality.threshold)
        threshold = _ADVISED_THRESHOLD if chosen is None else chosen
        for axis, own in rules.items():
            if not any(_observations(answer, own) for answer in answers):
                continue
            counted = [answer for answer in answers if answer.undecided or _observations(answer, own)]
            clean = sum(not (each.undecided or any(f.rule in own for f in each.findings)) for each in counted)
            below = clean / len(counted) < threshold
            scores.append(SoftScore(category, axis, rate(clean, len(counted)), threshold, chosen is not None, below))
    return scores


def _stability(turns: Sequence[ReplayedTurn], repeats: int) -> Stability:
    outcomes = {key: Outcomes.of(answers) for key, answers in group_by_turn(turns).items()}
    passes = [each.passed for each in outcomes.values()]
    tries = sorted({k for k in (1, 2, 3, 5, 10, repeats) if k <= repeats}) if passes else []
    return Stability(
        repeats,
        pass_k={k: pass_k(passes, repeats, k) for k in tries},
        always_pass=rate(passes.count(repeats), len(passes)),
        flaky=[key for key, each in outcomes.items() if each.state == "flaky"],
    )
