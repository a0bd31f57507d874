"""Run Hypothesis so that a seed gives the same draws in any process.

Its own backend mixes in constants from whichever modules are loaded, and favours extremes, which make poor reading.
This backend draws evenly from the seed alone.
"""

import math
import string
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from random import Random
from typing import Any, TypeVar

from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis.errors import NoSuchExample
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider
from hypothesis.internal.intervalsets import IntervalSet
from hypothesis.strategies import SearchStrategy

T = TypeVar("T")

_REACH = 100  # how far an open range goes
_READABLE = string.ascii_letters + string.digits


def sample(strategy: SearchStrategy[T], count: int, seed: object) -> list[T]:
    """Up to `count` examples. A longer sample begins with the shorter one."""
    drawn: list[T] = []

    def keep(example: T) -> bool:
        drawn.append(example)
        return False

    smallest(strategy, keep, count + 1, seed)
    return drawn[1:] or drawn  # the first is always the simplest, whatever the seed


def smallest(strategy: SearchStrategy[T], holds: Callable[[T], bool], tries: int, seed: object) -> T | None:
    """The first example for which `holds`, shrunk."""
    with _backend(Random(str(seed))) as name, suppress(NoSuchExample):
        chosen = settings(
            backend=name,
            max_examples=tries,
            database=None,
            deadline=None,
            derandomize=False,
            phases=(Phase.generate, Phase.shrink),
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        return find(strategy, holds, settings=chosen, random=Random(str(seed)))
    return None


@contextmanager
def _backend(random: Random) -> Iterator[str]:
    class Even(PrimitiveProvider):
        def draw_boolean(self, p: float = 0.5) -> bool:
            return random.random() < p

        def draw_integer(self, min_value: int | None = None, max_value: int | None = None, **_: Any) -> int:
            low = min_value if min_value is not None else min(0, (max_value or 0) - _REACH)
            return random.randint(low, low + _REACH if max_value is None else max_value)

        def draw_float(self, *, min_value: float = -math.inf, max_value: float = math.inf, **_: Any) -> float:
            low = min_value if min_value > -1e15 else min(0, max_value - _REACH)
            return min(max(round(random.uniform(low, min(max_value, low + _REACH)), 2), min_value), max_value)

        def draw_string(self, intervals: IntervalSet, *, min_size: int = 0, max_size: int = _REACH) -> str:
            if not len(intervals):
                return ""
            letters = [letter for letter in _READABLE if letter in intervals] or [chr(intervals[0])]
            return "".join(random.choices(letters, k=max(min_size, min(max_size, 6))))

        def draw_bytes(self, min_size: int = 0, max_size: int = _REACH) -> bytes:
            return random.randbytes(min_size)

    name = f"replay-{id(random)}"
    AVAILABLE_PROVIDERS[name] = Even
    try:
        yield name
    finally:
        del AVAILABLE_PROVIDERS[name]
