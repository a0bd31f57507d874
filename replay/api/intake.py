"""Check and store records one at a time, in a process that stays up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from replay.api.checks import CheckOptions
from replay.api.storing import Ingested
from replay.checking import Checked, CheckReport
from replay.contract.sections.columns import SECTION as COLUMNS
from replay.conversation import Conversation
from replay.importers import Unreadable
from replay.store import Store
from replay.store.conversations import save_unreadable
from replay.store.revisions import Revision, save_revision


class Intake:
    """The options, with their files read once."""

    def __init__(self, options: CheckOptions) -> None:
        self.checker = options.checker()
        self._options = replace(options, contract=self.checker.contract)
        self.columns = self.checker.contract[COLUMNS]
        self._tools = options.loaded_tools()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads the rules for itself."""
        return Intake, (self._options,)

    def check(self, conversation: Conversation) -> Checked:
        if conversation.tools is None:
            conversation.tools = self._tools
        return self.checker.check(conversation)


class Receipt:
    """Stores records, and adds up what they came to."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.ingested = Ingested(CheckReport(), [], Counter())

    def keep(self, conversation: Conversation, checked: Checked, earlier: Sequence[Revision] = ()) -> Revision:
        with self.store.writing():
            revision, change = save_revision(self.store, conversation, checked, earlier)
        self.ingested.report.add(checked)
        self.ingested.keys.append(revision.key)
        self.ingested.changes[change] += 1
        return revision

    def keep_unreadable(self, record: Unreadable) -> None:
        with self.store.writing():
            save_unreadable(self.store, record)
        self.ingested.report.add(record)
