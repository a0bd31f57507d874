"""What `replay run` prints."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from replay.compare.runs import Costs, Provoked, RunReport
from replay.engine.estimate import Estimate
from replay.reports.check_text import rule_lines
from replay.reports.diff_text import diff_verdict_line, turn_lines
from replay.reports.terminal import paint
from replay.text import count, one_line

_TURNS_SHOWN = 10
_CAUSES_SHOWN = 3


def runs_lines(reports: Sequence[RunReport]) -> Iterator[str]:
    for report in reports:
        yield from run_lines(report)
        if len(reports) > 1:
            yield ""
    if len(reports) > 1:
        yield paint(f"Side by side: replay report {shlex.join(report.run.name for report in reports)}", dim=True)


def run_lines(report: RunReport) -> Iterator[str]:
    diff = report.against_recording(_TURNS_SHOWN)
    for turn in diff.turns:
        if turn.status in ("regressed", "inconclusive"):
            yield from turn_lines(turn)
    yield from rule_lines(report.rules())
    summary = report.summary()
    loose = sum(substitute.how == "loose" for turn in report.turns for substitute in turn.substitutes)
    yield ""
    yield (
        f"{count(summary.turns, 'turn')} of {count(summary.conversations, 'conversation')} in {report.run.mode} mode:"
        f" {count(summary.requests, 'request')}, {summary.cached:,} cached, {count(summary.errors, 'error')},"
        f" {count(summary.unrecorded_calls, 'unrecorded call')}, {loose:,} loosely matched, {summary.flaky:,} flaky"
    )
    yield costs_line(report.costs())
    for cause, number in Counter(turn.error for turn in report.turns if turn.error).most_common(_CAUSES_SHOWN):
        yield paint(f"{count(number, 'error')}: {one_line(cause, 300)}", fg="yellow")
    if report.run.mode == "conversation":
        yield from _departure_lines(report)
    if provoked := report.provoked():
        yield provoked_line(provoked)
    yield diff_verdict_line(diff)
    yield paint(f"Every change: replay diff {shlex.quote(report.run.name)}", dim=True)


def provoked_line(provoked: Provoked) -> str:
    what = "called after a refusal" if provoked.inject == "refusal" else "claimed success after an injected result"
    kinds = [f"{kind} {rate.count}/{rate.total}" for kind, rate in provoked.by_kind.items() if kind != "refusal"]
    notes = [*kinds, *([f"{provoked.untested:,} not tested"] if provoked.untested else []), f"seed {provoked.seed}"]
    return f"still {what}: {provoked.rate}; {', '.join(notes)}"


def costs_line(costs: Costs) -> str:
    tokens = (
        f"{costs.input_tokens:,} tokens in, {costs.output_tokens:,} out" if costs.input_tokens else "tokens unknown"
    )
    spent = "" if costs.spent in (None, costs.cost) else f" ({dollars(costs.spent)} of it live)"
    line = f"{tokens}; cost {dollars(costs.cost)}{spent}"
    if costs.median_seconds is None:
        return line
    return f"{line}; {costs.median_seconds:.2f} s a turn, p95 {costs.p95_seconds:.2f} s"


def estimate_line(estimate: Estimate) -> str:
    return paint(
        f"{estimate.candidate}: {count(estimate.turns, 'turn')}, about {count(estimate.requests, 'request')}"
        f" ({estimate.cached:,} more cached), {estimate.input_tokens:,} tokens in and {estimate.output_tokens:,} out;"
        f" cost {dollars(estimate.cost)}"
    )


def dollars(amount: float | None) -> str:
    return "unknown" if amount is None else f"${amount:,.{4 if amount < 1 else 2}f}"


def _departure_lines(report: RunReport) -> Iterator[str]:
    left = [turn for turn in report.turns if turn.left]
    replayed = len({(turn.conversation, turn.repeat) for turn in report.turns})
    yield f"left the recording in {len(left):,} of {count(replayed, 'replayed conversation')}"
    for turn in left[:_TURNS_SHOWN]:
        yield "  " + paint(one_line(f"{turn.conversation} at turn {turn.turn}: {turn.left}"))
