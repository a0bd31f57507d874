"""Which calls were added, dropped or changed."""

from typing import Any, Literal

from msgspec import Struct

from replay.compare.surplus import surplus
from replay.conversation import Call


class ArgumentChange(Struct, frozen=True):
    path: str
    before: Any
    after: Any


class CallChange(Struct, frozen=True):
    change: Literal["added", "dropped", "changed"]
    tool: str
    before: Any = None  # the arguments
    after: Any = None
    arguments: tuple[ArgumentChange, ...] = ()
    loose: bool = False  # the calls differ only in free text or ignored arguments


def diff_calls(before: list[Call], after: list[Call]) -> list[CallChange]:
    """Order does not count. Calls to one tool that are left over pair up as changes."""
    dropped, added = _lacking(before, after), _lacking(after, before)
    changes = []
    for tool, arguments in dropped:
        rivals = [(_diff_arguments(arguments, new), new) for name, new in added if name == tool]
        if rivals:
            differences, nearest = min(rivals, key=lambda rival: len(rival[0]))
            added.remove((tool, nearest))
            changes.append(CallChange("changed", tool, arguments, nearest, differences))
        else:
            changes.append(CallChange("dropped", tool, before=arguments))
    return changes + [CallChange("added", tool, after=arguments) for tool, arguments in added]


def _lacking(calls: list[Call], others: list[Call]) -> list[tuple[str, Any]]:
    return [(call.name, call.parsed_arguments()) for call in surplus(calls, others, Call.signature)]


def _diff_arguments(before: Any, after: Any) -> tuple[ArgumentChange, ...]:
    from deepdiff import DeepDiff
    from deepdiff.helper import notpresent

    # Without the threshold, objects with few keys in common collapse into one change at the root.
    tree = DeepDiff(before, after, view="tree", threshold_to_diff_deeper=0)
    changes = [
        ArgumentChange(
            ".".join(map(str, level.path(output_format="list"))) or "(all)",
            None if level.t1 is notpresent else level.t1,
            None if level.t2 is notpresent else level.t2,
        )
        for levels in tree.values()
        for level in levels
        if level.t1 != level.t2 or isinstance(level.t1, bool) != isinstance(level.t2, bool)
    ]
    return tuple(sorted(changes, key=lambda change: change.path))
