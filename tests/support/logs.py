"""Short ways to write conversations in tests."""

import json
from pathlib import Path

import pytest

from replay.checking import Checker
from replay.contract import Contract
from replay.importers import openai_chat

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
SAMPLE = ROOT / "logs_sample" / "conversations.jsonl"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the benchmark data in ../shared is absent")


def user(text):
    return [{"role": "user", "content": text}]


def says(text):
    return [{"role": "assistant", "content": text}]


def calls(tool, arguments=None, result='{"ok": true}', call_id="c1"):
    """A call and its result: two messages."""
    function = {"name": tool, "arguments": json.dumps(arguments or {}, ensure_ascii=False)}
    content = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    return [
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": call_id, "type": "function", "function": function}],
        },
        {"role": "tool", "tool_call_id": call_id, "content": content},
    ]


def log(*parts, tools=("create_quote", "send_email", "cancel_order", "get_order"), id="chat", **fields):
    """An OpenAI Chat record. A tool is a name or a schema; `tools=None` records no tool list."""
    record = {"id": id, "messages": [message for part in parts for message in part], **fields}
    if tools is not None:
        record["tools"] = [{"type": "function", "function": {"name": t} if isinstance(t, str) else t} for t in tools]
    return record


def conversation(*parts, **fields):
    return openai_chat.read(log(*parts, **fields))


def findings(rule, *parts, contract=None, **fields):
    return Checker(Contract.from_data(contract or {}), [rule]).check(conversation(*parts, **fields)).findings


def write_jsonl(path, *records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return str(path)
