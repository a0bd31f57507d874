import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from replay.cli.options import check_options, db_option
from replay.errors import ReplayError

if TYPE_CHECKING:
    from replay.api.checks import CheckOptions


@click.command("tui")
@click.argument("paths", nargs=-1)
@check_options
@db_option
def command(paths: tuple[str, ...], options: "CheckOptions", db: Path) -> None:
    """Triage findings and read diffs in the terminal.

    PATHS are ingested first, so that verdicts on them are kept, and only they are shown. `?` lists the keys.
    """
    if "-" in paths or not sys.stdin.isatty():
        raise ReplayError("the TUI needs the keyboard; to read logs from a pipe, run `replay ingest -` first")
    from replay_tui import launch

    launch(db, paths, options)
