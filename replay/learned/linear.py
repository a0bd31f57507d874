"""Logistic regression over named features."""

from collections.abc import Iterable
from math import exp

from msgspec import Struct

Scores = tuple[int, ...]  # one for each class

SCALE = 100  # weights are whole hundredths, so that their sums are the same in any order and on any machine


class Linear(Struct, eq=False):
    classes: tuple[str, ...]
    bias: Scores
    weights: dict[str, Scores]

    def scores(self, features: Iterable[str]) -> list[Scores]:
        return list(filter(None, map(self.weights.get, features)))

    def chances(self, scores: Iterable[Scores]) -> list[float]:
        """Each class's probability."""
        totals = total([self.bias, *scores])
        top = max(totals)
        odds = [exp((each - top) / SCALE) for each in totals]
        whole = sum(odds)
        return [each / whole for each in odds]

    def classify(self, features: Iterable[str]) -> dict[str, float]:
        return dict(zip(self.classes, self.chances(self.scores(features)), strict=True))


def total(scores: Iterable[Scores]) -> Scores:
    return tuple(map(sum, zip(*scores, strict=True)))
