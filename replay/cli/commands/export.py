from pathlib import Path

import click

from replay.cli.options import db_option
from replay.cli.output import print_json


@click.command("export")
@db_option
def command(db: Path) -> None:
    """Write the stored conversations as OpenAI Chat JSONL."""
    from replay.api.storing import Store, export

    with Store(db, create=False) as store:
        for conversation in export(store):
            print_json(conversation, indent=0)
