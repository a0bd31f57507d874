"""The fields of a tool's arguments or result, with their names as words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from replay.language.folding import composed

_BOUNDARY = re.compile(r"[_\-.\s]+|(?<=[a-z0-9])(?=[A-Z])")
_DEPTH = 3
_LEAVES = 600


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


def leaves(data: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value with the key that it is under; the first few hundred."""
    stack = [(key, data)]
    for _ in range(_LEAVES):
        if not stack:
            return
        key, value = stack.pop()
        if isinstance(value, dict):
            stack += [(str(name), inner) for name, inner in reversed(value.items())]
        elif isinstance(value, list):
            stack += [(key, inner) for inner in reversed(value[:_LEAVES])]
        else:
            yield key, composed(value) if isinstance(value, str) else value
