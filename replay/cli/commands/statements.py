from pathlib import Path

import click

from replay.cli.options import contract_option, format_option
from replay.cli.output import finish, print_json, print_lines


@click.command("statements")
@click.argument("paths", nargs=-1, required=True)
@contract_option
@format_option()
def command(paths: tuple[str, ...], contract: Path | None, output: str) -> None:
    """List stated values and attributes, with types and derivations.

    This is the working behind `ungrounded-value` and `ungrounded-attribute`. It is no gate: it exits 0 if all was read.
    """
    from replay.api.checks import CheckOptions
    from replay.api.statements import list_statements
    from replay.reports.statements_text import statement_lines
    from replay.reports.terminal import paint

    listing = list_statements(paths, CheckOptions(contract=contract))
    print_lines(map(paint, listing.unreadable), err=True)
    if output == "json":
        print_json(listing)
    else:
        print_lines(statement_lines(listing.statements))
    if listing.unreadable:
        finish("inconclusive")
