"""Time whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
REPLAY = Path(sys.executable).with_name("replay")


class Timing(NamedTuple):
    wall: float
    cpu: float  # with that of its workers
    megabytes: float  # the peak of its largest process

    def __str__(self) -> str:
        return f"{self.wall:7.2f} s wall {self.cpu:7.2f} s CPU {self.megabytes:5.0f} MB"


def timed(folder: str | Path, *command: object, feed: Iterable[bytes] = (), passes: Iterable[int] = (0, 1)) -> Timing:
    """Standard output goes to `out` in the folder. A command that fails has no timing."""
    with Path(folder, "out").open("wb") as out, Path(folder, "err").open("wb") as err:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdin=subprocess.PIPE, stdout=out, stderr=err)
        with process.stdin as stdin:
            stdin.writelines(feed)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    errors = Path(folder, "err").read_text()
    if process.returncode not in passes or any(sign in errors for sign in ("Traceback", "replay: ", "Usage: ")):
        sys.exit(f"{command} exited with {process.returncode}: {errors[-2000:]}")
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return Timing(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / megabyte)


def typical(timings: list[Timing]) -> Timing:
    return Timing(*map(median, zip(*timings, strict=True)))
