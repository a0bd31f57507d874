from pathlib import Path
from typing import TYPE_CHECKING

import click

from replay.cli.options import check_options, db_option, format_option
from replay.cli.output import finish, print_json, print_lines

if TYPE_CHECKING:
    from replay.api.checks import CheckOptions


@click.command("report")
@click.argument("runs", nargs=-1)
@click.option("--recheck", is_flag=True, help="Judge the stored answers by today's rules, and keep the result.")
@click.option("--threshold", type=click.FloatRange(0, 1), help="Fail if a category's share of clean answers is lower.")
@check_options
@db_option
@format_option()
def command(
    runs: tuple[str, ...], recheck: bool, threshold: float | None, options: "CheckOptions", db: Path, output: str
) -> None:
    """Put runs side by side in a scorecard.

    With no RUNS, all are shown. Any violation fails, even one that the recording has too. No model is called.
    """
    from replay.api.scorecards import scorecard
    from replay.reports.scorecard_text import scorecard_lines
    from replay.store import Store

    with Store(db, create=False) as store:
        card = scorecard(store, runs, options, threshold=threshold, save_recheck=recheck)
    if output == "json":
        print_json(card)
    else:
        print_lines(scorecard_lines(card))
    finish(card.verdict)
