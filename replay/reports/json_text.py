"""JSON output."""

import re
from typing import Any

import msgspec

from replay.text import UNSAFE_CHARACTERS


def to_json(data: Any, *, indent: int = 2) -> str:
    """Characters that a terminal would obey are escaped; JSON itself demands that only of some."""
    text = msgspec.json.format(msgspec.json.encode(data), indent=indent).decode()
    return re.sub(UNSAFE_CHARACTERS, lambda found: f"\\u{ord(found[0]):04x}", text)
