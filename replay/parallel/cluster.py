"""Workers on a Dask cluster. Its scheduler gives the items of a worker that dies to another."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version
from typing import Any

from replay.errors import ReplayError
from replay.parallel import Pending
from replay.parallel.task import perform

_DISTRIBUTION = "saiddone"
_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60
_RECOUNT_SECONDS = 5


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads, self._counted = 1, float("-inf")

    def count(self) -> int:
        """Workers may come and go."""
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            self._threads, self._counted = max(1, sum(self._client.nthreads().values())), time.monotonic()
        return self._threads

    def submit(self, work: bytes, item: bytes) -> Pending:
        pending: Pending = self._client.submit(perform, work, item, pure=False)
        return pending


@contextmanager
def cluster_workers(address: str) -> Iterator[Cluster]:
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise ReplayError(f"--cluster needs Dask: pip install '{_DISTRIBUTION}[cluster]'") from error
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it logs a traceback for what it also raises
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ReplayError(f"no Dask scheduler answers at {address}: {error}") from error
    try:
        _require_same_release(client, address)
        yield Cluster(client)
    except (
        distributed.KilledWorker,
        distributed.comm.CommClosedError,
        distributed.client.ClosedClientError,
        CancelledError,
    ) as error:
        raise ReplayError(f"the cluster at {address} failed: {error}") from error
    finally:
        client.close()


def _require_same_release(client: Any, address: str) -> None:
    """Another release has other rules, and findings would depend on who got a shard."""
    try:
        client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
    except TimeoutError as error:
        raise ReplayError(f"the cluster at {address} has had no worker for {_FIRST_WORKER_SECONDS} s") from error
    ours = version(_DISTRIBUTION)
    for worker, theirs in client.run(version, _DISTRIBUTION, on_error="return").items():
        if theirs != ours:
            raise ReplayError(f"the worker at {worker} needs {_DISTRIBUTION}=={ours} installed; it has: {theirs}")
