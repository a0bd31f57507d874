from pathlib import Path

import click

from replay.cli.options import FILE, db_option
from replay.cli.output import print_lines


@click.command("labels")
@click.argument("file", type=FILE)
@click.option("--run", help="The run, for the rows that name none.")
@db_option
def command(file: Path, run: str | None, db: Path) -> None:
    """Import people's labels on the answers of a run.

    FILE is CSV or JSONL with `conversation`, `turn`, `rule` and `verdict` (fault or fine), and optionally `run`,
    `repeat` and `reason`. `replay report` then measures each rule and the judge against them.
    """
    from replay.api.judge import import_labels
    from replay.store import Store
    from replay.text import count

    with Store(db, create=False) as store:
        print_lines([f"imported {count(import_labels(store, file, run), 'label')}"])
