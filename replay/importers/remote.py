"""Logs in object storage and on the web, through fsspec, which finds the credentials as each storage's tools do."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath, PurePosixPath
from typing import IO, Any, Self

import fsspec

from replay.errors import ReplayError

_WEB = ("http://", "https://")
_ARCHIVES = ("zip://", "tar://")
# A password or a signed query must not reach findings and the store.
_PASSWORD = re.compile(r"(?<=://)[^/@\s]*:[^/\s]*@")
_KEYS_IN_BUCKET = re.compile(r"\b(?:s3a?|gc?s)://(?!arn:)[^/@:]+:[^@]*@")
_QUERY = re.compile(r"(?<=\S)\?[^\s'\"]*=[^\s'\"]*")


@dataclass(frozen=True)
class RemoteFile:
    """As much of a `Path` as reading a log takes."""

    storage: Any = field(compare=False)
    path: str
    url: str
    is_listed: bool = field(default=True, compare=False)
    is_folder: bool = False  # one that holds no log

    def __str__(self) -> str:
        member, mark, archive = self.url.partition("::")
        # A listed name has no query, so a question mark is part of it.
        member = _PASSWORD.sub("", member) if self.is_listed else _without_secrets(member)
        return member + _without_secrets(mark + archive)

    @property
    def name(self) -> str:
        return str(self).partition("::")[0].rpartition("/")[2]

    def resolve(self) -> Self:
        return self

    @contextmanager
    def open(self, mode: str) -> Iterator[IO[bytes]]:
        if self.is_folder:
            raise IsADirectoryError
        streaming = {"block_size": 0} if self.url.startswith(_WEB) else {}  # not every server takes ranges
        with _as_os_error():
            file = self.storage.open(self.path, mode, **streaming)
        with file:
            yield io.BufferedReader(_Download(file))


def remote_files(url: str, may_be_log: Callable[[PurePath], bool]) -> list[RemoteFile]:
    """A URL that names nothing is returned as it is, and then fails to open."""
    if url.startswith(_ARCHIVES) and "::" not in url:
        raise ReplayError(f"{_without_secrets(url)}: name the archive last, as in zip://::logs.zip")
    if _KEYS_IN_BUCKET.search(url):
        raise ReplayError("a bucket's URL takes no keys; give them as its own tools do, such as in AWS_ACCESS_KEY_ID")
    try:
        with _as_os_error():
            storage, root = fsspec.core.url_to_fs(url)
            is_listable = not url.startswith(_WEB)
            found = _listed(storage, root, may_be_log) if is_listable else []
            if root and url.startswith("tar://"):  # `tar -C logs .` names its members so
                found += _listed(storage, f"./{root}", may_be_log)
            is_folder = is_listable and not found and storage.isdir(root)
    except OSError as error:
        raise ReplayError(f"{_without_secrets(url)}: {error}") from error
    within = "".join(url.partition("::")[1:])  # the archive, where the files are its members
    files = [RemoteFile(storage, p, storage.unstrip_protocol(p) + within) for p in sorted(found, key=PurePosixPath)]
    return files or [RemoteFile(storage, root, url, is_listed=False, is_folder=is_folder)]


def _listed(storage: Any, root: str, may_be_log: Callable[[PurePath], bool]) -> list[str]:
    paths: list[str] = []
    for place in storage.glob(root) if fsspec.core.has_magic(root) and not storage.exists(root) else [root]:
        if _hidden_parts(place) > _hidden_parts(root):  # as in a shell, only a pattern with a dot finds them
            continue
        # A file is found in itself. S3's console marks a folder with an empty object whose key ends in a slash.
        inside = (path for path in storage.find(place) if not path.endswith("/"))
        paths += (path for path in inside if may_be_log(PurePosixPath(path.removeprefix(place).lstrip("/"))))
    return paths


def _hidden_parts(path: str) -> int:
    return sum(part.startswith(".") for part in PurePosixPath(path).parts)


class _Download(io.RawIOBase):
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _as_os_error():
            chunk = self._file.read(len(buffer))
        buffer[: len(chunk)] = chunk
        return len(chunk)


@contextmanager
def _as_os_error() -> Iterator[None]:
    """Each storage's library has errors of its own."""
    try:
        yield
    except FileNotFoundError as error:
        raise OSError("not found, or not reachable") from error
    except Exception as error:
        raise OSError(_without_secrets(str(error)) or type(error).__name__) from error


def _without_secrets(text: str) -> str:
    return _QUERY.sub("", _PASSWORD.sub("", text))
