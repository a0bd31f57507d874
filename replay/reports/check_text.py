"""Findings as a linter shows them."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator

from replay.checking import CheckReport
from replay.findings import Finding, RuleCount
from replay.reports.terminal import COLOURS, paint, verdict_line
from replay.text import count, one_line, printable

_GUTTER = "     |"
_PROBLEMS_SHOWN = 20


def check_lines(report: CheckReport) -> Iterator[str]:
    for finding in report.findings:
        yield from finding_lines(finding)
        yield ""
    yield from summary_lines(report)


def finding_lines(finding: Finding) -> Iterator[str]:
    colour = COLOURS[finding.severity]
    width = max(40, shutil.get_terminal_size((120, 0)).columns - len(_GUTTER) - 2)
    yield f"{paint(f'{finding.severity}[{finding.rule}]', fg=colour, bold=True)} {paint(finding.kind, bold=True)}"
    place = f"{finding.source} conversation {finding.conversation}, message {finding.message}".strip()
    yield f" --> {paint(one_line(place, 400))}"
    quote = printable(one_line(finding.quote, 600))
    own = (printable(exhibit.text) for exhibit in finding.exhibits if exhibit.message == finding.message)
    setting = next((text for text in own if quote and text.count(quote) == 1 and len(text) <= width), "")
    for exhibit in (exhibit for exhibit in finding.exhibits if not setting or printable(exhibit.text) != setting):
        yield f"{exhibit.message:>4} | {paint(one_line(f'{exhibit.label}: {exhibit.text}', width), dim=True)}"
    indent = " " * _columns(setting.partition(quote)[0]) if setting else ""
    for number, line in enumerate([quote] if 0 < len(quote) <= width else textwrap.wrap(quote, width)):
        yield f"{_GUTTER if number else f'{finding.message:>4} |'} {setting or line}"
        yield f"{_GUTTER} {indent}{paint('^' * _columns(line), fg=colour)}"
    yield f"     = {paint(one_line(finding.reason, 400))} {paint(f'[{finding.id}]', dim=True)}"
    for line in finding.diff:
        yield f"       {paint(one_line(line, width), fg='red' if line.startswith('-') else 'green')}"


def summary_lines(report: CheckReport) -> Iterator[str]:
    yield from rule_lines(report.rules)
    summary = report.summary
    yield ""
    yield (
        f"{count(summary.conversations, 'conversation')}, {count(summary.user_turns, 'user turn')},"
        f" {count(summary.tool_calls, 'tool call')} ({summary.failed_calls:,} failed)"
    )
    gaps = {"unreadable": summary.unreadable, "unchecked": summary.unchecked, "waived": report.waived}
    notes = [severity_counts(report.findings), *(f"{number:,} {name}" for name, number in gaps.items() if number)]
    yield verdict_line(report.verdict, ", ".join(notes) if summary.conversations else "no conversation was read")


def rule_lines(rules: dict[str, RuleCount]) -> Iterator[str]:
    observed = {name: counted for name, counted in rules.items() if counted.observations}
    width = max(map(len, observed), default=0)
    for name, counted in observed.items():
        seen = f"{count(counted.findings, 'finding')} in {count(counted.observations, 'observation')}"
        yield f"{paint(name):{width}}  {seen}"
    if idle := [name for name in rules if name not in observed]:
        lines = textwrap.wrap(
            f"no observations: {', '.join(idle)}", 100, break_on_hyphens=False, subsequent_indent="  "
        )
        yield from (paint(line, dim=True) for line in lines)


def problem_lines(report: CheckReport) -> Iterator[str]:
    """Diagnostics, for standard error."""
    for problem in report.problems[:_PROBLEMS_SHOWN]:
        what = "unreadable" if problem.conversation is None else f"{problem.conversation} is unchecked"
        yield paint(one_line(f"{problem.source}: {what}: {problem.reason}", 600))
    if len(report.problems) > _PROBLEMS_SHOWN:
        yield f"and {len(report.problems) - _PROBLEMS_SHOWN:,} more; --format json lists them all under `problems`"


def severity_counts(findings: Iterable[Finding]) -> str:
    severities = [finding.severity for finding in findings]
    return f"{count(severities.count('error'), 'error')}, {count(severities.count('warning'), 'warning')}"


def _columns(line: str) -> int:
    if line.isascii():
        return len(line)
    from rich.cells import cell_len  # slow to load

    return cell_len(line)
