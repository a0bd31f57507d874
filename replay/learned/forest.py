"""Boosted decision trees over named measurements."""

from math import exp
from typing import Any

from msgspec import Struct

Signs = dict[str, float]

ACQUITS = 0.08  # below this chance, a forest overrules an accusation by the grammar
_LONG = 12  # messages


class Forest(Struct):
    trees: list[Any]  # a leaf's score, or [sign, threshold, the tree at or below it, the tree above it]

    def chance(self, signs: Signs) -> float:
        score = 0.0
        for node in self.trees:
            while type(node) is list:
                node = node[2] if signs[node[0]] <= node[1] else node[3]
            score += node
        return 1 / (1 + exp(-score))


def may_acquit(message: int) -> bool:
    """Not late in a conversation: the forests have seen few long ones."""
    return message < _LONG
