"""Find the goldens that the user means, and the contract that governs each."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from replay.contract import DEFAULT_CONTRACT
from replay.conversation import Conversation
from replay.errors import ReplayError
from replay.goldens import is_golden
from replay.goldens.layout import read_golden
from replay.importers import Unreadable


def golden_files(paths: Iterable[str | Path]) -> list[Path]:
    """A folder is searched in depth. Any other path is taken for a golden, so that a misspelt one is reported."""
    found = (sorted(filter(is_golden, path.rglob("*"))) if path.is_dir() else [path] for path in map(Path, paths))
    return list(dict.fromkeys(file for files in found for file in files))


def golden_conversations(paths: Iterable[str | Path]) -> Iterator[Conversation | Unreadable]:
    """Each golden's recording, with its file as `source`."""
    for file in golden_files(paths):
        try:
            yield read_golden(file).conversation
        except ReplayError as error:
            yield Unreadable(str(file), str(error))


def nearest_contract(folder: Path) -> Path | None:
    """In the folder or above it, as far up as the repository's root or the working directory."""
    for place in (folder.resolve(), *folder.resolve().parents):
        if (place / DEFAULT_CONTRACT).is_file():
            return place / DEFAULT_CONTRACT
        if place == Path.cwd() or (place / ".git").exists():
            break
    return None
