from pathlib import Path

import click

from replay.cli.options import db_option, format_option
from replay.cli.output import print_json, print_lines


@click.command("show")
@click.argument("conversation")
@click.option("--full", is_flag=True, help="Do not shorten the system prompt and tool results.")
@db_option
@format_option()
def command(conversation: str, full: bool, db: Path, output: str) -> None:
    """Show a stored conversation with its findings."""
    from replay.api.storing import Store, findings_of, load_conversation
    from replay.importers.openai_chat import write
    from replay.reports.conversation_text import transcript_lines

    with Store(db, create=False) as store:
        loaded, findings = load_conversation(store, conversation), findings_of(store, conversation)
    if output == "json":
        print_json(write(loaded) | {"findings": findings})
    else:
        print_lines(transcript_lines(loaded, findings, full=full))
