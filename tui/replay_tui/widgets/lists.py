"""The lists of findings and of conversations."""

from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content

from replay.api.triage import Group, Item, Listed, More, Row
from replay_tui.keys import key
from replay_tui.look import DOUBTFUL, GOOD, MUTED, SEVERITIES, VERDICTS, line, mark, spread, text
from replay_tui.widgets.pager import Pager

_ROOMY = 70  # cells; from here a cause fits beside its rule, and a conversation's key beside a quote


class FindingList(Pager[Row]):
    WHOLE_BLOCKS = True
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "screen.open", "Open", "Fold or unfold a group, or read a finding's transcript"),
        key("l,right", "screen.expand(True)", "Unfold", "Unfold the group"),
        key("h,left", "screen.expand(False)", "Fold", "Fold the group"),
    ]

    async def action_open(self) -> None:
        await self.run_action("screen.open")

    def draw(self, block: Row, width: int) -> list[Content]:
        if isinstance(block, More):
            return [text(f"    … {block.group.size - block.group.loaded:,} more", MUTED)]
        return _group_lines(block, width) if isinstance(block, Group) else [_item_line(block, width)]


class ConversationList(Pager[Listed]):
    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "open", "Open", "Read the transcript")]

    async def action_open(self) -> None:
        self.screen.focus_next()

    def draw(self, block: Listed, width: int) -> list[Content]:
        numbers = {"error": block.errors, "warning": block.warnings}
        marks = [mark(SEVERITIES, severity) + str(number) for severity, number in numbers.items() if number]
        if block.unchecked:
            marks.append(text("? unchecked", DOUBTFUL))
        left = Content.assemble(line(block.key, MUTED, 20), "  ", line(block.opening))
        return [spread(left, Content(" ").join(marks), width)]


def _group_lines(group: Group, width: int) -> list[Content]:
    (grouping, name), *rest = group.values.items()
    tool, cause = (value or "" for _, value in rest) if rest else ("", "")
    title = line(name, "bold") if name else text(f"no {grouping.replace('_', ' ')}", "italic")
    detail = line(cause if tool in cause else f"{tool}: {cause}", MUTED)
    sign = mark(SEVERITIES, "error" if group.errors else "warning") if group.open else text("✓", GOOD)
    tally = f"{group.open:,}/{group.size:,}" if 0 < group.open < group.size else f"{group.size:,}"
    left = Content.assemble("▾ " if group.expanded else "▸ ", sign, " ", title)
    if width >= _ROOMY or not detail:
        return [spread(left + " " + detail, text(tally, "bold"), width)]
    return [spread(left, text(tally, "bold"), width), Content.blank(4) + detail]


def _item_line(item: Item, width: int) -> Content:
    finding, label = item.finding, item.label
    verdict = label.verdict if label else None
    left = Content.assemble(
        "    ",
        mark(VERDICTS, verdict) if verdict else mark(SEVERITIES, finding.severity),
        " ✎ " if label and label.note else " ",
        "" if "rule" in item.group.values else line(finding.rule, "italic") + " ",
        line(finding.quote or finding.reason, MUTED if verdict else ""),
    )
    where = line(item.place.conversation, MUTED, 20)
    if item.place.repeat:
        where = text(f"repeat {item.place.repeat} · ", MUTED) + where
    return spread(left, where if width >= _ROOMY else Content(), width)
