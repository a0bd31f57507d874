"""Read a contract. Each top-level key is the module of that name in `sections`, which declares its shape."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

import msgspec

from replay.discovery import module_names
from replay.errors import ReplayError, UnknownNameError
from replay.files import read_text

DEFAULT_CONTRACT = Path("replay.toml")
_SECTIONS = "replay.contract.sections"

T = TypeVar("T")


@dataclass(frozen=True)
class Section(Generic[T]):
    key: str
    shape: type[T]
    default: Callable[[], T]


@dataclass(frozen=True, eq=False)
class Contract:
    sections: Mapping[str, Any] = field(default_factory=dict)
    folder: Path = Path()  # paths in the contract start here
    # By name, as first read, so that another process that is given the contract runs the same rules.
    plugin_code: dict[str, bytes] = field(default_factory=dict, repr=False)

    def __getitem__(self, section: Section[T]) -> T:
        return cast(T, self.sections[section.key]) if section.key in self.sections else section.default()

    @classmethod
    def from_data(cls, data: Mapping[str, Any], folder: Path = Path()) -> "Contract":
        return cls({key: _convert(key, value) for key, value in data.items()}, folder)


def load_contract(path: str | Path | None = None) -> Contract:
    """The named file; else `replay.toml` in the working directory; else the empty contract."""
    if path is None and not DEFAULT_CONTRACT.exists():
        return Contract()
    file = Path(path or DEFAULT_CONTRACT)
    text = read_text(file)
    try:
        return Contract.from_data(tomllib.loads(text), file.parent)
    except (tomllib.TOMLDecodeError, ReplayError) as error:
        raise ReplayError(f"{file}: {error}") from error


def _convert(key: str, value: Any) -> Any:
    known = module_names(_SECTIONS)
    if key not in known:
        raise UnknownNameError("key", key, known)
    try:
        return msgspec.convert(value, import_module(f"{_SECTIONS}.{key}").SECTION.shape)
    except msgspec.ValidationError as error:
        raise ReplayError(f"[{key}]: {error}".replace("`$", f"`{key}")) from error
