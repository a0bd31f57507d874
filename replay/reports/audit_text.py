"""An audit, for a terminal."""

from collections.abc import Iterator

from replay.audit.results import Audit, Check, CheckName, Fill
from replay.reports.tables import listed, table
from replay.reports.terminal import COLOURS, paint, verdict_line
from replay.text import count, one_line

_TITLES: dict[CheckName, tuple[str, str]] = {  # with what an observation is
    "duplicate-skus": ("Duplicate SKUs", "SKU"),
    "key-collisions": ("Keys that collide", "key"),
    "conflicting-descriptions": ("Descriptions with two numbers for one quantity", "text"),
    "attributes-without-field": ("Attributes that the assistant states and no field holds", "statement"),
    "tool-disagreements": ("Tool results that disagree with the catalogue (the application's fault)", "value"),
}
_LANGUAGES = {"column": "as its column gives it", "keys": "as the keys give it", "text": "as guessed from the text"}


def audit_lines(audit: Audit) -> Iterator[str]:
    summary = audit.summary
    if audit.fields:
        languages = f", and by language {_LANGUAGES[summary.languages_from]}" if summary.languages_from else ""
        yield paint(f"Fill rate among {count(summary.active, 'active item')}{languages}", bold=True)
        yield from (*(f"  {line}" for line in _fill_table(audit)), "")
    for name, check in audit.checks.items():
        yield from _check_lines(name, check)
    defects = [defect for check in audit.checks.values() for defect in check.defects]
    if defects and not any(defect.details for defect in defects):
        yield paint("--details lists the SKUs, values and places", dim=True)
    activity = f"by {', '.join(summary.activity_fields)}" if summary.activity_fields else "no column says otherwise"
    notes = [f"{count(summary.items, 'item')}, {summary.active:,} active ({activity})"]
    notes += [f"{summary.without_sku:,} with no SKU"] * bool(summary.without_sku)
    notes += [f"{count(summary.other_rows, 'row')} of totals or notes left out"] * bool(summary.other_rows)
    notes += [count(summary.conversations, "conversation")] * bool(summary.conversations)
    totals = [count(sum(d.count for d in defects if d.severity == level), level) for level in ("error", "warning")]
    totals += [f"{len(audit.problems):,} not checked"] * bool(audit.problems)
    yield from ("", paint("; ".join(notes)), verdict_line(audit.verdict, ", ".join(totals)))


def problem_lines(audit: Audit) -> Iterator[str]:
    return listed([f"{problem.source}: {problem.reason}" for problem in audit.problems])


def _fill_table(audit: Audit) -> Iterator[str]:
    languages = sorted({language for field in audit.fields for language in field.languages})
    rows = [
        [
            field.field,
            _filled(field.overall),
            *(f"{number:,}" if number else "" for number in (field.overall.absent, field.overall.not_applicable)),
            *(_filled(field.languages[code]) if code in field.languages else "" for code in languages),
        ]
        for field in audit.fields
    ]
    return table(["field", "filled", "with a no", "n/a", *languages], rows)


def _filled(fill: Fill) -> str:
    """Never 100% while an item lacks it."""
    filled = fill.known + fill.absent
    return f"{filled * 1000 // fill.items / 10:g}% ({filled:,}/{fill.items:,})"


def _check_lines(name: CheckName, check: Check) -> Iterator[str]:
    title, unit = _TITLES[name]
    found = f"{check.findings:,} in {count(check.observations, unit)}" if check.observations else "no observations"
    yield f"{paint(title, bold=True)}: {found}"
    for defect in check.defects:
        about = paint(one_line(f"{defect.subject} ({defect.kind})" if defect.subject else defect.kind))
        yield f"  {paint(f'{defect.severity:7}', fg=COLOURS[defect.severity])} {defect.count:>5,}  {about}"
        yield from listed(defect.details, " " * 6)
