"""Two ways to keep a function's results, where `lru_cache` is too slow or would hold too much."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar, TypeVarTuple

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")
Rest = TypeVarTuple("Rest")

_OVERHEAD = 50  # what an entry counts for beyond its text, in characters


class _Table(dict[Key, Value]):
    def __init__(self, work_out: Callable[[Key], Value], most: int) -> None:
        self._work_out, self._most = work_out, most

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._work_out(key)
        return value


def memo(work_out: Callable[[Key], Value], most: int = 40_000) -> Callable[[Key], Value]:
    """For the loops over words, at half the cost of `lru_cache`. It forgets all once it holds `most` results."""
    return _Table(work_out, most).__getitem__


class Recent(Generic[*Rest, Value]):
    """Keeps the readings of the last `characters` of text, and at most twice that."""

    def __init__(self, read: Callable[[str, *Rest], Value], characters: int) -> None:
        self._read, self._most, self._held = read, characters, 0
        self._newer: dict[object, Value] = {}
        self._older: dict[object, Value] = {}

    def __call__(self, text: str, *rest: *Rest) -> Value:
        key = text, rest
        if (value := self._newer.get(key)) is not None:
            return value
        value = self._older.get(key) or self._read(text, *rest)
        if len(text) <= self._most:
            self._held += len(text) + _OVERHEAD
            if self._held > self._most:
                self._older, self._newer, self._held = self._newer, {}, len(text)
            self._newer[key] = value
        return value
