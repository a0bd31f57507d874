"""Apply one function to many items, in order: in this process, on all cores, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from replay.parallel.crew import KEPT

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORTH_A_PROCESS = 2  # items
_AHEAD = 4  # items under way for each worker, so that a slow one holds up no other


class Pending(Protocol):
    def result(self) -> bytes: ...


class Workers(Protocol):
    def count(self) -> int: ...

    def submit(self, work: bytes, item: bytes) -> Pending:
        """Has a worker call `task.perform(work, item)`."""


class Pool(ExitStack, Generic[Item, Result]):
    """`jobs=None` is every core. Processes start only once there is enough for them to do."""

    def __init__(self, work: Callable[[Item], Result], jobs: int | None = 1, cluster: str | None = None) -> None:
        super().__init__()
        self._work, self._jobs, self._cluster = work, jobs or usable_cores(), cluster
        self._workers: Workers | None = None

    def map(self, items: Iterable[Item]) -> Iterator[Result]:
        """Items are drawn as results are taken, so few are in memory at once."""
        items = iter(items)
        head = list(islice(items, self._jobs * _WORTH_A_PROCESS))
        self._workers = self._workers or self._start(len(head) // _WORTH_A_PROCESS)
        items = chain(head, items)
        return self._spread(self._workers, items) if self._workers else map(self._work, items)

    def _start(self, processes: int) -> Workers | None:
        if self._cluster:
            from replay.parallel.cluster import cluster_workers

            return self.enter_context(cluster_workers(self._cluster))
        if processes > 1 and (crew := KEPT.get()):
            return crew.of(processes)
        if processes > 1:
            from replay.parallel.processes import local_workers

            return self.enter_context(local_workers(processes))
        return None

    def _spread(self, workers: Workers, items: Iterator[Item]) -> Iterator[Result]:
        import pickle

        work = pickle.dumps(self._work)
        under_way: deque[Pending] = deque()
        for item in items:
            under_way.append(workers.submit(work, pickle.dumps(item)))
            while len(under_way) >= workers.count() * _AHEAD:
                yield pickle.loads(under_way.popleft().result())
        while under_way:
            yield pickle.loads(under_way.popleft().result())


def usable_cores() -> int:
    """A container may see more cores than it is allowed to use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores, -(-quota // period))
    return cores
