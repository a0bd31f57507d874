"""Entry points, at next to no cost where no installed package declares one."""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from replay.errors import ReplayError


@cache
def load_entry_points(group: str) -> list[Any]:
    """The objects that installed packages name in this group."""
    if not _declared(group):
        return []
    from importlib.metadata import entry_points

    loaded = []
    for entry in entry_points(group=group):
        try:
            loaded.append(entry.load())
        except Exception as error:  # another package's code
            raise ReplayError(f"cannot load the plug-in {entry.value} ({group}): {error!r}") from error
    return loaded


def _declared(group: str) -> bool:
    """importlib.metadata takes ten times as long to import and parse every package's file as this takes to look."""
    for folder in filter(os.path.isdir, (entry or "." for entry in sys.path)):
        with suppress(OSError):
            for file in Path(folder).glob("*-info/entry_points.txt"):
                if group.encode() in file.read_bytes():
                    return True
    return False
