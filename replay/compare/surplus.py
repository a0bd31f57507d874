"""The difference of two lists, with repeats counted."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")


def surplus(items: Iterable[T], others: Iterable[T], key: Callable[[T], Hashable]) -> list[T]:
    """The items left once each of the others has cancelled one with its key."""
    unmatched = Counter(map(key, others))
    left = []
    for item in items:
        unmatched[kind := key(item)] -= 1
        if unmatched[kind] < 0:
            left.append(item)
    return left
