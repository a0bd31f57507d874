"""Tool schemas in every provider's spelling."""

from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import Any

from replay.conversation import Tool
from replay.errors import ReplayError
from replay.files import read_text
from replay.importers.values import MISSHAPEN, as_data, as_list, as_text, first, load_json

_GROUPS = ("functionDeclarations", "function_declarations", "tools")
_HOSTED = ("mcp", "tool_search", "web_search", "code_execution", "computer")
_PARAMETERS = ("parameters", "input_schema", "inputSchema", "parameters_json_schema", "parametersJsonSchema")


def read_schemas(listed: Any) -> list[Tool]:
    return list(_tools(listed))


def read_tools(path: Path) -> list[Tool]:
    """A JSON list of tool schemas, or an object that has one under `tools`."""
    try:
        listed = load_json(read_text(path))
        tools = read_schemas(listed)
        if not tools and listed not in ([], {"tools": []}):
            raise ValueError("no tool in it has a name")
    except MISSHAPEN as error:
        raise ReplayError(f"{path}: not a JSON list of tool schemas ({error})") from error
    return tools


def add_tools(tools: list[Tool] | None, names: Iterable[str]) -> None:
    """List the tools that were there to be called though no request described them."""
    if tools is not None:
        listed = {tool.name for tool in tools}
        tools += [Tool(name) for name in dict.fromkeys(names) if name not in listed]


def without_tools(listed: Iterable[Any], names: Container[str]) -> list[Any]:
    """The schemas in the spelling that they came in, less those named. A group is copied, and never changed."""
    kept = []
    for entry in listed:
        inside = [tool.name in names for tool in _tools([entry])]
        if not any(inside):
            kept.append(entry)
        elif not all(inside):
            key = next(key for key in _GROUPS if entry.get(key))
            kept.append({**entry, key: without_tools(entry[key], names)})
    return kept


def is_open_ended(tools: list[Tool] | None) -> bool:
    """Whether the provider ran tools of its own, whose calls have names that the list does not give."""
    return any(tool.parameters is None and tool.name.startswith(_HOSTED) for tool in tools or ())


def _tools(listed: Any) -> Iterator[Tool]:
    for entry in as_list(as_data(listed)):
        tool = entry if isinstance(entry, dict) else as_data(entry)
        if isinstance(tool, str):
            yield Tool(tool)
            continue
        body = as_data(tool.get("function") or first(tool, "toolSpec", "custom")) or tool
        if body is tool and (group := first(tool, *_GROUPS)):
            yield from _tools(group)
        elif first(tool, "codeExecution", "code_execution") is not None:
            yield Tool("code_execution")
        elif name := body.get("name") or tool.get("type"):  # a provider's own tool has only a type
            parameters = as_data(first(body, *_PARAMETERS))
            if isinstance(parameters, dict) and len(parameters) == 1:
                parameters = first(parameters, "json", "jsonSchema") or parameters
            yield Tool(
                str(name), as_text(body.get("description")), parameters if isinstance(parameters, dict) else None
            )
