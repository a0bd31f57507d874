"""Where bodies are unpacked, read and checked: in a process for each core, or else in threads."""

import asyncio
import pickle
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar, cast

from replay.api.intake import Intake
from replay.conversation import Conversation, Message
from replay.parallel.processes import Processes, local_workers
from replay.service.answers import overloaded
from replay.service.bodies import Body

Result = TypeVar("Result")
Given = TypeVar("Given")
Task = Callable[[Intake, Given], Result]  # a function that a worker can import


class Workers(ExitStack):
    def __init__(self, intake: Intake, jobs: int) -> None:
        """Make it before any thread or connection, so that the processes can be forked with the rules loaded."""
        super().__init__()
        self._intake, self._jobs = intake, jobs
        self._work = pickle.dumps(partial(_perform, intake))
        intake.check(Conversation("warm-up", [Message("user", "Please send it."), Message("assistant", "I sent it.")]))
        self._processes = self._start() if jobs > 1 else None

    async def run(self, task: Task[Given, Result], given: Given | Body) -> Result:
        """A body reaches the task unpacked."""
        if (processes := self._processes) is None:
            return cast(Result, await asyncio.to_thread(_perform, self._intake, (task, given)))
        try:
            done = await asyncio.wrap_future(processes.submit(self._work, pickle.dumps((task, given))))
        except BrokenProcessPool as error:
            if processes is self._processes:
                self.close()
                self._processes = self._start()
            raise overloaded(503, "a worker process was killed, perhaps for lack of memory") from error
        return cast(Result, pickle.loads(done))

    def _start(self) -> Processes:
        return self.enter_context(local_workers(self._jobs))


def _perform(intake: Intake, item: tuple[Task[Any, Any], Any]) -> Any:
    task, given = item
    return task(intake, given.unpacked() if isinstance(given, Body) else given)
