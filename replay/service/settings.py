"""What a service is started with."""

from dataclasses import dataclass, field
from pathlib import Path

from replay.api.checks import CheckOptions
from replay.api.traces import Waiting


@dataclass(frozen=True, kw_only=True)
class Settings:
    db: Path
    options: CheckOptions = field(default_factory=CheckOptions)
    waiting: Waiting = field(default_factory=Waiting)
    token: str | None = field(default=None, repr=False)
    loopback: bool = True  # only local names are then taken in Host
    body_bytes: int = 16 * 2**20  # before and after decompression
    body_seconds: float = 30
    requests: int = 128  # in progress at once
