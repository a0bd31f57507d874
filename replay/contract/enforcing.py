"""Hold data against invariants, and work out its repair. `check` and the guard share this."""

import json
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from replay.contract.expressions import Scope, UndecidableError, evaluate, fields_read
from replay.contract.repairs import Change
from replay.contract.sections.invariants import Invariant
from replay.text import one_line

_REPAIRABLE = ("output", "args", "result")
_SHOWN = 3


def breach(invariant: Invariant, scope: Scope) -> str | None:
    """How the data breaks the invariant, or None if it does not. Raises UndecidableError."""
    if invariant.when and not evaluate(invariant.when, scope):
        return None
    if invariant.each is None:
        if evaluate(invariant.require, scope):
            return None
        fields = list(fields_read(invariant.require, scope).items())[:_SHOWN]
        return _sentence(invariant, ", ".join(f"{path} is {_shown(value)}" for path, value in fields))
    items = evaluate(invariant.each, scope)
    if not isinstance(items, list):
        raise UndecidableError(f"{invariant.each} is {'missing' if items is None else 'not a list'}")
    broken = [item for item in items if not evaluate(invariant.require, {**scope, "item": item})]
    if not broken:
        return None
    return _sentence(invariant, f"{len(broken)} of {len(items)} fail: {', '.join(map(_shown, broken[:_SHOWN]))}")


def repaired(invariants: Sequence[Invariant], scope: Scope) -> tuple[Scope, list[Change]]:
    """A repaired copy of the data, and the changes.

    A repair is kept only if it makes its invariant hold, and repairs run until none has more to do, so repairing the
    result changes nothing. Repairs that undo each other never settle; then the data is returned as it came.
    """
    repairable = [invariant for invariant in invariants if invariant.repairs]
    current, changes = scope, list[Change]()
    for _ in range(len(repairable) + 1):
        settled = len(changes)
        for invariant in repairable:
            if not _applies(invariant, current) or _holds(invariant, current):
                continue
            trial = {name: deepcopy(value) if name in _REPAIRABLE else value for name, value in current.items()}
            made = [change for repair in invariant.repairs for change in repair.apply(trial, invariant.name)]
            if made and _holds(invariant, trial):
                current = trial
                changes += made
        if len(changes) == settled:
            return current, changes
    return scope, []


def _holds(invariant: Invariant, scope: Scope) -> bool:
    try:
        return breach(invariant, scope) is None
    except UndecidableError:
        return False


def _applies(invariant: Invariant, scope: Scope) -> bool:
    """Nothing is repaired on a guess that the invariant applies."""
    try:
        return invariant.when is None or bool(evaluate(invariant.when, scope))
    except UndecidableError:
        return False


def _sentence(invariant: Invariant, detail: str) -> str:
    demand = invariant.reason or f"requires {' '.join(invariant.require.split())}"
    return f"{demand}; {detail}" if detail else demand


def _shown(value: Any) -> str:
    return "missing" if value is None else one_line(json.dumps(value, ensure_ascii=False, default=str), 80)
