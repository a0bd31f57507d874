"""Key bindings. The key bar, the help and the command palette are all made from them."""

import asyncio

from textual.binding import Binding
from textual.dom import DOMNode


def key(keys: str, action: str, name: str, explanation: str, *, show: bool = False) -> Binding:
    """With priority, a key takes effect before the next is read, so typing ahead cannot judge the wrong finding."""
    return Binding(keys, action, name, tooltip=explanation, show=show, priority=True, id=action)


async def typed_keys_taken(field: DOMNode | None) -> None:
    """Letters wait in the field's own queue, and a key with priority would overtake them."""
    taken = asyncio.Event()
    if field and field.call_later(taken.set):
        await taken.wait()


def keys_of(node: DOMNode) -> list[Binding]:
    """The node's own first, then those that it inherits."""
    declared = (binding for kind in type(node).__mro__ for binding in vars(kind).get("BINDINGS", ()))
    ours: dict[str, Binding] = {}
    for binding in declared:
        if isinstance(binding, Binding) and binding.id and binding.tooltip:
            ours.setdefault(binding.key, binding)
    return list(ours.values())


def spelled(binding: Binding) -> list[str]:
    """Its keys as they are printed."""
    return [_SPELLINGS.get(name, name) for name in binding.key.split(",")]


_SPELLINGS = {
    "question_mark": "?",
    "slash": "/",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "escape": "esc",
    "pageup": "pgup",
    "pagedown": "pgdn",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
}
