"""What `replay generate` made, planted or found, for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from replay.reports.conversation_text import table_lines, transcript_lines
from replay.reports.terminal import paint, verdict_line
from replay.scenarios.cases import Case
from replay.scenarios.scoring import ScoreReport
from replay.text import count, one_line

if TYPE_CHECKING:
    from replay.scenarios.search import SearchReport

_MISSES_SHOWN = 10


def generated_summary(cases: Sequence[Case], files: Sequence[Path], notes: Sequence[str]) -> dict[str, Any]:
    faults = Counter(f"{label.rule}/{label.kind}" for case in cases for label in case.findings)
    return {
        "summary": {"cases": len(cases), "faulty": faults.total(), "clean": len(cases) - faults.total()},
        "faults": faults,
        "languages": Counter(case.language for case in cases),
        "files": list(map(str, files)),
        "notes": notes,
    }


def generated_lines(made: dict[str, Any]) -> Iterator[str]:
    yield from table_lines(["fault", "cases"], [[fault, str(cases)] for fault, cases in made["faults"].items()])
    summary = made["summary"]
    yield ""
    yield f"{count(summary['cases'], 'case')}, {summary['clean']:,} of them clean, in {', '.join(made['languages'])}"
    yield from (paint(f"wrote {file}") for file in made["files"])


def score_lines(report: ScoreReport) -> Iterator[str]:
    for miss in report.misses[:_MISSES_SHOWN]:
        label = miss.label
        yield paint(f"missed[{label.rule}] {label.kind}", fg="red", bold=True)
        place = (
            f"{miss.tool} in {miss.conversation}, with wording from the {miss.wording} ({count(miss.times, 'time')})"
        )
        yield f" --> {paint(one_line(place, 400))}"
        _, *transcript = transcript_lines(miss.example, [])
        yield from transcript
        yield f"     = {paint(f'message {label.message}: {label.why}')}"
        yield ""
    if len(report.misses) > _MISSES_SHOWN:
        yield f"and {len(report.misses) - _MISSES_SHOWN:,} more; --format json has an example of each\n"
    rows = [
        [fault, *map(str, (one.planted, one.errors, one.warnings, one.missed, one.twins_accused))]
        for fault, one in report.faults.items()
    ]
    yield from table_lines(["fault", "planted", "errors", "warnings", "missed", "twins accused"], rows)
    yield ""
    yield "This shows whether the rules are wired to your tools. It is no measure of accuracy."
    planted, missed = (sum(getattr(one, name) for one in report.faults.values()) for name in ("planted", "missed"))
    detail = f"{missed:,} of {count(planted, 'planted fault')} missed" if planted else "no call or product to plant at"
    unread = f", {report.unreadable:,} unreadable" if report.unreadable else ""
    yield verdict_line(report.verdict, f"{detail}, in {count(report.conversations, 'conversation')}{unread}")


def search_lines(report: "SearchReport") -> Iterator[str]:
    if report.found:
        yield from transcript_lines(report.found.answered, report.found.findings)
        yield ""
    yield f"{count(report.cases, 'case')} tried, with {report.requests:,} of {count(report.budget, 'request')}"
    if report.undecided:
        yield paint(one_line(f"{report.undecided:,} could not be judged; the first because {report.problem}", 400))
    outcome = f"broke {report.found.findings[0].rule}" if report.found else "was not seen to break a hard rule"
    yield verdict_line(report.verdict, f"{report.candidate} {outcome}")
