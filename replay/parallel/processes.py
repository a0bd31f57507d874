"""Workers on this machine."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from replay.errors import ReplayError
from replay.parallel.task import perform

_NICENESS = 10


@dataclass
class Processes:
    executor: ProcessPoolExecutor
    processes: int

    def count(self) -> int:
        return self.processes

    def submit(self, work: bytes, item: bytes) -> Future[bytes]:
        return self.executor.submit(perform, work, item)


@contextmanager
def local_workers(processes: int, *, yielding: bool = False) -> Iterator[Processes]:
    """`yielding` workers take only the time that this process leaves over."""
    # A fork has the rules loaded already, but is safe only on Linux and with no other thread.
    forks = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if forks else "spawn")
    executor = ProcessPoolExecutor(processes, context, _prepare, (yielding,))
    try:
        executor.submit(int)  # forks them now, before the caller starts a thread
        yield Processes(executor, processes)
    except BrokenProcessPool as error:
        raise ReplayError("a worker process was killed, perhaps for lack of memory; try fewer --jobs") from error
    finally:
        executor.shutdown(cancel_futures=True)


def _prepare(yielding: bool) -> None:
    if yielding and hasattr(os, "nice"):
        os.nice(_NICENESS)
    gc.freeze()  # so that inherited pages stay shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports an interruption
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
