"""Find the log files that paths and URLs name."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from stat import S_ISDIR, S_ISREG
from typing import TYPE_CHECKING, TypeAlias

from replay.importers.streams import RefusedError, open_log

if TYPE_CHECKING:
    from replay.importers.remote import RemoteFile

LogFile: TypeAlias = "Path | RemoteFile"

_URL = re.compile(r"[a-z][a-z0-9+]+://")
_NOT_LOGS = {".md", ".rst", ".toml", ".yaml", ".yml", ".py", ".pyc", ".sh", ".html", ".png", ".jpg", ".svg", ".pdf"}
_NOT_LOGS |= {".jpeg", ".gif", ".webp", ".docx", ".pptx", ".css", ".js", ".ts", ".go", ".java", ".ipynb"}
_NOT_LOGS |= {".db-wal", ".db-shm", ".sqlite-wal", ".sqlite-shm", ".lock"}
_NOTICE_NAME = re.compile(r"(licen[cs]es?|copying|notice|readme|changelog|authors)(-\w+)?", re.IGNORECASE)
_LICENCE_TITLE = re.compile(rb"\s*(copyright\b|[\w .-]*\blicen[cs]e\b[\w .,()-]*\r?\n)", re.IGNORECASE)


def find_logs(paths: Iterable[str | Path]) -> list[LogFile]:
    """Like `log_files`, and a URL may name a file, a folder or a pattern in any storage that fsspec reads."""
    files: list[LogFile] = []
    for path in paths:
        found: Sequence[LogFile]
        if isinstance(path, str) and _URL.match(path):
            from replay.importers.remote import remote_files

            found = remote_files(path, _may_be_log)
            found = [file for file in found if file.url == path or not _is_notice(file)] or found
        else:
            found = log_files([path])
        files += found
    return list(dict.fromkeys(files))


def log_files(paths: Iterable[str | Path]) -> list[Path]:
    """Each file once. In a folder, all are logs but hidden files, documents, licences, pictures and code."""
    files: list[Path] = []
    for path in map(Path, paths):
        inside = _files_in(path) if path.is_dir() else ()
        files += sorted(file for file in inside if not _is_notice(file)) or [path]
    return list(dict.fromkeys(files))


def _files_in(folder: Path) -> Iterator[Path]:
    """Links are followed, to each file once. A closed folder or a broken link is given too, and then fails to open."""
    waiting, seen = deque([folder]), set()
    while waiting:
        path = waiting.popleft()
        try:
            status = path.stat()
            if (identity := (status.st_dev, status.st_ino or path)) in seen:
                continue
            seen.add(identity)
            if S_ISREG(status.st_mode) and _may_be_log(PurePath(path.name)):
                yield path
            for entry in sorted(path.iterdir()) if S_ISDIR(status.st_mode) else ():
                if not entry.name.startswith("."):  # links wait, so that a file goes by its own name
                    (waiting.append if entry.is_symlink() else waiting.appendleft)(entry)
        except OSError:
            if os.path.lexists(path) and _may_be_log(PurePath(path.name)):
                yield path


def _is_notice(file: LogFile) -> bool:
    """A licence or a read-me in plain text. Its name is not enough: an assistant may sell licences."""
    path = PurePath(str(file).partition("::")[0])
    is_named = bool(_NOTICE_NAME.fullmatch(path.stem))
    if path.suffix.lower() in ("", ".txt") and (is_named or _NOTICE_NAME.fullmatch(path.parent.name)):
        with suppress(OSError, RefusedError), file.open("rb") as opened:
            kind, stream = open_log(opened)
            return kind == "text" and (is_named or bool(_LICENCE_TITLE.match(stream.read(200))))
    return False


def _may_be_log(in_folder: PurePath) -> bool:
    return not any(part.startswith(".") for part in in_folder.parts) and in_folder.suffix.lower() not in _NOT_LOGS
