"""The patterns in `phrases.toml`."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any


@cache
def pattern(name: str) -> re.Pattern[str]:
    """`name` is a key, or `table.key`."""
    listed = _listed()
    for part in name.split("."):
        listed = listed[part]
    return re.compile("|".join(f"(?:{alternative})" for alternative in listed))


@lru_cache(maxsize=16384)
def matches(name: str, field: str) -> bool:
    return bool(pattern(name).search(field))


def topics() -> list[str]:
    return list(_listed()["asks"])


@cache
def _listed() -> Any:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
