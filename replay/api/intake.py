"""Check conversations one at a time, in a process that stays up."""

from dataclasses import replace
from typing import Any

from replay.api.checks import CheckOptions
from replay.checking import Checked
from replay.contract.sections.columns import SECTION as COLUMNS
from replay.conversation import Conversation


class Intake:
    """The options, with their files read once."""

    def __init__(self, options: CheckOptions) -> None:
        self.checker = options.checker()
        self._options = replace(options, contract=self.checker.contract)
        self.columns = self.checker.contract[COLUMNS]
        self.tools = options.loaded_tools()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads the rules for itself."""
        return Intake, (self._options,)

    def check(self, conversation: Conversation) -> Checked:
        if conversation.tools is None:
            conversation.tools = self.tools
        return self.checker.check(conversation)
