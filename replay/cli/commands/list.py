from pathlib import Path
from typing import Any

import click

from replay.cli.options import db_option, format_option
from replay.cli.output import print_json, print_lines
from replay.text import one_line, printable


@click.command("list")
@click.option("--search", default="", metavar="WORDS", help="Only conversations that hold all these words.")
@click.option("--failing", is_flag=True, help="Only conversations with an error.")
@click.option("--unreadable", is_flag=True, help="List the records that could not be read instead.")
@click.option("--limit", type=click.IntRange(0), default=50, show_default=True, help="0 lists them all.")
@db_option
@format_option()
def command(search: str, failing: bool, unreadable: bool, limit: int, db: Path, output: str) -> None:
    """List or search the stored conversations, the last ingested first."""
    from replay.api.storing import Store, list_conversations, list_unreadable
    from replay.reports.conversation_text import list_lines

    if unreadable and (search or failing):
        raise click.UsageError("--unreadable goes with neither --search nor --failing")
    most = limit + 1 if limit else -1
    with Store(db, create=False) as store:
        listed: list[Any] = (
            list_unreadable(store, most)
            if unreadable
            else list_conversations(store, matching=search, failing=failing, limit=most)
        )
    if limit and len(listed) > limit:
        del listed[limit:]
        click.echo(f"Showing {limit}; --limit 0 lists them all.", err=True)
    if output == "json":
        print_json(listed)
    elif unreadable:
        lines = [printable(one_line("{source}: {reason}: {raw}".format(**record), 300)) for record in listed]
        print_lines(lines or ["Every record was read."])
    else:
        print_lines(list_lines(listed) if listed else ["No conversation matches."])
