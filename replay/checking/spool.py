"""A report whose lists move to a temporary file as they grow, so that a check's memory does not grow with its input."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Generic, Self, TypeVar

from msgspec import field

from replay.checking.report import CheckReport, Problem
from replay.findings import Finding

T = TypeVar("T")

HELD = 2000  # items in memory


class Spool(Generic[T]):
    def __init__(self) -> None:
        self._held: list[T] = []
        self._file: IO[bytes] | None = None
        self._starts: list[int] = []  # of each batch in the file
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        if file := self._file:
            import pickle

            for start in self._starts:
                file.seek(start)
                yield from pickle.load(file)
        yield from self._held

    def append(self, item: T) -> None:
        self._held.append(item)
        self._length += 1
        if len(self._held) == HELD:
            self._spill()

    def __iadd__(self, items: Iterable[T]) -> Self:
        for item in items:
            self.append(item)
        return self

    def __getitem__(self, part: slice) -> list[T]:
        return list(islice(self, part.start, part.stop))

    def _spill(self) -> None:
        import pickle
        import tempfile
        import weakref

        if self._file is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        self._starts.append(self._file.seek(0, 2))
        pickle.dump(self._held, self._file)
        self._held = []


class SpooledReport(CheckReport):
    """Its findings and problems can be counted, sliced and gone through."""

    findings: Spool[Finding] = field(default_factory=Spool)  # type: ignore[assignment]
    problems: Spool[Problem] = field(default_factory=Spool)  # type: ignore[assignment]
