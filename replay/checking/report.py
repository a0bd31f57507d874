"""The result of checking many conversations."""

from typing import Any

from msgspec import Struct, field

from replay.checking.checker import Checked
from replay.findings import Finding, RuleCount, Verdict, add_counts, decide
from replay.importers import Unreadable


class Summary(Struct):
    conversations: int = 0
    user_turns: int = 0
    tool_calls: int = 0
    failed_calls: int = 0
    unreadable: int = 0
    unchecked: int = 0


class Problem(Struct, frozen=True):
    """A record that could not be read, or a conversation that could not be judged."""

    source: str
    reason: str
    conversation: str | None = None


class CheckReport(Struct):
    summary: Summary = field(default_factory=Summary)
    rules: dict[str, RuleCount] = {}
    findings: list[Finding] = []
    problems: list[Problem] = []
    waived: int = 0

    @property
    def verdict(self) -> Verdict:
        failed = any(finding.severity == "error" for finding in self.findings)
        return decide(failed=failed, complete=self.summary.conversations > 0 and not self.problems)

    def add(self, result: Checked | Unreadable) -> None:
        if isinstance(result, Unreadable):
            self.summary.unreadable += 1
            self.problems.append(Problem(result.source, result.reason))
            return
        self.summary.conversations += 1
        self.summary.user_turns += result.user_turns
        self.summary.tool_calls += result.tool_calls
        self.summary.failed_calls += result.failed_calls
        self.waived += result.waived
        self.findings += result.findings
        add_counts(self.rules, result.rules)
        if result.unchecked:
            self.summary.unchecked += 1
            self.problems.append(Problem(result.source, result.unchecked, result.conversation))

    def as_json(self) -> dict[str, Any]:
        return {"verdict": self.verdict} | {name: getattr(self, name) for name in self.__struct_fields__}
