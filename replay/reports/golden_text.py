"""The results of goldens, for a terminal and as cases for CI."""

import json
from collections.abc import Iterator

from replay.compare.calls import CallChange
from replay.goldens.results import GateReport, GoldenResult, TurnResult
from replay.reports.check_text import finding_lines
from replay.reports.ci.cases import Case, Note, Suite, finding_note, note
from replay.reports.ci.suites import check_suite, undecided
from replay.reports.terminal import COLOURS, paint, verdict_line
from replay.text import count, one_line


def gate_lines(report: GateReport) -> Iterator[str]:
    for finding in report.lint.findings if report.lint else ():
        yield from (*finding_lines(finding), "")
    for golden in report.goldens:
        yield from golden_lines(golden)
    if any(turn.changes for golden in report.goldens for turn in golden.turns):
        yield paint("If a change in the calls is meant, accept it with `replay golden review`.", dim=True)
    yield verdict_line(report.verdict, _summary(report))


def golden_lines(golden: GoldenResult) -> Iterator[str]:
    yield f"{paint(f'{golden.verdict:12}', fg=COLOURS[golden.verdict], bold=True)} {paint(one_line(golden.file, 400))}"
    for turn in golden.turns:
        if turn.findings or turn.changes:
            yield from turn_lines(turn)
    for gap in _gaps(golden):
        yield paint(f"  ? {one_line(gap, 600)}", fg="yellow")


def turn_lines(turn: TurnResult) -> Iterator[str]:
    yield paint(f"  line {turn.line}{f', repeat {turn.repeat}' if turn.repeat else ''}", bold=True)
    yield paint(f"    user: {one_line(turn.question)}", dim=True)
    yield paint(f"    reply: {one_line(turn.reply, 300)}")
    for finding in turn.findings:
        label = paint(f"{finding.severity}[{finding.rule}]", fg=COLOURS[finding.severity])
        yield f"    {label} {paint(one_line(finding.reason, 300))}"
    for change in turn.changes:
        yield f"    {paint('error[changed-calls]', fg='red')} {paint(one_line(_change(change), 400))}"


def gate_suite(report: GateReport) -> Suite:
    if report.lint:
        return Suite("replay test", report.verdict, _summary(report), check_suite(report.lint).cases)
    cases = [Case(golden.file, golden.verdict, list(_notes(golden))) for golden in report.goldens]
    cases += [undecided("goldens", "unchecked", report.problem)] if report.problem else []
    return Suite("replay test", report.verdict, _summary(report), cases)


def _notes(golden: GoldenResult) -> Iterator[Note]:
    for turn in golden.turns:
        place = f"{golden.file}:{turn.line}"
        yield from (finding_note(finding, place) for finding in turn.findings)
        yield from (note("error", "changed-calls", _change(change), place) for change in turn.changes)
    yield from (note("inconclusive", "unchecked", gap, golden.file) for gap in _gaps(golden))


def _gaps(golden: GoldenResult) -> list[str]:
    """One cause often stops every turn, and is said once."""
    return list(dict.fromkeys(filter(None, [*(turn.undecided for turn in golden.turns), golden.problem])))


def _change(change: CallChange) -> str:
    def shown(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    if change.change == "changed":
        arguments = (
            f"{argument.path} {shown(argument.before)} -> {shown(argument.after)}" for argument in change.arguments
        )
        return f"changed {change.tool}: {', '.join(arguments)}"
    return f"{change.change} {change.tool}({shown(change.before if change.change == 'dropped' else change.after)})"


def _summary(report: GateReport) -> str:
    total = report.summary()
    verdicts = ", ".join(f"{total[name]:,} {name}" for name in ("passed", "failed", "inconclusive") if total[name])
    return report.problem or (
        f"{count(total['goldens'], 'golden')} ({verdicts}), {count(total['turns'], 'turn')};"
        f" {count(total['cached'], 'committed response')}, {total['requests']:,} live"
    )
