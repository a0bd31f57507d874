"""A catalogue's records, all of which must be readable."""

from pathlib import Path

from replay.audit.reading import catalogue_rows
from replay.errors import ReplayError
from replay.importers import Unreadable
from replay.scenarios.records import Record


def read_catalogue(path: Path) -> list[Record]:
    found = []
    for row in catalogue_rows(path):
        if isinstance(row, Unreadable):
            raise ReplayError(f"{row.source}: {row.reason}")
        found.append(row.value)
    if not found:
        raise ReplayError(f"{path}: the catalogue has no records")
    return found
