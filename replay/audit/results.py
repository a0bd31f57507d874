"""What an audit finds. Only `details` hold any of the catalogue's contents."""

from typing import Literal

from msgspec import Struct

from replay.checking.report import Problem
from replay.findings import Severity, Verdict

CheckName = Literal[
    "duplicate-skus", "key-collisions", "conflicting-descriptions", "attributes-without-field", "tool-disagreements"
]


class Fill(Struct):
    """One field among some active items, by state."""

    items: int
    known: int = 0
    absent: int = 0
    not_applicable: int = 0
    not_in_source: int = 0
    rate: float = 0  # known or known to be absent, of all the items


class FieldFill(Struct):
    field: str
    overall: Fill
    languages: dict[str, Fill]


class Defect(Struct):
    kind: str
    severity: Severity
    subject: str  # field or attribute names
    count: int
    details: list[str] = []  # places, SKUs and values


class Check(Struct):
    observations: int
    findings: int
    defects: list[Defect]


class AuditSummary(Struct):
    items: int
    active: int
    without_sku: int
    other_rows: int  # totals, units and comments, which are left out
    unreadable: int
    conversations: int
    activity_fields: list[str]  # with none, every item counts as active
    languages_from: Literal["column", "keys", "text"] | None


class Audit(Struct):
    verdict: Verdict
    summary: AuditSummary
    fields: list[FieldFill]
    checks: dict[CheckName, Check]
    problems: list[Problem]


class Tally:
    """Counts one check's observations, and groups its faults."""

    def __init__(self) -> None:
        self.observations = 0
        self._defects: dict[tuple[str, str], Defect] = {}

    def fault(self, kind: str, severity: Severity, subject: str, detail: str) -> None:
        defect = self._defects.setdefault((kind, subject), Defect(kind, severity, subject, 0))
        defect.count += 1
        defect.details.append(detail)

    def check(self) -> Check:
        defects = sorted(self._defects.values(), key=lambda each: (each.severity, -each.count, each.subject))
        return Check(self.observations, sum(defect.count for defect in defects), defects)
