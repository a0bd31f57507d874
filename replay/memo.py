"""A function's results in a table, for the loops over words: a look-up costs half of an `lru_cache` call."""

from collections.abc import Callable, Hashable
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class _Table(dict[Key, Value]):
    def __init__(self, work_out: Callable[[Key], Value], most: int) -> None:
        self._work_out, self._most = work_out, most

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._work_out(key)
        return value


def memo(work_out: Callable[[Key], Value], most: int = 40_000) -> Callable[[Key], Value]:
    """It forgets all once it holds `most` results."""
    return _Table(work_out, most).__getitem__
