"""Store what was checked, with what the store already holds of the same conversations, and add up what it came to."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from typing import Any

from msgspec import Struct

from replay.checking import Checked, CheckReport
from replay.conversation import Conversation
from replay.importers import Unreadable
from replay.store import Store
from replay.store.conversations import Change, key_of_equal, save_unreadable
from replay.store.journals import with_stored_journal
from replay.store.parts import Check, with_stored_parts
from replay.store.revisions import Revision, save_revision

Judged = tuple[Conversation, Checked]
Journalled = Callable[[Store, Conversation], Conversation]  # gives the same one back if it has nothing to add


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
    def __init__(
        self,
        store: Store,
        check: Check,
        report: CheckReport | None = None,
        journalled: Journalled = with_stored_journal,
    ) -> None:
        self.store, self._check, self._journalled = store, check, journalled
        self.ingested = Ingested(report or CheckReport(), [], Counter())
        self._kept: set[str] = set()

    def add(self, record: Judged | Unreadable) -> None:
        """A record of a finished log."""
        if isinstance(record, Unreadable):
            self.keep_unreadable(record)
        else:
            with self.store.writing():
                self.keep(*self.completed(*record, beside=self._kept))

    def held_as(self, conversation: Conversation) -> str | None:
        """Its key, if the store has it just as it is."""
        if (key := key_of_equal(self.store, conversation)) is not None:
            self._kept.add(key)
        return key

    def completed(
        self,
        conversation: Conversation,
        checked: Checked | None = None,
        *,
        beside: Container[str] = (),
        growing: bool = False,
    ) -> tuple[Conversation, Checked, list[Revision]]:
        """With its journal and stored parts, checked anew if they add to it, and the rows that it then supersedes.

        The keys `beside` it were read with it, and so are no parts of it.
        """
        whole = self._journalled(self.store, conversation)
        joined: list[Revision] = []
        if whole.assembled_from:
            whole, joined = with_stored_parts(self.store, whole, self._check, beside, growing=growing)
        return whole, checked if checked and whole is conversation else self._check(whole), joined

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
