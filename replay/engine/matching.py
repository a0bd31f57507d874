"""Whether a candidate's call is a recorded one."""

from collections.abc import Iterable
from typing import Any, Literal

from replay.contract import Contract
from replay.contract.sections import playback
from replay.contract.sections.playback import PlaybackTerms
from replay.conversation import Call, Tool
from replay.engine import free_text

Match = Literal["exact", "loose"]
_Path = tuple[str, ...]
_NO_TERMS = PlaybackTerms()


class Matcher:
    def __init__(self, contract: Contract, tools: Iterable[Tool] | None = None) -> None:
        self._terms = contract[playback.SECTION]
        self._schemas = {tool.name: tool.parameters for tool in tools or ()}

    def terms(self, tool: str) -> PlaybackTerms:
        own, common = self._terms.get(tool, _NO_TERMS), self._terms.get("*", _NO_TERMS)
        stub = common.stub if own.stub is None else own.stub
        lists = own.ignore + common.ignore, own.loose + common.loose, own.exact + common.exact
        return PlaybackTerms(*lists, stub, own.recorded_as)

    def recorded_name(self, tool: str) -> str:
        return self._terms.get(tool, _NO_TERMS).recorded_as or tool

    def match(self, call: Call, recorded: Call, *, changes: bool) -> Match | None:
        if recorded.name not in (call.name, self.recorded_name(call.name)):
            return None
        if call.arguments == recorded.arguments:
            return "exact"
        terms = self.terms(call.name)
        found: Match = "exact"
        for path, ours, theirs, schema in self.differences(call, recorded):
            if not _excused(path, ours, theirs, schema, terms, changes):
                return None
            found = "loose"
        return found

    def differences(self, call: Call, recorded: Call) -> list[tuple[_Path, Any, Any, dict[str, Any]]]:
        """Each differing argument with both values and its schema. Left out, null and the default are all one."""
        pending: list[tuple[_Path, Any, Any, Any]]
        pending = [((), call.parsed_arguments(), recorded.parsed_arguments(), self._schemas.get(call.name))]
        found = []
        while pending:
            path, ours, theirs, schema = pending.pop()
            schema = _table(schema)
            ours, theirs = (schema.get("default") if value is None else value for value in (ours, theirs))
            if isinstance(ours, dict) and isinstance(theirs, dict):
                fields = _table(schema.get("properties"))
                pending += [((*path, key), ours.get(key), theirs.get(key), fields.get(key)) for key in ours | theirs]
            elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
                pending += [(path, *pair, schema.get("items")) for pair in zip(ours, theirs, strict=True)]
            elif ours != theirs or isinstance(ours, bool) != isinstance(theirs, bool):
                found.append((path, ours, theirs, schema))
        return found


def _excused(path: _Path, ours: Any, theirs: Any, schema: dict[str, Any], terms: PlaybackTerms, changes: bool) -> bool:
    names = {*path, *(".".join(path[:end]) for end in range(1, len(path) + 1))}
    if names.intersection(terms.ignore):
        return True
    ours, theirs = ("" if value is None else value for value in (ours, theirs))
    if not (path and isinstance(ours, str) and isinstance(theirs, str)) or names.intersection(terms.exact):
        return False
    if names.intersection(terms.loose):
        return free_text.alike("remark", ours, theirs)
    if schema.keys() & {"enum", "const", "format", "pattern"} or free_text.is_code(ours) or free_text.is_code(theirs):
        return False
    kind = free_text.kind_of(path[-1], changes=changes)
    return kind is not None and free_text.alike(kind, ours, theirs)


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
