"""What `replay judge` prints."""

import shlex
from collections import Counter
from collections.abc import Iterator

from replay.judge.report import JudgedRun, JudgeReport
from replay.reports.check_text import finding_lines
from replay.reports.run_text import dollars
from replay.reports.terminal import paint, verdict_line
from replay.text import count, one_line

_FAULTS_SHOWN = 20
_CAUSES_SHOWN = 3


def judge_lines(report: JudgeReport) -> Iterator[str]:
    for run in report.runs:
        yield from _fault_lines(run)
    for run in report.runs:
        yield from _summary_lines(run)
        yield ""
    usage = report.usage
    yield f"{count(usage.requests, 'request')} to the judge, {usage.cached:,} cached; spent {dollars(usage.spent)}"
    complete = report.verdict == "pass"
    yield verdict_line(
        report.verdict, "the verdicts are advice, and fail nothing" if complete else "verdicts are missing"
    )
    names = shlex.join(run.run for run in report.runs)
    yield paint(
        f"Overrule with `replay tui` or `replay labels`; measure the judge with: replay report {names}", dim=True
    )


def _fault_lines(run: JudgedRun) -> Iterator[str]:
    overruled = set(run.overruled)
    standing = [(one, one.finding) for one in run.judgements if one.finding and one not in overruled]
    for judgement, finding in standing[:_FAULTS_SHOWN]:
        yield paint(f"{run.run}, turn {judgement.turn}, repeat {judgement.repeat}", dim=True)
        yield from finding_lines(finding)
        yield ""
    if len(standing) > _FAULTS_SHOWN:
        yield paint(f"and {len(standing) - _FAULTS_SHOWN:,} more in {run.run}; --format json lists them all\n")


def _summary_lines(run: JudgedRun) -> Iterator[str]:
    yield paint(run.run, bold=True)
    for rule, counts in run.counts().items():
        yield f"  {rule:16} {', '.join(f'{number:,} {name}' for name, number in counts.items())}"
    if not run.judgements:
        yield "  no verdicts"
    if run.unanswered:
        yield f"  {count(run.unanswered, 'turn')} had no answer to judge"
    causes = Counter(judgement.reason for judgement in run.judgements if judgement.verdict == "error")
    for cause, number in causes.most_common(_CAUSES_SHOWN):
        yield paint(f"  {count(number, 'error')}: {one_line(cause, 300)}", fg="yellow")
    yield f"  candidate's cost {dollars(run.candidate_cost)}"
    if run.cost:
        yield paint(f"  judge's cost     {dollars(run.cost.cost)} ({run.cost.model})")
