"""Two answers to each turn: side by side where there is room, and otherwise stacked."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.content import Content

from replay.api.comparisons import CallPair, Step, TurnPair
from replay.api.triage import readable
from replay.findings import Finding
from replay.text import count
from replay_tui import look
from replay_tui.keys import key
from replay_tui.look import ACCENT, BAD, DOUBTFUL, FAINT, GOOD, MUTED, hanging, line, text
from replay_tui.widgets.pager import Pager

Fold = list[TurnPair]  # unchanged turns, shown as one line
Sides = tuple[list[Content], list[Content]]

_SIDE_BY_SIDE_FROM = 100  # cells
_REMOVED, _ADDED = f"underline {BAD} on $error-muted", f"underline {GOOD} on $success-muted"
_CALL_SIGNS = {"same": (" ", MUTED), "changed": ("~", DOUBTFUL), "dropped": ("-", BAD), "added": ("+", GOOD)}


class DiffView(Pager[TurnPair | Fold]):
    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "open", "Unfold", "Unfold unchanged turns, or fold them")]

    def __init__(self) -> None:
        super().__init__()
        self.stacked: bool | None = None  # None: by the width
        self.names = "", ""  # of the two sides
        self._pairs: Sequence[TurnPair] = []
        self._unfolded: set[int] = set()

    @property
    def pair(self) -> TurnPair | None:
        return self.current[0] if isinstance(self.current, list) else self.current

    @property
    def is_stacked(self) -> bool:
        return self.size.width < _SIDE_BY_SIDE_FROM if self.stacked is None else self.stacked

    def show(self, pairs: Sequence[TurnPair], turn: int) -> None:
        self._pairs = pairs
        blocks: list[TurnPair | Fold] = []
        for folded, stretch in groupby(pairs, self._is_folded):
            turns = list(stretch)
            blocks += [turns] if folded else turns
        self.set_blocks(blocks)
        firsts = [block[0] if isinstance(block, list) else block for block in blocks]
        self.read_from(max(sum(first.diff.turn <= turn for first in firsts) - 1, 0))

    def _is_folded(self, pair: TurnPair) -> bool:
        """A fault that both sides share is no change, but it is never hidden."""
        return pair.diff.status == "same" and not pair.findings_after and pair.diff.turn not in self._unfolded

    def step(self, direction: int) -> bool:
        """To the next (1) or the previous (-1) turn that differs, if there is one."""
        for index in range(self.index + direction, len(self.blocks) if direction > 0 else -1, direction):
            if isinstance(block := self.blocks[index], TurnPair) and block.diff.status != "same":
                self.read_from(index)
                return True
        return False

    async def action_open(self) -> None:
        if pair := self.pair:
            self._unfolded ^= {each.diff.turn for each in (self.current if isinstance(self.current, list) else [pair])}
            self.show(self._pairs, pair.diff.turn)

    def draw(self, block: TurnPair | Fold, width: int) -> list[Content]:
        if isinstance(block, list):
            return [text(f"= {count(len(block), 'unchanged turn')}  ⏎", f"italic {MUTED}"), Content()]
        diff = block.diff
        heading = look.mark(look.STATUSES, diff.status, worded=True) + text(f"  turn {diff.turn} ", "bold")
        column = width if self.is_stacked else (width - 3) // 2
        if not self.is_stacked:
            left, right = (line(name, MUTED, 30) for name in self.names)
            heading = Content.assemble(
                look.ruled(heading, column - left.cell_length - 1), " ", left, text(" │ ", FAINT), right, " "
            )
        lines = [look.ruled(heading, width)]
        lines += hanging(_lead(" ", "user", f"bold {ACCENT}"), line(diff.question, limit=1000), width)
        injected = diff.injection and f"{diff.injection.kind}: {', '.join(diff.injection.tools)}"
        for label, caveat in {"injected": injected, "left": diff.left, "unjudged": diff.undecided}.items():
            if caveat:
                lines += hanging(_lead("!", label, DOUBTFUL), line(caveat, DOUBTFUL), width)
        for before, after in _sides(block, column):
            if not self.is_stacked:
                lines += look.columns([before, after], column)
            else:
                lines += after if [x.plain for x in before] == [x.plain for x in after] else before + after
        return [*lines, Content()]


def _sides(pair: TurnPair, width: int) -> Iterator[Sides]:
    for calls in pair.calls:
        yield _call(calls, calls.before, width), _call(calls, calls.after, width)
        for argument in calls.arguments:
            name = line(argument.path) + ": "
            before, after = name + _value(argument.before, _REMOVED), name + _value(argument.after, _ADDED)
            yield hanging(_lead("-", "", BAD), before, width), hanging(_lead("+", "", GOOD), after, width)
        differ = bool(calls.before and calls.after and calls.before.result != calls.after.result)
        leads = (("-", BAD), ("+", GOOD)) if differ else ((" ", MUTED), (" ", MUTED))
        yield _result(calls.before, *leads[0], width), _result(calls.after, *leads[1], width)
    yield _reply(pair, "removed", width), _reply(pair, "added", width)
    diff, still_broken = pair.diff, {finding.rule for finding in pair.findings_after}

    def fate(finding: Finding) -> str:
        return "fixed" if finding in diff.fixed_findings else "found" if finding.rule in still_broken else "before"

    yield (
        _findings(pair.findings_before, fate, width),
        _findings(pair.findings_after, lambda finding: "new" if finding in diff.new_findings else "found", width),
    )


def _lead(sign: str, label: str, style: str) -> Content:
    return text(f"{sign} {label:<9}", style)


def _value(value: Any, style: str) -> Content:
    return line(json.dumps(value, ensure_ascii=False), style)


def _call(pair: CallPair, step: Step | None, width: int) -> list[Content]:
    if step is None:
        return []
    sign, colour = _CALL_SIGNS[pair.change]
    label = "call" if pair.change == "same" else pair.change
    body = line(step.call.name, f"bold {colour}")
    if pair.change != "changed":
        body += " " + line(readable(step.call.arguments[:1000]), MUTED if pair.change == "same" else colour, 300)
    return hanging(_lead(sign, label, colour), body, width)


def _result(step: Step | None, sign: str, colour: str, width: int) -> list[Content]:
    return [look.fit(_lead(sign, "result", colour) + line(readable(step.result[:1000]), MUTED), width)] if step else []


def _reply(pair: TurnPair, own: str, width: int) -> list[Content]:
    sign, colour, style = ("-", BAD, _REMOVED) if own == "removed" else ("+", GOOD, _ADDED)
    parts = []
    for kind, words in pair.wording:
        if kind in ("same", own):
            trimmed = words.rstrip()
            parts += [text(trimmed, style if kind == own else ""), text(words[len(trimmed) :] or " ")]
    changed = any(kind != "same" for kind, _ in pair.wording)
    lead = _lead(sign, "reply", colour) if changed else _lead(" ", "reply", MUTED)
    return hanging(lead, Content().join(parts).rstrip() or text("no text", f"italic {MUTED}"), width)


def _findings(findings: list[Finding], word_for: Callable[[Finding], str], width: int) -> list[Content]:
    lines = []
    for finding in findings:
        word = word_for(finding)
        sign, colour = ("✓", GOOD) if word == "fixed" else look.SEVERITIES[finding.severity]
        lead = _lead(sign, word, f"bold {colour}")
        lines += hanging(lead, line(finding.rule, f"bold {colour}") + " " + line(finding.reason), width)
    return lines
