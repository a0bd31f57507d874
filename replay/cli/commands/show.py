from pathlib import Path

import click

from replay.cli.options import contract_option, db_option, format_option
from replay.cli.output import print_json, print_lines


@click.command("show")
@click.argument("conversation")
@click.option("--full", is_flag=True, help="Do not shorten the system prompt and tool results.")
@click.option("--ledger", is_flag=True, help="Show how each message was understood.")
@contract_option
@db_option
@format_option()
def command(conversation: str, full: bool, ledger: bool, contract: Path | None, db: Path, output: str) -> None:
    """Show a conversation with its findings.

    CONVERSATION is a key in the store, or a log file, whose conversations are all shown.
    """
    from replay.api.checks import CheckOptions, read
    from replay.api.ledgers import ledger_view
    from replay.api.storing import Store, findings_of, load_conversation
    from replay.conversation import Conversation
    from replay.errors import ReplayError
    from replay.importers.openai_chat import write
    from replay.reports.conversation_text import transcript_lines

    options = CheckOptions(contract=contract)
    if Path(conversation).is_file():
        logged = (record for record in read([conversation], options) if isinstance(record, Conversation))
        checker = options.checker()
        shown = [(record, checker.check(record).findings) for record in logged]
        if not shown:
            raise ReplayError(f"{conversation} holds no conversation; `replay check` says why")
    else:
        with Store(db, create=False) as store:
            shown = [(load_conversation(store, conversation), findings_of(store, conversation))]
    for loaded, findings in shown:
        entries = ledger_view(loaded, options.loaded_contract()) if ledger else []
        if output == "json":
            print_json(write(loaded) | {"findings": findings} | ({"ledger": entries} if ledger else {}))
        else:
            print_lines(transcript_lines(loaded, findings, entries, full=full))
