"""What a worker runs. All that it takes and gives is pickled here, so that a scheduler only passes bytes."""

import pickle
from collections.abc import Callable
from functools import lru_cache

from replay.collector import collect_rarely


def perform(work: bytes, item: bytes) -> bytes:
    return pickle.dumps(_loaded(work)(pickle.loads(item)))


@lru_cache(maxsize=4)
def _loaded(work: bytes) -> Callable[[object], object]:
    """Kept from one item to the next, with whatever it has set up."""
    collect_rarely()
    function: Callable[[object], object] = pickle.loads(work)
    return function
