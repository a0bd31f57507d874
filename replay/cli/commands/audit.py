from pathlib import Path

import click

from replay.cli.options import FILE, contract_option, format_option
from replay.cli.output import finish, print_json, print_lines


@click.command("audit")
@click.argument("catalogue", type=FILE)
@click.argument("logs", nargs=-1)
@click.option("--details", is_flag=True, help="List the SKUs, values and places behind each count.")
@click.option("--table", metavar="NAME", help="The sheet or table that holds the items.")
@click.option("--sku", metavar="COLUMN", help="The column that identifies an item.")
@contract_option
@format_option()
def command(
    catalogue: Path,
    logs: tuple[str, ...],
    details: bool,
    table: str | None,
    sku: str | None,
    contract: Path | None,
    output: str,
) -> None:
    """Measure how complete and consistent a catalogue is.

    CATALOGUE is CSV, JSON, JSONL, xlsx or SQLite, and is only read. With LOGS, also find the attributes that the
    assistant states and it has no field for, and the tool results that disagree with it.
    """
    from replay.api.audits import audit
    from replay.api.checks import CheckOptions
    from replay.reports.audit_text import audit_lines, problem_lines

    result = audit(catalogue, logs, CheckOptions(contract=contract), table=table, sku=sku, details=details)
    print_lines(problem_lines(result), err=True)
    if output == "json":
        print_json(result)
    else:
        print_lines(audit_lines(result))
    finish(result.verdict)
