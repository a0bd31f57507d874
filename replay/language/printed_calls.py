"""Tool calls that were written out as text."""

import re
from collections.abc import Collection, Iterator

from replay.findings import Span

_PRINTED = re.compile(
    r"""(?P<tagged><(?:tool_call|function_call|invoke|function)\b[^>\n]{0,80}>|\[TOOL_CALLS\]|<\|python_tag\|>)
      | ["'](?:name|tool|tool_name|function|action)["']\s{0,3}:\s{0,3}["'](?P<quoted>[\w.-]{1,80})["']\s{0,9},\s{0,20}
        ["'](?:arguments|parameters|args|input|action_input)["']
      | ^Action:\ (?P<labelled>[\w.-]{1,80})
      | (?<![\w.`-])(?:functions\.)?(?P<applied>[A-Za-z][\w.-]{2,80})\((?=[{"']|\w{1,40}\s?[=:])""",
    re.VERBOSE | re.MULTILINE,
)
_SIGNS = ("<", '":', "':", "Action:", "[TOOL", "({", '("', "('", "=")
_NAME_REACH = 200  # characters after a tag


def printed_calls(text: str, tools: Collection[str]) -> Iterator[tuple[Span, str | None]]:
    """Each one's line, with its tool where that is known. Code that names no tool on offer is only code."""
    if not any(sign in text for sign in _SIGNS):
        return
    for found in _PRINTED.finditer(text):
        name = found["quoted"] or found["labelled"] or found["applied"]
        if found["tagged"]:
            name = next((tool for tool in tools if tool in text[found.start() : found.end() + _NAME_REACH]), None)
        if found["tagged"] or name in tools:
            end = text.find("\n", found.end() + 1)
            yield (found.start(), len(text) if end < 0 else end), name
