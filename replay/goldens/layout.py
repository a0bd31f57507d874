"""A golden as a file. A call stands with its result, and what a turn must do stands with the user's message."""

import json
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import yaml
from msgspec import UNSET, Struct

from replay.conversation import Call, Conversation, Mark, Message, Role, Tool, exchanges
from replay.errors import ReplayError
from replay.files import read_text
from replay.goldens import yaml_files
from replay.goldens.golden import Expected, Golden
from replay.saving import write_text

_HEADER = "# `replay test` replays each user message that has `expect`: the calls that may and must change state.\n"
_SPEAKERS: tuple[Role, ...] = ("system", "user", "assistant")
_DEEPEST_AS_DATA = 80  # deeper JSON stays text, since the reader limits nesting


class _Call(Struct, omit_defaults=True, forbid_unknown_fields=True):
    tool: str
    arguments: dict[str, Any] | str = {}
    result: Any = UNSET
    outcome: Mark | None = None


class _Entry(Struct, omit_defaults=True, forbid_unknown_fields=True):
    system: str | None = None
    user: str | None = None
    assistant: str | None = None
    expect: list[_Call] | None = None
    calls: list[_Call] = []
    offered: list[str] | None = None
    claims: Any = None

    def __post_init__(self) -> None:
        speakers = {role for role in _SPEAKERS if getattr(self, role) is not None}
        if len(speakers | ({"assistant"} if self.calls else set())) != 1:
            raise ValueError("a message needs one of `system`, `user` and `assistant` (or `calls`)")
        if self.expect is not None and self.user is None:
            raise ValueError("`expect` belongs on a `user` message")
        if self.claims is not None and speakers - {"assistant"}:
            raise ValueError("`claims` belongs on an `assistant` message")


class _File(Struct, omit_defaults=True, forbid_unknown_fields=True, kw_only=True):
    golden: Literal[1]  # the version of this layout
    id: str
    note: str = ""
    time: str | None = None
    tags: list[str] = []
    gaps: list[str] = []
    metadata: dict[str, Any] = {}
    messages: list[_Entry]
    tools: list[Tool] | None = None


def golden_text(golden: Golden) -> str:
    conversation = golden.conversation
    content = _File(
        golden=1,
        id=conversation.id,
        note=golden.note,
        time=conversation.time,
        tags=list(conversation.tags),
        gaps=list(conversation.gaps),
        metadata=conversation.metadata,
        messages=list(_entries(golden)),
        tools=conversation.tools,
    )
    return _HEADER + yaml_files.dump(content)


def read_golden(path: Path) -> Golden:
    content, root = yaml_files.load(path, _File)
    messages: list[Message] = []
    asked: dict[int, tuple[list[_Call], int]] = {}  # by the index of the answer's first message
    for entry, node in zip(content.messages, yaml_files.child(root, "messages")[1].value, strict=True):
        messages += _messages(entry, len(messages))
        if entry.expect is not None:
            asked[len(messages)] = entry.expect, node.start_mark.line + 1
    conversation = Conversation(
        content.id,
        messages,
        content.tools,
        time=content.time,
        tags=tuple(content.tags),
        metadata=content.metadata,
        gaps=tuple(content.gaps),
        source=str(path),
    )
    golden = Golden(conversation, {}, content.note)
    numbers = {turn.start: turn.number for turn in conversation.turns()}
    for start, (calls, line) in asked.items():
        if start not in numbers:
            raise ReplayError(f"{path}:{line}: a message with `expect` needs a recorded answer after it")
        golden.expected[numbers[start]] = [Expected(_call(call), _result(call)) for call in calls]
        golden.lines[numbers[start]] = line
    if not golden.expected:
        raise ReplayError(f"{path}: no user message has `expect`, so there is nothing to replay")
    return golden


