"""Store what was checked, with what the store already holds of the same conversations, and add up what it came to."""

from collections import Counter
from collections.abc import Container, Sequence
from typing import Any

from msgspec import Struct

from replay.checking import Checked, Checker, CheckReport
from replay.conversation import Conversation
from replay.importers import Unreadable
from replay.store import Store
from replay.store.conversations import Change, save_unreadable
from replay.store.journals import with_stored_journal
from replay.store.parts import with_stored_parts
from replay.store.revisions import Revision, save_revision

Judged = tuple[Conversation, Checked]


class Ingested(Struct):
    report: CheckReport
    keys: list[str]  # in the store, in the order read
    changes: Counter[Change]

    @property
    def all_read(self) -> bool:
        return bool(self.keys) and not self.report.summary.unreadable

    def as_json(self) -> dict[str, Any]:
        return self.report.as_json() | {"stored": dict.fromkeys(("added", "updated", "unchanged"), 0) | self.changes}


class Receipt:
    def __init__(self, store: Store, checker: Checker, report: CheckReport | None = None) -> None:
        self.store, self._checker = store, checker
        self.ingested = Ingested(report or CheckReport(), [], Counter())
        self._kept: set[str] = set()

    def add(self, record: Judged | Unreadable) -> None:
        """A record of a finished log."""
        if isinstance(record, Unreadable):
            self.keep_unreadable(record)
        else:
            with self.store.writing():
                self.keep(*self.completed(*record, beside=self._kept, growing=False))

    def completed(
        self, conversation: Conversation, checked: Checked, *, beside: Container[str], growing: bool
    ) -> tuple[Conversation, Checked, list[Revision]]:
        """With its stored journal and parts, and the rows that it then supersedes. The keys `beside` it are no parts.

        One that is `growing` will be assembled again without the parts, so it takes none in.
        """
        whole = with_stored_journal(self.store, conversation)
        joined: list[Revision] = []
        if whole.assembled_from:
            whole, joined = with_stored_parts(self.store, whole, self._checker, beside, splicing=not growing)
        return whole, checked if whole is conversation else self._checker.check(whole), joined

    def keep(self, conversation: Conversation, checked: Checked, earlier: Sequence[Revision] = ()) -> Revision:
        with self.store.writing():
            revision, change = save_revision(self.store, conversation, checked, earlier)
        self._kept.add(revision.key)
        self.ingested.report.add(checked)
        self.ingested.keys.append(revision.key)
        self.ingested.changes[change] += 1
        return revision

    def keep_unreadable(self, record: Unreadable) -> None:
        with self.store.writing():
            save_unreadable(self.store, record)
        self.ingested.report.add(record)
