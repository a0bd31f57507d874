"""A conversation, with one finding's claim and evidence marked."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from textual.binding import BindingType
from textual.content import Content

from replay.api.triage import Case, matching_spans, readable
from replay.conversation import Message
from replay.findings import Finding
from replay.text import count
from replay_tui import look
from replay_tui.keys import key
from replay_tui.look import ACCENT, DOUBTFUL, FAINT, MUTED, SEVERITIES, Highlight, hanging, line, text
from replay_tui.widgets.pager import Pager

_PIECE = 1500  # characters laid out at once, so that no message is too long to scroll
_FOLDED_LINES, _FOLDED_EVIDENCE_LINES = 2, 4
_GUTTER = 17
_CLAIM = "bold underline {colour} on ${severity}-muted"
_ROLE_STYLES = {"user": f"bold {ACCENT}", "assistant": "bold $text-accent"}


class Piece(NamedTuple):
    """Part of a message's text, or one of its calls."""

    message: int
    label: str  # empty where it goes on from the piece before
    source: str
    start: int
    end: int
    call: str = ""
    folded: bool = False


class Transcript(Pager[Piece]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "open", "Unfold", "Fold or unfold a tool result, a call or the system prompt"),
        key("l,right", "message(1)", "Next message", "Go to the next message"),
        key("h,left", "message(-1)", "Previous message", "Go to the previous message"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.case: Case | None = None
        self.finding: Finding | None = None
        self._words = ""
        self._unfolded: set[int] = set()
        self._remarks: dict[int, list[Content]] = {}

    @property
    def message(self) -> int:
        """The index of the one under the cursor."""
        return self.current.message if self.current else 0

    def show(self, case: Case, finding: Finding | None, words: str) -> None:
        """It opens at the finding, or else at the first of the `words`. The same view again keeps its place."""
        same = self.case is not None and (self.case.place, self.finding, self._words) == (case.place, finding, words)
        self.case, self.finding, self._words = case, finding, words
        self._remarks = _remarks(case, finding)
        if not same:
            self._unfolded = set()
        self._cut()
        if not same:
            self.go_to(finding.message if finding else self._first_match())

    def go_to(self, message: int) -> None:
        index, lead = self._index_of(message), None
        if self.blocks and self.finding and self.finding.message == message:
            start = self.finding.span[0] if self.finding.span else 0
            while self._goes_on(index) and self.blocks[index].end <= start:
                index += 1
            lead = self._index_of(min(self.finding.evidence, default=message)), 0
        lines = self.lines_of(index) if self.blocks else []
        marked = (n for n, shown in enumerate(lines) if any("underline" in str(span.style) for span in shown.spans))
        self.reveal((index, next(marked, 0)), lead)

    def settle(self) -> None:
        if self._lead:
            self.go_to(self.message)
        else:
            super().settle()

    async def action_open(self) -> None:
        message = self.message
        self._unfolded ^= {message}
        self._cut()
        self.go((self._index_of(message), 0))

    def action_message(self, step: int) -> None:
        self.go((self._index_of(self.message + step), 0))

    def draw(self, block: Piece, width: int) -> list[Content]:
        finding = self.finding
        at_fault = finding is not None and finding.message == block.message
        evidence = finding is not None and block.message in finding.evidence
        if not block.label:
            lead = Content.blank(_GUTTER)
        else:
            sign = look.mark(SEVERITIES, finding.severity) if finding and at_fault else "◆" if evidence else " "
            role = text(f"{block.label:<10}", _ROLE_STYLES.get(block.label, MUTED))
            lead = Content.assemble(sign, text(f"{block.message:>5} ", FAINT), role)
            lead = lead.stylize(f"bold {DOUBTFUL}") if evidence and not at_fault else lead
        body = self._body(block, finding if at_fault else None)
        if block.folded and not (evidence or at_fault):
            body = body.stylize_before(MUTED)
        lines = hanging(lead, body, width)
        room = _FOLDED_EVIDENCE_LINES if evidence or at_fault else _FOLDED_LINES
        if block.folded and (len(lines) > room or block.end < len(block.source)):
            hint = text(f"⏎ {count(len(block.source), 'character')}", f"italic {ACCENT}")
            *lines, last = lines[:room]
            lines.append(look.spread(last, hint, width))
        if block.message in self._remarks and self.blocks[self._index_of(block.message + 1, clamp=False) - 1] is block:
            for remark in self._remarks[block.message]:
                lines += hanging(Content.blank(_GUTTER) + text("╰ ", MUTED), remark, width)
        return lines

    def _body(self, piece: Piece, finding: Finding | None) -> Content:
        shown = piece.source[piece.start : piece.end].removesuffix("\n").removesuffix("\r")
        if piece.folded:
            shown = " ".join(readable(shown).split())
        highlights: list[Highlight] = [(*span, look.MATCH) for span in matching_spans(self._words, shown)]
        claim = _CLAIM.format(colour=SEVERITIES[finding.severity][1], severity=finding.severity) if finding else ""
        if finding and finding.span and not piece.call:
            highlights.append((finding.span[0] - piece.start, finding.span[1] - piece.start, claim))
        body = look.highlighted(shown, highlights)
        if piece.call and piece.label:
            blamed = finding is not None and finding.span is None and finding.tool in (None, piece.call)
            return line(piece.call, claim if blamed else "bold") + " " + body
        return body

    def _cut(self) -> None:
        messages = self.case.conversation.messages if self.case else []
        quoted = self.finding.message if self.finding and self.finding.span else None
        self.set_blocks(
            [
                piece
                for index, message in enumerate(messages)
                for piece in _pieces(index, message, unfolded=index in self._unfolded, verbatim=index == quoted)
            ]
        )

    def _index_of(self, message: int, *, clamp: bool = True) -> int:
        index = bisect_left(self.blocks, message, key=lambda piece: piece.message)
        return min(index, len(self.blocks) - 1) if clamp else index

    def _goes_on(self, index: int) -> bool:
        return index + 1 < len(self.blocks) and not self.blocks[index + 1].label

    def _first_match(self) -> int:
        pieces = (piece for piece in self.blocks if self._words and piece.label != "system")
        return next((p.message for p in pieces if matching_spans(self._words, p.source[p.start : p.end])), 0)


def _pieces(index: int, message: Message, *, unfolded: bool, verbatim: bool) -> Iterator[Piece]:
    """`verbatim` text keeps the offsets that a finding's span refers to."""
    role: str = "result" if message.role == "tool" else message.role
    parts = [(role, message.text, "")] if message.text or not message.calls else []
    for label, source, call in [*parts, *(("call", made.arguments, made.name) for made in message.calls)]:
        if label in _ROLE_STYLES or (verbatim and not call):
            yield from _split(index, label, source, call)
        elif unfolded:
            yield from _split(index, label, readable(source, indent=True), call)
        else:
            yield Piece(index, label, source, 0, min(len(source), _PIECE // 3), call, folded=True)


def _split(index: int, label: str, source: str, call: str) -> Iterator[Piece]:
    start = 0
    while len(source) - start > _PIECE:
        limit = start + _PIECE
        end = source.rfind("\n", start, limit) + 1 or source.rfind(" ", start, limit) + 1 or limit
        yield Piece(index, label, source, start, end, call)
        start, label = end, ""
    yield Piece(index, label, source, start, len(source), call)


def _remarks(case: Case, shown: Finding | None) -> dict[int, list[Content]]:
    """What stands under a message: its findings and misses. The shown finding has its reason above the transcript."""
    remarks = defaultdict(list)
    for finding in case.findings:
        if not shown or finding.id != shown.id:
            parts = look.mark(SEVERITIES, finding.severity), line(f"{finding.rule}: {finding.reason}", MUTED)
            remarks[finding.message].append(Content(" ").join([*parts, look.verdict_of(case.labels.get(finding.id))]))
    for miss in case.misses():
        remarks[miss.message].append(line(f"⚑ missed {miss.rule}", f"bold {DOUBTFUL}"))
    return remarks
