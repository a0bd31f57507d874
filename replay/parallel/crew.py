"""Keep worker processes from one step of a command to the next, with the models and words that they have loaded."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from replay.parallel.processes import Processes


class Crew(ExitStack):
    """Its workers take only the time that this process leaves over."""

    _workers: "Processes | None" = None

    def of(self, processes: int) -> "Processes":
        from replay.parallel.processes import local_workers

        if self._workers is None or self._workers.count() < processes:
            self.close()
            self._workers = self.enter_context(local_workers(processes, yielding=True))
        return self._workers


KEPT: ContextVar[Crew | None] = ContextVar("crew", default=None)


@contextmanager
def kept_crew() -> Iterator[Crew]:
    """Every `Pool` within uses it. No process starts until one is needed."""
    if (outer := KEPT.get()) is not None:
        yield outer
        return
    with Crew() as crew:
        token = KEPT.set(crew)
        try:
            yield crew
        finally:
            KEPT.reset(token)
