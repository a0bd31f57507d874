"""Why a finding was raised, and what a person made of it."""

from textual.content import Content
from textual.widget import Widget

from replay.api.triage import Case
from replay.findings import Finding
from replay_tui import look
from replay_tui.look import BAD, DOUBTFUL, GOOD, MUTED, line, text

_EXHIBITS = 2
_IN_SIGHT = 3  # evidence within this many messages of the fault is seen in the transcript


class Card(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Case, Finding | None] | None = None
        self._drawn: list[Content] = []

    def show(self, case: Case, finding: Finding | None) -> None:
        self._shown = case, finding
        self.on_resize()

    def on_resize(self) -> None:
        """Laying the screen out is slow, so it is done only when the height changes."""
        lines = self._lines(*self._shown, max(self.size.width, 20)) if self._shown else []
        taller_or_shorter = len(lines) != len(self._drawn)
        self._drawn = lines
        self.refresh(layout=taller_or_shorter)

    def on_show(self) -> None:
        self.on_resize()  # while it was hidden, it had no width

    def get_content_height(self, *_: object) -> int:
        return len(self._drawn)

    def render(self) -> Content:
        return Content("\n").join(self._drawn)

    def _lines(self, case: Case, finding: Finding | None, width: int) -> list[Content]:
        if finding is None:
            return line(f"? unchecked: {case.unchecked}", DOUBTFUL).wrap(width) if case.unchecked else []
        label = case.labels.get(finding.id)
        title = Content.assemble(
            look.mark(look.SEVERITIES, finding.severity, worded=True),
            "  ",
            line(finding.rule, "bold"),
            line(f"· {look.dotted([finding.kind, finding.tool])}", MUTED).pad_left(1),
        )
        lines = [look.spread(title, look.verdict_of(label) or text(finding.id, MUTED), width)]
        lines += line(finding.reason).wrap(width)
        lines += [look.fit(line(change, BAD if change[:1] == "-" else GOOD), width) for change in finding.diff[:6]]
        distant = [exhibit for exhibit in finding.exhibits if abs(exhibit.message - finding.message) > _IN_SIGHT]
        for exhibit in distant[-_EXHIBITS:]:
            lead = text(f"◆{exhibit.message:>5} {exhibit.label:<10}", f"bold {DOUBTFUL}")
            lines.append(look.fit(lead + line(exhibit.text), width))
        if label and label.reason not in ("", finding.reason):
            lines += line(f"because {label.reason}", "italic").wrap(width)
        if label and label.note:
            lines += line(f"✎ {label.note}", "italic").wrap(width)
        return lines
