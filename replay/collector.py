"""Settings for Python's cycle collector, which by default takes a third of a check's time."""

import atexit
import gc
from functools import cache

_YOUNG_OBJECTS = 200_000


@cache
def collect_rarely() -> None:
    """For a process that is ours. The Python API leaves its caller's settings alone."""
    gc.set_threshold(_YOUNG_OBJECTS, 20, 20)
    atexit.register(gc.freeze)  # the last collection would only put off the exit
