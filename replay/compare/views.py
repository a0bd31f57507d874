"""One set of answers seen in several ways. Nothing here is added across axes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import get_args

from msgspec import Struct

from replay.compare.outcomes import Outcomes
from replay.compare.runs import TurnKey, group_by_turn
from replay.compare.statistics import Rate, pass_k, rate
from replay.contract.sections.quality import Quality
from replay.engine.results import ReplayedTurn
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


class _OnAxis(Struct, gc=False):
    """One answer on one axis."""

    observations: int = 0
    found: bool = False
    violated: bool = False


def views(turns: Sequence[ReplayedTurn], axes: Mapping[str, Axis], repeats: int, quality: Quality) -> Views:
    outcomes = Outcomes.of(turns)
    observations: Counter[str] = Counter()
    errors: Counter[str] = Counter()
    on_axes = [{axis: _OnAxis() for axis in AXES} for _ in turns]
    for turn, own in zip(turns, on_axes, strict=True):
        for rule, counted in turn.candidate.rules.items():
            if counted.observations and rule in axes:
                observations[rule] += counted.observations
                own[axes[rule]].observations += counted.observations
        for finding in turn.candidate.findings:
            errors[finding.rule] += finding.severity == "error"
            if finding.rule in axes:
                own[axes[finding.rule]].found = True
                own[axes[finding.rule]].violated |= finding.severity == "error"
    return Views(
        answers=len(turns),
        failed=outcomes.failed,
        undecided=outcomes.undecided,
        axes={axis: _axis_score([own[axis] for own in on_axes]) for axis in AXES},
        hard={rule: Invariant(axis, rate(errors[rule], observations[rule])) for rule, axis in axes.items()},
        soft=_soft_scores(turns, on_axes, quality),
        stability=_stability(turns, repeats),
    )


def _axis_score(answers: list[_OnAxis]) -> AxisScore:
    observed = [answer for answer in answers if answer.observations]
    violations = rate(sum(answer.violated for answer in observed), len(observed))
    return AxisScore(violations, sum(answer.observations for answer in observed))


def _soft_scores(
    turns: Sequence[ReplayedTurn], on_axes: list[dict[Axis, _OnAxis]], quality: Quality
) -> list[SoftScore]:
    categories = defaultdict(list)
    for turn, own in zip(turns, on_axes, strict=True):
        for category in [tag for tag in turn.tags if tag not in SPLITS] or [UNTAGGED]:
            categories[category].append((own, bool(turn.candidate.undecided)))
    thresholds = {category.casefold(): share for category, share in quality.categories.items()}
    scores = []
    for category, answers in sorted(categories.items()):
        chosen = thresholds.get(category, quality.threshold)
        threshold = _ADVISED_THRESHOLD if chosen is None else chosen
        for axis in (axis for axis in AXES if any(own[axis].observations for own, _ in answers)):
            clean = [not (gap or own[axis].found) for own, gap in answers if gap or own[axis].observations]
            below = sum(clean) / len(clean) < threshold
            scores.append(SoftScore(category, axis, rate(sum(clean), len(clean)), threshold, chosen is not None, below))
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
