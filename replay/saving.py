"""Writing the files that users keep: goldens, responses, reports."""

import os
from pathlib import Path

from replay.errors import ReplayError


def write_text(path: Path, text: str) -> None:
    """The file is whole or unchanged, whenever the process ends."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(text, encoding="utf-8", newline="\n")
        draft.replace(target)
    except OSError as error:
        raise ReplayError(f"cannot write {path}: {error.strerror}") from error
