"""Results go to standard output; progress and diagnostics to standard error."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NoReturn

import click

from replay.findings import EXIT_STATUS, Verdict
from replay.text import count

_LINES_AT_ONCE = 1000
_COUNTER_SECONDS = 1


def print_lines(lines: Iterable[str], *, err: bool = False) -> None:
    remaining = iter(lines)
    while batch := list(islice(remaining, _LINES_AT_ONCE)):
        click.echo("\n".join(batch), err=err)


def print_json(data: Any, *, indent: int = 2) -> None:
    from replay.reports.json_text import to_json

    click.echo(to_json(data, indent=indent).encode())


def print_json_report(report: dict[str, Any]) -> None:
    """Prints what `print_json` would, and never holds the whole of a spooled list."""
    from replay.reports.json_stream import json_chunks

    for chunk in json_chunks(report):
        click.echo(chunk.encode(), nl=False)


def finish(verdict: Verdict) -> NoReturn:
    raise click.exceptions.Exit(EXIT_STATUS[verdict])


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `update(done, total)`. The bar is drawn only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(label, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


@contextmanager
def counter(noun: str) -> Iterator[Callable[[], None] | None]:
    """Yields `add_one()`, on a terminal. The count shows only once the work has taken a while, and is wiped after."""
    done, shown_at = 0, time.monotonic()
    line = ""

    def add_one() -> None:
        nonlocal done, shown_at, line
        done += 1
        if time.monotonic() - shown_at > _COUNTER_SECONDS:
            shown_at, line = time.monotonic(), count(done, noun)
            click.echo(f"\r{line}", err=True, nl=False)

    try:
        yield add_one if sys.stderr.isatty() else None
    finally:
        if line:
            click.echo(f"\r{' ' * len(line)}\r", err=True, nl=False)
