"""What testing goldens produces."""

from collections import Counter
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from replay.checking import CheckReport
from replay.compare.calls import CallChange
from replay.compare.outcomes import worst
from replay.conversation import Call
from replay.findings import Finding, RuleCount, Verdict, add_counts, decide
from replay.goldens.golden import Expected

_SHOWN = ("turn", "repeat", "line", "verdict", "reply", "changes", "undecided")  # of a turn, in JSON


class TurnResult(Struct):
    """One answer to one of a golden's turns."""

    turn: int
    repeat: int
    line: int  # of the user's message in the golden
    question: str
    reply: str
    findings: list[Finding]
    rules: dict[str, RuleCount]
    changes: list[CallChange]  # in the calls that alter state
    made: list[Expected]  # what the turn would expect if they were accepted
    unanswered: list[Call]  # the golden holds no result for them
    undecided: str | None  # why it could not be judged, and what to do
    requests: int
    cached: int

    @property
    def verdict(self) -> Verdict:
        violated = any(finding.severity == "error" for finding in self.findings)
        return decide(failed=violated or bool(self.changes), complete=not self.undecided)


class GoldenResult(Struct):
    file: str
    turns: list[TurnResult]
    problem: str | None = None  # why it could not be replayed to its end

    @property
    def path(self) -> Path:
        return Path(self.file)

    @property
    def verdict(self) -> Verdict:
        verdicts = [turn.verdict for turn in self.turns]
        return worst([*verdicts, "inconclusive"] if self.problem else verdicts)


class GateReport(Struct):
    goldens: list[GoldenResult]
    problem: str | None = None  # why there are none
    lint: CheckReport | None = None  # where the goldens themselves are at fault, so that none was replayed

    @property
    def verdict(self) -> Verdict:
        return "fail" if self.lint else worst([golden.verdict for golden in self.goldens])

    def summary(self) -> dict[str, int]:
        verdicts = Counter(golden.verdict for golden in self.goldens)
        turns = [turn for golden in self.goldens for turn in golden.turns]
        return {
            "goldens": len(self.goldens),
            "passed": verdicts["pass"],
            "failed": verdicts["fail"],
            "inconclusive": verdicts["inconclusive"],
            "turns": sum(turn.repeat == 0 for turn in turns),
            "requests": sum(turn.requests for turn in turns),
            "cached": sum(turn.cached for turn in turns),
        }

    def as_json(self) -> dict[str, Any]:
        rules: dict[str, RuleCount] = {}
        findings, goldens = [], []
        if self.lint:
            rules, findings = self.lint.rules, list(map(asdict, self.lint.findings))
        for golden in self.goldens:
            for turn in golden.turns:
                add_counts(rules, turn.rules)
                findings += [asdict(found) | {"turn": turn.turn, "repeat": turn.repeat} for found in turn.findings]
            turns = [{name: getattr(turn, name) for name in _SHOWN} for turn in golden.turns]
            goldens.append({"file": golden.file, "verdict": golden.verdict, "problem": golden.problem, "turns": turns})
        head = {"verdict": self.verdict, "summary": self.summary(), "problem": self.problem}
        return head | {"rules": rules, "findings": findings, "goldens": goldens}
