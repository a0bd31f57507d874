"""The difference between two answers to one turn."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from replay.compare.calls import CallChange, diff_calls
from replay.conversation import Call
from replay.engine.results import Answer, ReplayedTurn
from replay.findings import Finding, Verdict, decide

Status = Literal["regressed", "inconclusive", "fixed", "changed", "reworded", "same"]
STATUSES: tuple[Status, ...] = get_args(Status)  # the worst first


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


class RunDiff(Struct):
    baseline: str
    candidate: str
    verdict: Verdict
    summary: dict[Status, int]
    missing: int  # turns that one side lacks
    turns: list[TurnDiff]  # regressions first


def diff_turn(turn: ReplayedTurn, baseline: Answer) -> TurnDiff:
    candidate = turn.candidate
    undecided = candidate.undecided or baseline.undecided
    new = _lacking(candidate.findings, baseline.findings)
    fixed = [] if undecided else _lacking(baseline.findings, candidate.findings)
    calls = diff_calls(_calls(baseline), _calls(candidate))
    before, after = _text(baseline), _text(candidate)
    signs = (_any_error(new), undecided, _any_error(fixed), calls or new or fixed, before != after, True)
    status = next(status for status, sign in zip(STATUSES, signs, strict=True) if sign)
    return TurnDiff(
        turn.conversation, turn.turn, turn.repeat, status, turn.question, new, fixed, calls, before, after, undecided
    )


def summarise(baseline: str, candidate: str, diffs: Iterable[TurnDiff], missing: int) -> RunDiff:
    turns = sorted(diffs, key=lambda diff: STATUSES.index(diff.status))
    counts = Counter(diff.status for diff in turns)
    verdict = decide(failed=counts["regressed"] > 0, complete=bool(turns) and not counts["inconclusive"] + missing)
    return RunDiff(baseline, candidate, verdict, {status: counts[status] for status in STATUSES}, missing, turns)


def _lacking(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    """The same rule on the same tool is the same fault, however it is worded."""
    known = {(finding.rule, finding.tool, finding.severity) for finding in others}
    return [finding for finding in findings if (finding.rule, finding.tool, finding.severity) not in known]


def _any_error(findings: list[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


def _calls(answer: Answer) -> list[Call]:
    return [call for message in answer.messages for call in message.calls]


def _text(answer: Answer) -> str:
    return "\n".join(message.text for message in answer.messages if message.role == "assistant" and message.text)
