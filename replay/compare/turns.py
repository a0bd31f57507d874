"""The difference between two answers to one turn."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from replay.compare.calls import CallChange, diff_calls
from replay.compare.marks import STATUSES, Marks, Status, fault_of
from replay.compare.surplus import surplus
from replay.engine.results import Answer, Injection, ReplayedTurn, Substitute
from replay.findings import Finding, Verdict, decide

__all__ = ["STATUSES", "RunDiff", "Status", "TurnDiff", "diff_turn", "tally"]


class TurnDiff(Struct):
    conversation: str
    turn: int
    repeat: int
    status: Status
    question: str
    new_findings: list[Finding]
    fixed_findings: list[Finding]
    calls: list[CallChange]
    text_before: str
    text_after: str
    undecided: str | None
    substitutes: list[Substitute] = []
    injection: Injection | None = None
    left: str | None = None  # how the candidate left the recording in this turn


class RunDiff(Struct):
    baseline: str
    candidate: str
    verdict: Verdict
    summary: dict[Status, int]
    missing: int  # turns that one side lacks
    turns: list[TurnDiff]  # regressions first
    omitted: int = 0  # turns past the limit; the summary counts them


def diff_turn(turn: ReplayedTurn, baseline: Answer) -> TurnDiff:
    candidate = turn.candidate
    undecided = candidate.undecided or (baseline.undecided and f"in the baseline, {baseline.undecided}")
    loose = [
        (substitute.nearest.parsed_arguments(), substitute.call.parsed_arguments())
        for substitute in turn.substitutes
        if substitute.how == "loose" and substitute.nearest
    ]
    calls = diff_calls(baseline.calls, candidate.calls)
    return TurnDiff(
        conversation=turn.conversation,
        turn=turn.turn,
        repeat=turn.repeat,
        status=Marks.of(candidate).against(Marks.of(baseline)),
        question=turn.question,
        new_findings=surplus(candidate.findings, baseline.findings, fault_of),
        fixed_findings=[] if undecided else surplus(baseline.findings, candidate.findings, fault_of),
        calls=[replace(change, loose=(change.before, change.after) in loose) for change in calls],
        text_before=baseline.text,
        text_after=candidate.text,
        undecided=undecided,
        substitutes=turn.substitutes,
        injection=turn.injection,
        left=turn.left,
    )


def tally(baseline: str, candidate: str, counts: Mapping[Status, int], missing: int, shown: list[TurnDiff]) -> RunDiff:
    summary = {status: counts.get(status, 0) for status in STATUSES}
    total = sum(summary.values())
    verdict = decide(failed=summary["regressed"] > 0, complete=total > 0 and not summary["inconclusive"] + missing)
    return RunDiff(baseline, candidate, verdict, summary, missing, shown, total - len(shown))
