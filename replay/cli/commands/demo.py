from pathlib import Path

import click

from replay.cli.output import print_lines
from replay.store import DEFAULT_STORE


@click.command("demo")
@click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default=DEFAULT_STORE.with_name("demo.db"),
    show_default=True,
    help="The demo's store, kept apart from your own.",
)
def command(db: Path) -> None:
    """See the main job on sample logs, with no key or network."""
    from replay.demo.tour import tour

    for section in tour(db):
        print_lines(section)
