"""Rates with their uncertainty, and tests of a difference. Intervals are 95%."""

from collections.abc import Iterable
from math import comb, exp, lgamma, log, sqrt
from statistics import NormalDist, fmean

from msgspec import Struct

_Z = NormalDist().inv_cdf(0.975)


class Rate(Struct, frozen=True):
    count: int
    total: int
    value: float | None  # None with no observations
    low: float
    high: float

    def __str__(self) -> str:
        if self.value is None:
            return "no observations"
        return f"{self.count:,}/{self.total:,} {self.value:.1%} ({100 * self.low:.1f}–{self.high:.1%})"


class Agreement(Struct, frozen=True):
    """A detector against labels."""

    caught: int
    missed: int
    false_alarms: int
    right_passes: int
    agreement: Rate
    precision: Rate
    recall: Rate
    kappa: float | None  # Cohen's; None where both sides always give the same one answer
    always_fine: Rate  # the agreement of a detector that never reports a fault


def rate(count: int, total: int) -> Rate:
    return Rate(count, total, count / total if total else None, *wilson(count, total))


def wilson(count: int, total: int) -> tuple[float, float]:
    if not total:
        return 0, 1
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return (centre - reach if count else 0), (centre + reach if count < total else 1)


def sign_test(worse: int, better: int) -> float:
    """The two-sided exact p-value for pairs that differ. On pass-or-fail pairs this is McNemar's exact test."""
    pairs = worse + better
    logs = (lgamma(pairs + 1) - lgamma(k + 1) - lgamma(pairs - k + 1) for k in range(min(worse, better) + 1))
    return min(1, 2 * sum(exp(ways - pairs * log(2)) for ways in logs))


def pass_k(passes: Iterable[int], repeats: int, k: int) -> float:
    """The chance that k tries at a scenario all pass, from each scenario's passes in `repeats` tries."""
    return fmean(comb(passed, k) / comb(repeats, k) for passed in passes)


def agreement(*, caught: int, missed: int, false_alarms: int, right_passes: int) -> Agreement:
    total = caught + missed + false_alarms + right_passes
    flagged, faulty, right = caught + false_alarms, caught + missed, caught + right_passes
    chance = flagged * faulty + (total - flagged) * (total - faulty)
    return Agreement(
        caught,
        missed,
        false_alarms,
        right_passes,
        agreement=rate(right, total),
        precision=rate(caught, flagged),
        recall=rate(caught, faulty),
        kappa=(total * right - chance) / (total**2 - chance) if chance < total**2 else None,
        always_fine=rate(total - faulty, total),
    )
