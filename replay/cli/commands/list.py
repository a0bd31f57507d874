from pathlib import Path

import click

from replay.cli.options import db_option, format_option
from replay.cli.output import print_json, print_lines


@click.command("list")
@click.option("--search", default="", metavar="WORDS", help="Only conversations that hold all these words.")
@click.option("--failing", is_flag=True, help="Only conversations with an error.")
@click.option("--limit", type=click.IntRange(0), default=50, show_default=True, help="0 lists them all.")
@db_option
@format_option()
def command(search: str, failing: bool, limit: int, db: Path, output: str) -> None:
    """List or search the stored conversations, the last ingested first."""
    from replay.api.storing import Store, list_conversations
    from replay.reports.conversation_text import list_lines

    with Store(db, create=False) as store:
        listed = list_conversations(store, matching=search, failing=failing, limit=limit + 1 if limit else -1)
    if limit and len(listed) > limit:
        del listed[limit:]
        click.echo(f"Showing {limit}; --limit 0 lists them all.", err=True)
    if output == "json":
        print_json(listed)
    else:
        print_lines(list_lines(listed) if listed else ["No conversation matches."])
