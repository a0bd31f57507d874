"""What each tool does, inferred from its name and refined by the contract."""

import re

from msgspec import Struct

from replay.contract import Contract
from replay.contract.sections import actions
from replay.conversation import Tool
from replay.language.acts import verbs_in

_READS = re.compile(r"(?:get|list|search|find|read|check|look|fetch|calculate|think|query|view|show)", re.IGNORECASE)


class Action(Struct, frozen=True):
    tool: str
    changes: bool  # False for a lookup
    verbs: frozenset[str]


class Toolbox:
    def __init__(self, tools: list[Tool], contract: Contract) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self._terms = contract[actions.SECTION]

    def action(self, tool: str, arguments: object = None) -> Action:
        terms = self._terms.get(tool, actions.ActionTerms())
        changes = terms.effect == "changes" if terms.effect else not _READS.match(tool)
        return Action(tool, changes, verbs_in(" ".join([tool.replace("_", " "), *terms.words])))
