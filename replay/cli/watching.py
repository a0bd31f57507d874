"""`replay ingest --watch`."""

import signal
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import click

from replay.api.checks import CheckOptions, Paths
from replay.api.storing import Ingested, Store
from replay.api.watching import Watch
from replay.cli.output import print_json, print_lines
from replay.findings import Verdict
from replay.reports.check_text import problem_lines, severity_counts
from replay.text import printable


def follow(paths: Paths, options: CheckOptions, db: Path, output: str) -> Verdict:
    """Prints a line for each look that found something, until interrupted. A pass says that all was read."""
    if output not in ("text", "json"):
        raise click.UsageError("--watch prints text or json")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    stored = unreadable = 0
    with Store(db) as store, store.waiting(1, again=True):
        watch = Watch(store, paths, options)
        click.echo(f"Watching, and storing in {db}; Ctrl+C stops.", err=True)
        with suppress(KeyboardInterrupt):
            for ingested in watch.follow():
                stored, unreadable = stored + len(ingested.keys), unreadable + ingested.report.summary.unreadable
                print_lines(problem_lines(ingested.report), err=True)
                if output == "json":
                    print_json(ingested.as_json(), indent=0)
                else:
                    print_lines([_line(ingested)])
    print_lines((printable(f"{path}: its last record is unfinished") for path in watch.unfinished), err=True)
    return "pass" if stored and not unreadable and not watch.unfinished and not watch.looking else "inconclusive"


def _line(ingested: Ingested) -> str:
    changes = ", ".join(f"{number:,} {change}" for change, number in ingested.changes.items())
    return f"{datetime.now():%H:%M:%S}  {changes or 'nothing stored'}; {severity_counts(ingested.report.findings)}"
