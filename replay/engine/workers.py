"""Work through a queue of jobs, a few at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

Job = TypeVar("Job")


async def work_through(jobs: Iterable[Job], do: Callable[[Job], Awaitable[None]], concurrency: int) -> None:
    """Jobs are drawn as they are needed. The first failure stops the rest, and is raised as itself."""
    queue = iter(jobs)

    async def work() -> None:
        for job in queue:
            await do(job)
            await asyncio.sleep(0)  # cached replies never wait, and an interrupt must get through

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(concurrency):
                workers.create_task(work())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
