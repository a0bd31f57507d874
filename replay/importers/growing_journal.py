"""The tool journal beside logs that are being followed. It is read again, whole, when it has changed."""

import time
from collections.abc import Sequence
from pathlib import Path

from replay.contract.sections.columns import Columns
from replay.conversation import Conversation
from replay.importers.following import REST, Stamp, stamp_of
from replay.importers.journals import Journal, holds_a_journal, holds_messages
from replay.importers.records import Unreadable


class GrowingJournal:
    def __init__(self, given: str | Path | None, columns: Columns) -> None:
        """Unless one is `given`, it is looked for among the logs."""
        self._given, self._columns = [Path(given)] if given else [], columns
        self._journal: Journal | None = None
        self._stamps: dict[Path, Stamp] = {}
        self._not_logs: set[Path] = set()
        self._resting_until = 0.0
        self.files: list[Path] = []
        self.faults: list[Unreadable] = []
        self.is_current = True

    @property
    def matched(self) -> bool:
        """Whether any conversation has had an entry. Until then, it may be the journal of other logs."""
        return self._journal is not None and self._journal.matched

    def refresh(self, files: Sequence[Path]) -> bool:
        """Whether it was read again."""
        candidates = self._given + [file for file in files if "journal" in file.name.lower()]
        stamps = {file: stamp for file in candidates if (stamp := stamp_of(file))}
        self.is_current = stamps == self._stamps
        if self.is_current or (started := time.monotonic()) < self._resting_until:
            return False
        found = [file for file in stamps if holds_a_journal(file, self._columns)]
        self.files = (
            [file for file in self._given if file in stamps and (file in found or _has_a_line(file))]
            if self._given
            else found
        )
        self._not_logs = {file.resolve() for file in found + self._given if not holds_messages(file, self._columns)}
        matched = self.matched
        self._journal = Journal(self.files, self._columns, complete=bool(self._given)) if self.files else None
        if self._journal:
            self._journal.matched = matched
        ended = all(_ends_a_line(file) and stamp_of(file) == stamps.get(file) for file in self.files)
        if self._journal and not ended:
            self._journal.overlook_last_fault()
        self.faults = self._journal.unreadable if self._journal else []
        self._stamps, self.is_current = stamps, True
        self._resting_until = time.monotonic() + REST * (time.monotonic() - started)
        return True

    def logs_among(self, files: list[Path]) -> list[Path]:
        return [file for file in files if file.resolve() not in self._not_logs] if self._not_logs else files

    def attach(self, conversation: Conversation) -> None:
        if self._journal:
            self._journal.attach(conversation)


def _has_a_line(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline(2**20).endswith(b"\n")


def _ends_a_line(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 1))
        return file.read(1) == b"\n"
