"""The fields of a tool's arguments or result, with their names as words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

_BOUNDARY = re.compile(r"[_\-.\s]+|(?<=[a-z0-9])(?=[A-Z])")
_DEPTH = 3


@lru_cache(maxsize=4096)
def spelt_out(name: object) -> str:
    """`maxDiscount_pct` as `max discount pct`."""
    return _BOUNDARY.sub(" ", str(name)).lower().strip()


def own_fields(record: Any, prefix: str = "", depth: int = _DEPTH) -> Iterator[tuple[str, Any]]:
    """The scalars of a record and of the objects in it, each with its spelt-out path. Lists hold other records."""
    if isinstance(record, dict) and depth:
        for key, value in record.items():
            if isinstance(value, dict):
                yield from own_fields(value, f"{prefix}{spelt_out(key)} ", depth - 1)
            elif value is not None and not isinstance(value, list):
                yield prefix + spelt_out(key), value
