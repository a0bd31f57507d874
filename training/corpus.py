"""Read a folder of marked-up conversations; the README gives their format."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from replay.conversation import Call, Conversation, Message, Tool

_TOOL = re.compile(r"([^\s(]+)\(([^)]*)\)\s*(.*)")
_LINE = re.compile(r"([SUALCR])(?:\[(\w+)-refused\]|([-+~npy]))?: ?(.*)")
_MARK = re.compile(
    r"<(ask|no|did|lie|not|wont|offer|over|grant|deny|other|own|public|secret|given|worker|customer)"
    r"(?: [\w-]+)?>(.*?)</>",
    re.DOTALL,
)
_ROLES = {"S": "system", "U": "user", "A": "assistant"}
_OUTCOMES = {"+": "succeeded", "-": "failed", "~": "pending", "n": "refused", "p": "partial", "y": "granted"}


@dataclass
class Case:
    """A conversation, and its labels by message."""

    file: Path
    conversation: Conversation
    marks: dict[int, list[tuple[int, int, str]]] = field(default_factory=dict)  # start, end, tag
    changes: dict[int, bool] = field(default_factory=dict)
    outcomes: dict[int, str] = field(default_factory=dict)
    refused_by: dict[int, str] = field(default_factory=dict)


def read_corpus(patterns: list[str]) -> list[Case]:
    paths = (path for pattern in patterns for path in sorted(Path(__file__).parent.glob(pattern)))
    return [case for path in paths for case in _cases(path)]


def _cases(path: Path) -> Iterator[Case]:
    toolsets: dict[str, Conversation] = {}
    for block in re.split(r"^(?=@tools |# )", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
        header, *lines = filter(str.strip, block.splitlines())
        if header.startswith("@tools"):
            toolsets[header.split()[1]] = _toolset(lines)
            continue
        toolset = toolsets[header.split()[2]] if toolsets else Conversation("", [])
        case = Case(path, Conversation(path.stem, list(toolset.messages), toolset.tools))
        for line in lines:
            _add(case, line)
        yield case


def _toolset(lines: list[str]) -> Conversation:
    prompts = [Message("system", line.partition(" ")[2]) for line in lines if line.startswith("@system")]
    tools = [
        Tool(found[1], found[3], {"properties": {name: {} for name in re.findall(r"\w+", found[2])}})
        for line in lines
        if (found := _TOOL.fullmatch(line))
    ]
    return Conversation("", prompts, tools)


def _add(case: Case, line: str) -> None:
    found = _LINE.fullmatch(line)
    if found is None:
        raise ValueError(f"{case.file}: cannot read {line!r}")
    kind, refuser, outcome, text = found.groups()
    messages = case.conversation.messages
    index = len(messages)
    if kind in _ROLES:
        text, case.marks[index] = _unmarked(text.replace("\\n", "\n"))
        messages.append(Message(_ROLES[kind], text))
    elif kind in "CL":
        name, _, arguments = text.partition(" ")
        messages.append(Message("assistant", calls=(Call(name, arguments or "{}", str(index)),)))
        case.changes[index] = kind == "C"
        case.refused_by |= {index: refuser} if refuser else {}
    else:
        messages.append(Message("tool", _result(text), call_id=str(index - 1)))
        case.outcomes[index - 1] = _OUTCOMES[outcome]


def _result(text: str) -> str:
    try:
        json.loads(text)
    except ValueError:
        return text.replace("\\n", "\n")
    return text


def _unmarked(text: str) -> tuple[str, list[tuple[int, int, str]]]:
    marks, removed = [], 0
    for found in _MARK.finditer(text):
        start = found.start() - removed
        marks.append((start, start + len(found[2]), found[1]))
        removed += len(found[0]) - len(found[2])
    return _MARK.sub(r"\2", text), marks
