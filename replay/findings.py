"""What a check produces."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning"]
Axis = Literal["grounding", "tool-obedience", "dialogue"]
Verdict = Literal["pass", "fail", "inconclusive"]
Span = tuple[int, int]

EXIT_STATUS: dict[Verdict, int] = {"pass": 0, "fail": 1, "inconclusive": 2}


class Exhibit(Struct, frozen=True):
    """One line from a message that a finding was held against."""

    message: int
    label: str
    text: str


class Finding(Struct, frozen=True):
    id: str
    conversation: str
    rule: str
    kind: str
    severity: Severity
    message: int
    span: Span | None  # in the message's text; None where the fault is a call
    quote: str
    reason: str
    evidence: tuple[int, ...]
    tool: str | None = None
    source: str = ""
    exhibits: tuple[Exhibit, ...] = ()
    diff: tuple[str, ...] = ()  # the repair that an invariant declares, as `- old` and `+ new` lines


class RuleCount(Struct):
    observations: int = 0
    findings: int = 0


def decide(*, failed: bool, complete: bool) -> Verdict:
    """A fault outranks a gap, and a gap is never a pass."""
    return "fail" if failed else "pass" if complete else "inconclusive"


def add_counts(total: dict[str, RuleCount], more: dict[str, RuleCount]) -> None:
    for rule, counted in more.items():
        running = total.setdefault(rule, RuleCount())
        running.observations += counted.observations
        running.findings += counted.findings
