"""A summary for a pull request or a job's page."""

from replay.reports.ci.cases import Suite
from replay.reports.markdown import inline

_ROWS = 100  # GitHub limits the size of comments and summaries


def render(suite: Suite) -> str:
    lines = [f"## {suite.name}: {suite.verdict}", "", inline(suite.summary)]
    notes = suite.notes
    if notes:
        lines += ["", "| Result | Rule | Where | What |", "|---|---|---|---|"]
        rows = ((note.level, note.rule, note.place, note.text) for note in notes[:_ROWS])
        lines += [f"| {' | '.join(map(inline, row))} |" for row in rows]
    if len(notes) > _ROWS:
        lines += ["", f"And {len(notes) - _ROWS:,} more."]
    return "\n".join(lines)
