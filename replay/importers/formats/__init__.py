"""Tell a record's format by its keys, and load that format's module only then.

A format has `read(record, source)`, which yields whole conversations, or else fragments. Fragments wait until every
file has been read, and then go to the format's `assemble(fragments)`. Other packages add a format under the entry
point group `replay.importers`; theirs also has `recognises(record)`.
"""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import Any, Protocol, cast

from replay.entry_points import load_entry_points
from replay.importers.envelope import conversation_id, history_of
from replay.importers.messages import is_message, role_named
from replay.importers.values import Data, first, inside

ENTRY_POINTS = "replay.importers"
REPLY_KEYS = ("response", "response_body", "output", "completion", "choices", "candidates")

# A record that has all the keys of one of the sets is of that format.
_SIGNS = {
    "otlp": [{"resourceSpans"}, {"resourceLogs"}, {"resourceMetrics"}, {"context", "attributes", "start_time"}],
    "langsmith": [{"post"}, {"patch"}, {"dotted_order"}, {"run_type", "id"}],
    "langfuse": [{"observations"}, {"traceId", "startTime", "type"}],
    "openai_agents": [{"span_data"}, {"workflow_name", "object"}],
    "request_log": [
        {"call_type", "messages"},
        {"request", "response"},
        {"request_body", "response_body"},
        {"schemaType", "modelId", "input"},
    ],
    "inspect": [{"eval", "plan"}, {"eval", "samples"}],
    "tau": [{"traj", "task_id"}],
    "tau2": [{"simulations"}, {"simulation_index"}, {"termination_reason", "task_id", "reward_info"}],
    "atif": [{"schema_version", "steps"}],
    "codex": [{"type", "payload", "timestamp"}],
    "claude_code": [{"parentUuid"}, {"leafUuid"}, {"parent_tool_use_id"}, {"type", "subtype", "session_id"}],
}
_TELLING_KEYS = {key for signs in _SIGNS.values() for sign in signs for key in sign} - {"id", "messages", "timestamp"}
_WRAPPERS = ("data", "conversations", "runs", "traces", "spans", "records", "rows", "items", "logs", "sessions")


class Format(Protocol):
    def read(self, record: Any, source: str) -> Iterable[Any]: ...


def format_of(record: Any) -> Format | None:
    name = _built_in(record) if isinstance(record, dict) else _list_format(record)
    return load_format(name) if name else None


def added_format_of(record: Any) -> Format | None:
    return next((cast(Format, added) for added in load_entry_points(ENTRY_POINTS) if added.recognises(record)), None)


def wrapped_records(record: Any) -> list[Any] | None:
    """The records of a list, or of an object that is only their container, such as a page of an API."""
    lists = (record.get(key) for key in _WRAPPERS) if isinstance(record, dict) else [record]
    return next((records for records in lists if isinstance(records, list) and records), None)


def begins_history(item: Any) -> bool:
    """Whether an array that begins so is one conversation. Messages that each name theirs are rows of many."""
    return is_message(item) and ("kind" in item or not conversation_id(item)) and not _is_history(history_of(item))


@cache
def load_format(name: str) -> Format:
    return cast(Format, import_module(f"{__name__}.{name}"))


def _built_in(record: Data) -> str | None:
    if not _TELLING_KEYS.isdisjoint(record):
        for name, signs in _SIGNS.items():
            if any(sign <= record.keys() for sign in signs):
                return name
        if _is_session_note(record):
            return "claude_code"
    history = history_of(record) or history_of(inside(record, "values") or inside(record, "channel_values"))
    if not record.keys().isdisjoint(REPLY_KEYS) and _awaits_reply(record, history):
        return "request_log"
    if isinstance(record.get("messages"), list) or (history and is_message(history[0])):
        return "history"
    return None


def _list_format(record: Any) -> str | None:
    if not _is_history(record):
        return None
    return "pydantic_ai" if "kind" in record[0] and conversation_id(record[0]) else "history"


def _awaits_reply(record: Data, history: list[Any] | None) -> bool:
    """Whether the record's reply is still to be added to its history."""
    if not history:
        return isinstance(first(record, "input", "prompt"), str) and not record.keys() & {"role", "tool", "tool_name"}
    return is_message(history[0]) and role_named(first(history[-1], "role", "from", "type")) != "assistant"


def _is_history(record: Any) -> bool:
    return isinstance(record, list) and bool(record) and is_message(record[0])


def _is_session_note(record: Data) -> bool:
    """Claude Code's lines that hold no message."""
    if record.get("type") in ("file-history-snapshot", "queue-operation"):
        return True
    return {"type", "sessionId"} <= record.keys() and not first(
        record, "role", "content", "text", "message", "messages"
    )
