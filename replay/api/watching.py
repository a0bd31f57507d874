"""Ingest logs as they grow.

for ingested in Watch(store, ["logs"]).follow():
    print(ingested.report.findings)
"""

import time
from collections import ChainMap
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from replay.api.checks import CheckOptions, Paths
from replay.api.intake import Intake
from replay.api.receipts import Ingested, Receipt
from replay.api.traces import Inbox, Waiting
from replay.conversation import Conversation, short_hash
from replay.errors import ReplayError
from replay.importers import Unreadable, log_files
from replay.importers.following import Addition, Follower
from replay.importers.formats import otlp
from replay.importers.fragments import Fragments
from replay.importers.growing_journal import GrowingJournal
from replay.importers.reading import Read
from replay.store import Store
from replay.store.conversations import lineage_of, load_conversation
from replay.store.journals import with_rotated_entries
from replay.store.revisions import Revision, revisions_at_source

_POLL_SECONDS = 1.0
_BATCH = 200  # records in one transaction


class Watch:
    def __init__(
        self, store: Store, paths: Paths, options: CheckOptions | None = None, waiting: Waiting | None = None
    ) -> None:
        self._store, self._paths, self._options = store, list(map(Path, paths)), options or CheckOptions()
        for path in self._paths:
            if not (path.is_dir() or path.is_file()):
                raise ReplayError(f"{path}: only a file or folder that exists can be watched")
        self._intake = Intake(self._options)
        self._inbox = Inbox(self._intake, waiting, watched=True)
        self._inbox.resume(store, time.time())
        self._follower = Follower(self._intake.columns)
        self._fragments = Fragments()
        self._journal = GrowingJournal(self._options.journal, self._intake.columns)
        self._assembled: dict[str, tuple[str, Revision]] = {}  # by identity: a hash of the assembly, and where it is
        self._stored: dict[str, None] = {}  # the keys, for when the journal grows
        self._reported: set[str] = set()
        self.looking = False  # after an interrupt: a look was cut short

    @property
    def unfinished(self) -> list[Path]:
        return self._follower.unfinished

    def follow(self) -> Iterator[Ingested]:
        """What each look brought, for ever."""
        while True:
            self.looking = True
            ingested = self.look()
            self.looking = False
            if ingested.keys or ingested.report.problems:
                yield ingested
            time.sleep(_POLL_SECONDS)

    def look(self) -> Ingested:
        """Ingest what is new since the last look."""
        receipt = Receipt(self._store, self._intake.check, journalled=self._journalled)
        own = {Path(path).name: Path(path).resolve() for path in (self._store.path, self._options.tools) if path}
        files = [file for file in log_files(self._paths) if file.name not in own or file.resolve() != own[file.name]]
        matched = self._journal.matched
        if self._journal.refresh(files):
            self._keep(receipt, self._journal.faults)
            self._keep_new_entries(receipt)
        if self._journal.is_current:  # or it would seem that the newest calls never ran
            self._keep(receipt, self._added(receipt, self._journal.logs_among(files)))
            self._keep_assembled(receipt)
        if self._journal.matched and not matched:
            self._keep_new_entries(receipt)
        self._inbox.catch_up(receipt, time.time())
        self._stored |= dict.fromkeys(receipt.ingested.keys)
        return receipt.ingested

    def _added(self, receipt: Receipt, files: list[Path]) -> Iterator[Read]:
        for addition in self._follower.additions(files):
            if addition.anew:
                self._fragments.forget(str(addition.path))
            for record in addition.records:
                if isinstance(record, Unreadable):
                    self._fragments.damaged.add(str(addition.path))
                yield record
            self._set_aside(receipt, addition)

    def _set_aside(self, receipt: Receipt, addition: Addition) -> None:
        """Spans wait in the store for the rest of their trace, unless a journal was given that says all that ran."""
        for assemble, fragments in addition.reader.fragments.items():
            if assemble is otlp.assemble and not self._options.journal:
                self._inbox.receive(receipt, list(fragments), time.time())
            else:
                self._fragments.add(str(addition.path), assemble, fragments)

    def _journalled(self, store: Store, conversation: Conversation) -> Conversation:
        attached = replace(conversation)
        self._journal.attach(attached)
        whole = with_rotated_entries(store, attached, followed=conversation.id in self._stored)
        return conversation if whole.journal is None else whole

    def _keep_new_entries(self, receipt: Receipt) -> None:
        changed = filter(None, map(self._with_new_entries, list(self._stored)))
        while batch := [(each, self._intake.check(each)) for each in islice(changed, _BATCH)]:
            with self._store.writing():
                for conversation, checked in batch:
                    receipt.keep(conversation, checked)

    def _with_new_entries(self, key: str) -> Conversation | None:
        try:
            stored = load_conversation(self._store, key)
        except ReplayError:  # it has been pruned
            del self._stored[key]
            return None
        whole = self._journalled(self._store, replace(stored, journal=None))
        is_changed = (whole.journal, whole.gaps) != (stored.journal, stored.gaps)
        return whole if is_changed and not self._inbox.judge_again(self._store, key, time.time()) else None

    def _keep(self, receipt: Receipt, records: Iterable[Read]) -> None:
        remaining = iter(records)
        while batch := list(islice(remaining, _BATCH)):
            judged = [receipt.completed(record) for record in batch if isinstance(record, Conversation)]
            with self._store.writing():
                for record in batch:
                    if isinstance(record, Unreadable):
                        self._report(receipt, record)
                for each in judged:
                    self._stored[receipt.keep(*each).key] = None

    def _keep_assembled(self, receipt: Receipt) -> None:
        remaining = self._fragments.assemble()
        while batch := list(islice(remaining, _BATCH)):
            with self._store.writing():
                for record in batch:
                    if isinstance(record, Unreadable):
                        self._report(receipt, record)
                    else:
                        self._revise(receipt, record)

    def _revise(self, receipt: Receipt, conversation: Conversation) -> None:
        identity, content = lineage_of(conversation), short_hash(msgspec.json.encode(conversation))
        before, revision = self._assembled.get(identity, ("", None))
        if content != before:
            earlier = [revision] if revision else revisions_at_source(self._store, conversation)
            own = ChainMap(self._stored, dict.fromkeys(each.key for each in earlier))
            whole, checked, joined = receipt.completed(conversation, beside=own, growing=True)
            revision = receipt.keep(whole, checked, earlier + joined)
            self._assembled[identity], self._stored[revision.key] = (content, revision), None

    def _report(self, receipt: Receipt, record: Unreadable) -> None:
        if (name := short_hash(record.source, record.reason, record.raw)) not in self._reported:
            self._reported.add(name)
            receipt.keep_unreadable(record)
