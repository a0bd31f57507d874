"""What goldens are replayed with."""

from dataclasses import dataclass
from pathlib import Path

from replay.checking import Checker
from replay.contract.sections.goldens import Current
from replay.conversation import short_hash
from replay.engine.candidate import Candidate
from replay.engine.settings import RunSettings
from replay.errors import ReplayError


@dataclass(frozen=True)
class Project:
    candidate: Candidate
    checker: Checker
    settings: RunSettings
    setup: dict[str, str] | None  # what responses are recorded under; None where they cannot be trusted later


def setup_of(current: Current, settings: RunSettings, folder: Path) -> dict[str, str] | None:
    """An agent's code can change under the same name, so its responses count only with a digest of that code."""
    if current.agent and not current.agent_files:
        return None
    digested = {
        "endpoint": current.api_base,
        "parameters": sorted(current.parameters.items()),
        "prompt": settings.prompt,
        "tools": settings.tools,
        "agent": current.agent and (current.agent, *(_contents(folder, glob) for glob in current.agent_files)),
    }
    named = {"model": current.model} if current.model else {}
    return named | {name: short_hash(value) for name, value in digested.items() if value}


def _contents(folder: Path, glob: str) -> list[bytes]:
    files = sorted(file for file in folder.glob(glob) if file.is_file() and "__pycache__" not in file.parts)
    if not files:
        raise ReplayError(f"[goldens] agent_files: no file matches {glob!r}")
    return [file.read_bytes().replace(b"\r\n", b"\n") for file in files]  # git may check them out either way
