"""Styled lines for a terminal. `click.echo` drops the styles where the output is not one."""

import os
from typing import Any

import click

from replay.findings import Verdict
from replay.text import printable

COLOURS = {"error": "red", "warning": "yellow", "fail": "red", "inconclusive": "yellow", "pass": "green"}


def paint(text: str, **style: Any) -> str:
    """The only way that log text enters a line."""
    safe = printable(text)
    return click.style(safe, **style) if style and not os.environ.get("NO_COLOR") else safe


def verdict_line(verdict: Verdict, detail: str) -> str:
    return f"{paint(verdict, fg=COLOURS[verdict], bold=True)}: {paint(detail)}"
