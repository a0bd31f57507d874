"""Load a plug-in that a contract names. A worker that outlives an edit still runs the code that its caller read."""

import sys
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from replay.contract import Contract
from replay.conversation import short_hash
from replay.errors import ReplayError


def load_plugin(name: str, contract: Contract) -> ModuleType:
    try:
        return _from_file(name, contract) if name.endswith(".py") else _from_module(name, contract)
    except Exception as error:  # the project's own code
        raise ReplayError(f"cannot load the plug-in {name}: {type(error).__name__}: {error}") from error


def _from_file(name: str, contract: Contract) -> ModuleType:
    path = contract.folder.resolve() / name
    return _run(f"{path.stem}_{short_hash(path)}", path, _code(name, path, contract))


def _from_module(name: str, contract: Contract) -> ModuleType:
    module, imported = _imported(name)
    path = Path(module.__file__ or "")
    if imported is None or imported == (code := _code(name, path, contract)):
        return module
    return _run(name, path, code)


def _code(name: str, path: Path, contract: Contract) -> bytes:
    if name not in contract.plugin_code:
        contract.plugin_code[name] = path.read_bytes()
    return contract.plugin_code[name]


@cache
def _imported(name: str) -> tuple[ModuleType, bytes | None]:
    """With its code at that time, unless it has no source file."""
    module = import_module(name)
    path = Path(module.__file__ or "")
    return module, path.read_bytes() if path.suffix == ".py" and path.is_file() else None


@cache
def _run(name: str, path: Path, code: bytes) -> ModuleType:
    spec = spec_from_file_location(name, path)
    assert spec  # true of every path that ends in .py
    module = sys.modules[name] = module_from_spec(spec)
    exec(compile(code, path, "exec"), vars(module))
    return module
