from pathlib import Path

import click

from replay.cli.options import db_option, format_option
from replay.cli.output import finish, print_json, print_lines
from replay.reports.ci import CI_FORMATS, render


@click.command("diff")
@click.argument("run")
@click.argument("other", required=False)
@click.option("--limit", type=click.IntRange(0), default=200, show_default=True, help="Turns to list, worst first.")
@click.option("--all", "everything", is_flag=True, help="List every turn.")
@db_option
@format_option(*CI_FORMATS)
def command(run: str, other: str | None, limit: int, everything: bool, db: Path, output: str) -> None:
    """Compare a run with the recording, or two runs.

    With two runs, RUN is the baseline and OTHER the candidate. Regressions come first.
    """
    from replay.api.runs import diff
    from replay.reports.diff_text import diff_lines
    from replay.store import Store

    with Store(db, create=False) as store:
        compared = diff(store, run, other, None if everything or output in CI_FORMATS else limit)
    if output == "json":
        print_json(compared)
    elif output in CI_FORMATS:
        from replay.reports.ci.suites import run_suite

        print_lines([render(output, run_suite(compared))])
    else:
        print_lines(diff_lines(compared))
    finish(compared.verdict)
