"""Stored conversations, for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size

from replay.checking.evidence import call_text
from replay.conversation import Conversation
from replay.findings import Finding
from replay.ledger.view import Entry
from replay.reports.terminal import COLOURS, paint
from replay.store.conversations import Listed
from replay.text import one_line, printable

_ROLE_COLOURS = {"user": "cyan", "assistant": "magenta"}
_INDENT = " " * 15


def table_lines(header: list[str], rows: list[list[str]]) -> Iterator[str]:
    cells = [[printable(one_line(cell)) for cell in row] for row in [header, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        line = "  ".join(map(set_cell_size, row, widths)).rstrip()
        yield line if number else paint(line, bold=True)


def list_lines(listed: list[Listed]) -> Iterator[str]:
    rows = [
        [
            row.key,
            (row.time or "")[:16].replace("T", " "),
            row.model or "",
            *map(str, (row.user_turns, row.tool_calls)),
            "unchecked" if row.unchecked and not row.errors else str(row.errors),
            str(row.warnings),
            one_line(row.opening, 50),
        ]
        for row in listed
    ]
    return table_lines(["conversation", "time", "model", "turns", "calls", "errors", "warnings", "opening"], rows)


def transcript_lines(
    conversation: Conversation, findings: list[Finding], entries: Sequence[Entry] = (), *, full: bool = False
) -> Iterator[str]:
    """Unless `full`, the system prompt and tool results are cut to a line."""
    facts = (conversation.id, conversation.model, conversation.prompt_version, conversation.time, conversation.source)
    yield paint(one_line("  ".join(filter(None, facts)), 400), bold=True)
    for index, message in enumerate(conversation.messages):
        spoken = message.role in _ROLE_COLOURS
        parts = [message.text if spoken or full else one_line(message.text), *map(call_text, message.calls)]
        body = textwrap.indent(printable("\n".join(filter(None, parts))), _INDENT).lstrip()
        yield f"{index:>4} {paint(f'{message.role:9}', fg=_ROLE_COLOURS.get(message.role), dim=not spoken)} {body}"
        for entry in (entry for entry in entries if entry.message == index):
            understood = f"{entry.book} {entry.state} {entry.subject}".strip()
            yield _INDENT + paint(one_line(f"· {understood}: {entry.text}", 140), fg="blue")
        for finding in (finding for finding in findings if finding.message == index):
            note = one_line(f"{finding.severity}[{finding.rule}] {finding.reason} [{finding.id}]", 400)
            yield _INDENT + paint(f"^ {note}", fg=COLOURS[finding.severity])