def rewrite_expected(path: Path, turn: int, expected: list[Expected]) -> None:
    """Only that turn's `expect` changes, so comments and the rest of the layout stay."""
    position = sorted(read_golden(path).expected).index(turn)
    text = read_text(path)
    entries = yaml_files.child(yaml.compose(text, yaml.SafeLoader), "messages")[1].value
    entry = [
        entry for entry in entries if any(key.value == "expect" and not _is_null(value) for key, value in entry.value)
    ][position]
    key, last = yaml_files.child(entry, "expect")
    while isinstance(last, yaml.CollectionNode) and not last.flow_style:  # a block's own end lies past any comments
        last = last.value[-1] if isinstance(last, yaml.SequenceNode) else last.value[-1][1]
    end = len(text[: last.end_mark.index].rstrip("\n"))
    new = yaml_files.dump({"expect": _expect(expected)}, flow=entry.flow_style).removesuffix("...\n").removesuffix("\n")
    new = new[1:-1] if entry.flow_style else textwrap.indent(new, " " * key.start_mark.column).lstrip()
    write_text(path, text[: key.start_mark.index] + new + text[end:])


def _is_null(node: yaml.Node) -> bool:
    return node.tag.endswith(":null")


def _entries(golden: Golden) -> Iterator[_Entry]:
    messages = golden.conversation.messages
    calls: dict[int, list[_Call]] = defaultdict(list)
    for exchange in exchanges(messages):
        result = None if exchange.result is None else messages[exchange.result]
        calls[exchange.message].append(
            _written(exchange.call, result.text if result else None, result.mark if result else None)
        )
    turns = {turn.start - 1: turn.number for turn in golden.conversation.turns() if turn.number in golden.expected}
    for index, message in enumerate(messages):
        if message.role != "tool":
            spoken: dict[str, Any] = {message.role: message.text} if message.text or not calls[index] else {}
            expect = _expect(golden.expected[turns[index]]) if index in turns else None
            offered = None if message.offered is None else list(message.offered)
            claims = _data(message.claims) if message.claims else None
            yield _Entry(**spoken, expect=expect, calls=calls[index], offered=offered, claims=claims)


def _expect(expected: list[Expected]) -> list[_Call]:
    return [_written(item.call, item.result) for item in expected]


def _written(call: Call, result: str | None, outcome: Mark | None = None) -> _Call:
    arguments = call.parsed_arguments()
    as_data = isinstance(arguments, dict) and _depth(arguments) < _DEEPEST_AS_DATA
    return _Call(
        call.name, arguments if as_data else call.arguments, UNSET if result is None else _data(result), outcome
    )


def _data(text: str) -> Any:
    """JSON is spread over lines wherever reading it back gives the same data."""
    try:
        data = json.loads(text, parse_float=_exact_float)
    except (ValueError, RecursionError):
        return text
    return data if isinstance(data, dict | list) and _depth(data) < _DEEPEST_AS_DATA else text


def _exact_float(written: str) -> float:
    if repr(float(written)) != written:
        raise ValueError("it would be written another way")
    return float(written)


def _depth(data: Any) -> int:
    level, depth = [data], 0
    while level := [item for item in level if isinstance(item, dict | list)]:
        level = [inner for item in level for inner in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth


def _messages(entry: _Entry, index: int) -> Iterator[Message]:
    role: Role = next((role for role in _SPEAKERS if getattr(entry, role) is not None), "assistant")
    calls = tuple(_call(call, f"call-{index}-{number}") for number, call in enumerate(entry.calls))
    offered = None if entry.offered is None else tuple(entry.offered)
    claims = "" if entry.claims is None else _text(entry.claims)
    yield Message(role, getattr(entry, role) or "", calls, offered=offered, claims=claims)
    for call, written in zip(calls, entry.calls, strict=True):
        if (result := _result(written)) is not None:
            yield Message("tool", result, call_id=call.id, name=call.name, mark=written.outcome)


def _call(written: _Call, id: str = "") -> Call:
    return Call(written.tool, _text(written.arguments), id)


def _result(written: _Call) -> str | None:
    return None if written.result is UNSET else _text(written.result)


def _text(data: Any) -> str:
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False, default=str)
