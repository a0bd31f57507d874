"""A check or a run as cases."""

from collections import defaultdict
from typing import TYPE_CHECKING

from replay.checking import CheckReport
from replay.findings import decide
from replay.reports.check_text import severity_counts
from replay.reports.ci.cases import Case, Note, Suite, finding_note, note
from replay.text import count

if TYPE_CHECKING:
    from replay.compare.turns import RunDiff, TurnDiff


def check_suite(report: CheckReport) -> Suite:
    """A case for each rule that had something to judge, and one for each record that could not be judged."""
    by_rule: dict[str, list[Note]] = defaultdict(list)
    for finding in report.findings:
        by_rule[finding.rule].append(finding_note(finding))
    cases = [
        Case(rule, decide(failed=any(n.level == "error" for n in by_rule[rule]), complete=True), by_rule[rule])
        for rule, counted in report.rules.items()
        if counted.observations
    ]
    for problem in report.problems:
        what = "unreadable" if problem.conversation is None else "unchecked"
        cases.append(undecided(problem.conversation or problem.source, what, problem.reason, problem.source))
    if not report.summary.conversations:
        cases.append(undecided("input", "unreadable", "no conversation was read"))
    summary = f"{count(report.summary.conversations, 'conversation')}: {severity_counts(report.findings)}"
    return Suite("replay check", report.verdict, summary, cases)


def run_suite(diff: "RunDiff") -> Suite:
    """A case for each replayed turn. Only findings that the baseline lacks are shown."""
    cases = list(map(_turn_case, diff.turns))
    if diff.missing or not cases:
        cases.append(undecided("missing turns", "unchecked", f"{count(diff.missing, 'turn')} could not be compared"))
    counts = ", ".join(f"{number:,} {status}" for status, number in diff.summary.items() if number)
    return Suite("replay run", diff.verdict, f"{diff.candidate} against {diff.baseline}: {counts or 'no turns'}", cases)


def undecided(name: str, rule: str, reason: str, source: str = "") -> Case:
    return Case(name, "inconclusive", [note("inconclusive", rule, reason, source)])


def _turn_case(turn: "TurnDiff") -> Case:
    name = f"{turn.conversation} turn {turn.turn}" + (f", repeat {turn.repeat}" if turn.repeat else "")
    notes = list(map(finding_note, turn.new_findings))
    if turn.undecided:
        notes.append(note("inconclusive", "unchecked", f"{name}: {turn.undecided}", ""))
    verdict = decide(failed=turn.status == "regressed", complete=turn.status != "inconclusive")
    return Case(name, verdict, notes)
