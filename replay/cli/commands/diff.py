from pathlib import Path

import click

from replay.cli.options import db_option, format_option
from replay.cli.output import finish, print_json, print_lines


@click.command("diff")
@click.argument("run")
@click.argument("other", required=False)
@db_option
@format_option()
def command(run: str, other: str | None, db: Path, output: str) -> None:
    """Compare a run with the recording, or two runs.

    With two runs, RUN is the baseline and OTHER the candidate. Regressions come first.
    """
    from replay.api.runs import diff
    from replay.reports.diff_text import diff_lines
    from replay.store import Store

    with Store(db, create=False) as store:
        compared = diff(store, run, other)
    if output == "json":
        print_json(compared)
    else:
        print_lines(diff_lines(compared))
    finish(compared.verdict)
