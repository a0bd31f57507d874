"""Logistic regression over named features."""

from collections.abc import Iterable
from functools import cache
from math import exp, log

from msgspec import Struct

Weights = tuple[int, ...]  # one for each class
Score = int  # the weights of all classes side by side in one number, so that `+` adds them all at once

SCALE = 100  # weights are whole hundredths, so that their sums are the same in any order and on any machine
_WIDTH = 30  # bits for each class
_MIDDLE = 2 ** (_WIDTH - 1)


class Linear(Struct, eq=False):
    classes: tuple[str, ...]
    bias: Weights
    weights: dict[str, Weights]

    def score(self, features: Iterable[str]) -> Score:
        return sum(map(_packed, filter(None, map(self.weights.get, features))))

    def chances(self, score: Score) -> dict[str, float]:
        """Each class's probability."""
        totals = []
        for bias in self.bias:
            score, own = divmod(score + _MIDDLE, 2 * _MIDDLE)
            totals.append(bias + own - _MIDDLE)
        top = max(totals)
        odds = [exp((each - top) / SCALE) for each in totals]
        whole = sum(odds)
        return {name: each / whole for name, each in zip(self.classes, odds, strict=True)}

    def score_for(self, chance: float) -> Score:
        """For a model of two classes, the first with no weights: the score that gives the second this chance."""
        return _packed((0, round(SCALE * log(chance / (1 - chance))) - self.bias[1]))

    def classify(self, features: Iterable[str]) -> dict[str, float]:
        return self.chances(self.score(features))


@cache
def _packed(weights: Weights) -> Score:
    return sum(weight << _WIDTH * place for place, weight in enumerate(weights))
