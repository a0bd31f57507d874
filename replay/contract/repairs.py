"""A repair: one declared change to the data that an invariant is about."""

import json
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, Literal

from msgspec import UNSET, Struct

_EVERY = "*"


class Change(Struct, frozen=True):
    invariant: str
    action: Literal["default", "clamp", "set"]
    path: str  # such as output.items.0.quantity
    before: str | None  # as JSON; None where the field was absent
    after: str

    def diff(self) -> list[str]:
        removed = [] if self.before is None else [f"- {self.path}: {self.before}"]
        return [*removed, f"+ {self.path}: {self.after}"]


class Repair(Struct, forbid_unknown_fields=True):
    """One of `default`, `clamp` and `set` names the field by a dotted path, in which `*` is every item."""

    default: str | None = None  # to `value`, where the field is absent or null
    clamp: str | None = None  # between `min` and `max`
    set: str | None = None  # to `value`
    value: Any = UNSET
    min: int | float | None = None
    max: int | float | None = None

    def __post_init__(self) -> None:
        if sum(map(bool, (self.default, self.clamp, self.set))) != 1:
            raise ValueError("a repair needs exactly one of `default`, `clamp` and `set`")
        limits = [limit for limit in (self.min, self.max) if limit is not None]
        if self.clamp and (not limits or limits != sorted(limits) or self.value is not UNSET):
            raise ValueError("`clamp` takes `min`, `max` or both, in that order of size, and no `value`")
        if not self.clamp and (limits or self.value is UNSET):
            raise ValueError("`default` and `set` take a `value`, and no `min` or `max`")
        if len(self.path) < 2 or not all(self.path):
            raise ValueError("a repair names a field, such as `output.score` or `args.discount`")
        json.dumps(self.max if self.clamp else self.value)  # a TOML date is no JSON value

    @property
    def path(self) -> list[str]:
        return (self.default or self.clamp or self.set or "").split(".")

    def apply(self, data: dict[str, Any], invariant: str) -> Iterator[Change]:
        """Changes `data` in place."""
        for owner, key, path in _fields(data, self.path, create=not self.clamp):
            present = isinstance(owner, list) or key in owner
            value = owner[key] if present else None
            repaired = self._repaired(value)
            before, after = (json.dumps(side, ensure_ascii=False) for side in (value, repaired))
            if after != before:
                owner[key] = deepcopy(repaired)
                action: Any = "default" if self.default else "clamp" if self.clamp else "set"
                yield Change(invariant, action, path, before if present else None, after)

    def _repaired(self, value: Any) -> Any:
        if not self.clamp:
            return self.value if self.set or value is None else value
        if type(value) not in (int, float):
            return value
        if self.min is not None and value < self.min:
            return self.min
        return self.max if self.max is not None and value > self.max else value


def _fields(owner: Any, path: list[str], *, create: bool, seen: str = "") -> Iterator[tuple[Any, Any, str]]:
    """The container, key and full path of each field at `path`. `create` adds the objects missing on the way."""
    step, *rest = path
    keys: list[Any] = []
    if isinstance(owner, dict):
        keys = list(owner) if step == _EVERY else [step]
    elif isinstance(owner, list):
        keys = [index for index in range(len(owner)) if step in (_EVERY, str(index))]
    for key in keys:
        if not rest:
            yield owner, key, f"{seen}{key}"
            continue
        if isinstance(owner, dict) and owner.get(key) is None:
            if not create or any(later == _EVERY or later.isdigit() for later in rest):
                continue
            owner[key] = {}
        yield from _fields(owner[key], rest, create=create, seen=f"{seen}{key}.")
