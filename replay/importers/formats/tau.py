"""Result files of τ-bench. Its `act` and `react` agents write calls, replies and results as text."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from replay.conversation import Conversation
from replay.importers.formats.history import read_conversation
from replay.importers.values import Data, as_data, as_list, as_text, first, inside, load_json

_TOOLS = "\n#Available tools\n"  # in the prompt of those agents, before one line of schemas
_RESULT = "API output: "


def read(trial: Data, source: str) -> Iterator[Conversation]:
    messages = as_list(trial["traj"])
    if not messages:
        cause = as_text(inside(trial, "info").get("error"))[:200] or "no cause is recorded"
        raise ValueError(f"the trial of task {trial['task_id']} ended with no messages: {cause}")
    _, has_actions, listed = as_text(first(messages[0], "content")).partition(_TOOLS)
    if has_actions:
        tools = as_data(listed.partition("\n")[0])
        trial = trial | {"traj": list(_as_chat(messages)), "tools": tools if isinstance(tools, list) else None}
    yield read_conversation(trial, source)


def _as_chat(messages: list[Data]) -> Iterator[Data]:
    said: Data = {}
    for message in messages:
        text = as_text(message.get("content"))
        if message["role"] == "assistant":
            said = _action(text.rpartition("Action:")[2].strip())  # what precedes it is reasoning
        elif "tool_calls" in said and text.startswith(_RESULT):
            said = {"role": "tool", "content": text.removeprefix(_RESULT)}
        else:
            said = message
        yield said


def _action(written: str) -> Data:
    """As the harness does, take what is not JSON for a reply."""
    action: Any = None
    with suppress(ValueError):
        action = load_json(written)
    if first(action, "name") not in (None, "respond"):
        return {"role": "assistant", "tool_calls": [action]}
    return {"role": "assistant", "content": as_text(inside(action, "arguments").get("content", written))}
