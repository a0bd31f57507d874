"""Rules and judges against people's labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from replay.compare.statistics import Agreement, agreement


class Review(Struct):
    """An answer that a person has labelled. Both tables say, by rule, whether the answer has that fault."""

    found: dict[str, bool]  # only the rules that judged it
    labelled: dict[str, bool]


def agreements(reviews: Iterable[Review]) -> dict[str, Agreement]:
    """For each rule with a label. In a labelled answer, silence on both sides is a right pass.

    A finding that nobody has ruled on counts neither way.
    """
    cells: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    labelled: set[str] = set()
    for review in reviews:
        labelled |= review.labelled.keys()
        for rule, found in review.found.items():
            if rule in review.labelled or not found:
                cells[rule][found, review.labelled.get(rule, False)] += 1
    return {
        rule: agreement(
            caught=cell[True, True],
            missed=cell[False, True],
            false_alarms=cell[True, False],
            right_passes=cell[False, False],
        )
        for rule, cell in sorted(cells.items())
        if rule in labelled
    }
