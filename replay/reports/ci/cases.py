"""What every CI format is written from. CI logs are widely read, so sensitive values in them are masked."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from replay.conversation import short_hash
from replay.findings import Finding, Verdict
from replay.privacy import mask
from replay.text import one_line, printable

Level = Literal["error", "warning", "inconclusive"]


class Note(Struct, frozen=True):
    """One thing to tell the reader, at a place in a file."""

    level: Level
    rule: str
    text: str
    file: str  # from the working directory; empty where there is no file
    line: int
    id: str

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.file else ""


class Case(Struct, frozen=True):
    name: str
    verdict: Verdict
    notes: list[Note]


class Suite(Struct, frozen=True):
    name: str
    verdict: Verdict
    summary: str
    cases: list[Case]

    @property
    def notes(self) -> list[Note]:
        """Errors first, since GitHub shows only the first few."""
        return sorted((note for case in self.cases for note in case.notes), key=lambda note: note.level)


def note(level: Level, rule: str, text: str, source: str, id: str = "") -> Note:
    """`source` is `file` or `file:line`."""
    name, _, line = source.rpartition(":")
    if not line.isdecimal():
        name, line = source, "1"
    shown = printable(one_line(mask(text), 1000))
    return Note(level, rule, shown, _relative(name), int(line), id or short_hash(rule, name, shown))


def finding_note(finding: Finding, source: str = "") -> Note:
    text = (
        f"{finding.conversation}, message {finding.message}: “{one_line(mask(finding.quote), 300)}”: {finding.reason}"
    )
    return note(finding.severity, finding.rule, text, source or finding.source, finding.id)


def _relative(name: str) -> str:
    if not name or name.startswith("<"):  # standard input
        return ""
    path = Path(name)
    return printable((path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix())
