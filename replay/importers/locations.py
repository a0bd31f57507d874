"""Find the log files that paths and URLs name."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from replay.importers.remote import RemoteFile

LogFile: TypeAlias = "Path | RemoteFile"

_URL = re.compile(r"[a-z][a-z0-9+]+://")
_NOT_LOGS = {".md", ".rst", ".toml", ".yaml", ".yml", ".py", ".pyc", ".sh", ".html", ".png", ".jpg", ".svg", ".pdf"}
_NOT_LOGS |= {".db-wal", ".db-shm", ".sqlite-wal", ".sqlite-shm", ".lock"}


def find_logs(paths: Iterable[str | Path]) -> list[LogFile]:
    """Like `log_files`, and a URL may name a file, a folder or a pattern in any storage that fsspec reads."""
    files: list[LogFile] = []
    for path in paths:
        found: Sequence[LogFile]
        if isinstance(path, str) and _URL.match(path):
            from replay.importers.remote import remote_files

            found = remote_files(path, _may_be_log)
        else:
            found = log_files([path])
        files += found
    return list(dict.fromkeys(files))


def log_files(paths: Iterable[str | Path]) -> list[Path]:
    """Each file once. In a folder, all are logs but hidden files, documents, pictures and code."""
    files: list[Path] = []
    for path in map(Path, paths):
        inside = path.rglob("*") if path.is_dir() else ()
        files += sorted(file for file in inside if _may_be_log(file.relative_to(path)) and file.is_file()) or [path]
    return list(dict.fromkeys(files))


def _may_be_log(in_folder: PurePath) -> bool:
    return not any(part.startswith(".") for part in in_folder.parts) and in_folder.suffix.lower() not in _NOT_LOGS
