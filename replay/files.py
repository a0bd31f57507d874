"""Reading the small text files that users name: prompts, contracts, tool lists."""

from pathlib import Path

from replay.errors import ReplayError


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ReplayError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise ReplayError(f"{path}: {error.strerror}") from error
