"""Logistic regression over named features."""

import struct
from collections.abc import Callable, Iterable
from math import exp, log

from msgspec import Struct

from replay.lazy import lazy
from replay.memo import memo

Weights = tuple[int, ...]  # one for each class
Score = int  # the weights of all classes side by side in one number, so that `+` adds them all at once

SCALE = 100  # weights are whole hundredths, so that their sums are the same in any order and on any machine
_WIDTH = 32  # bits for each class
_MIDDLE = 2 ** (_WIDTH - 1)


class Linear(Struct, eq=False, dict=True):
    classes: tuple[str, ...]
    bias: Weights
    features: list[str]
    weights: list[int]  # those of each feature in turn; one flat list loads three times as fast as a table

    def score(self, features: Iterable[str]) -> Score:
        return sum(map(self._score_of, filter(self._places.__contains__, features)))

    def chances(self, score: Score) -> dict[str, float]:
        """Each class's probability."""
        layout, lift = self._layout
        totals = layout.unpack((score + lift).to_bytes(layout.size, "little"))
        top = max(totals)
        odds = [exp((each - top) / SCALE) for each in totals]
        whole = sum(odds)
        return {name: odds[place] / whole for place, name in enumerate(self.classes)}

    def score_for(self, chance: float) -> Score:
        """For a model of two classes, the first with no weights: the score that gives the second this chance."""
        return _packed((0, round(SCALE * log(chance / (1 - chance))) - self.bias[1]))

    def classify(self, features: Iterable[str]) -> dict[str, float]:
        return self.chances(self.score(features))

    @lazy
    def _score_of(self) -> Callable[[str], Score]:
        def packed(feature: str) -> Score:
            start = self._places[feature]
            return _packed(tuple(self.weights[start : start + len(self.bias)]))

        return memo(packed, len(self.features))

    @lazy
    def _places(self) -> dict[str, int]:
        return dict(zip(self.features, range(0, len(self.weights), len(self.bias)), strict=True))

    @lazy
    def _layout(self) -> tuple[struct.Struct, Score]:
        """How to read a score, and what to add to it first: the bias, and enough that no class is below nought."""
        return struct.Struct(f"<{len(self.bias)}I"), _packed(tuple(bias + _MIDDLE for bias in self.bias))


def _packed(weights: Weights) -> Score:
    return sum(weight << _WIDTH * place for place, weight in enumerate(weights))
