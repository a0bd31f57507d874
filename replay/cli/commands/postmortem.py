from pathlib import Path
from typing import TYPE_CHECKING

import click

from replay.cli.options import contract_option, db_option, format_option, run_option
from replay.cli.output import print_lines

if TYPE_CHECKING:
    from replay.api.postmortems import Like


@click.command("postmortem")
@click.argument("subject")
@run_option
@click.option("--since", metavar="TIME", help="Count from this day or time (ISO 8601, UTC).")
@click.option("--until", metavar="TIME", help="Count through this day, or up to this time.")
@click.option(
    "--like",
    type=click.Choice(["rule", "kind", "tool"]),
    default="kind",
    show_default=True,
    help="What like findings share: the rule, also the kind, or also the tool.",
)
@click.option(
    "--out", "-o", type=click.Path(dir_okay=False, path_type=Path), help="A .md, .html or .json file to write."
)
@click.option("--no-pseudonyms", is_flag=True, help="Keep real names, addresses and numbers.")
@contract_option
@db_option
@format_option("markdown", "html")
def command(
    subject: str,
    run: str | None,
    since: str | None,
    until: str | None,
    like: "Like",
    out: Path | None,
    no_pseudonyms: bool,
    contract: Path | None,
    db: Path,
    output: str,
) -> None:
    """Write an incident report.

    SUBJECT is a finding's id, a conversation or a rule. The report is Markdown on standard output, or what --format or
    the suffix of --out says.
    """
    from replay.api.postmortems import postmortem, save_postmortem
    from replay.contract import load_contract
    from replay.reports.postmortem import format_of, render
    from replay.store import Store

    if out and output not in ("text", format_of(out)):
        raise click.UsageError(f"--format {output} does not match the suffix of {out}")
    with Store(db, create=False) as store:
        terms = load_contract(contract)
        report = postmortem(
            store, subject, run=run, since=since, until=until, like=like, contract=terms, pseudonymise=not no_pseudonyms
        )
    if out:
        print_lines([f"Wrote {save_postmortem(report, out)}"], err=True)
    else:
        print_lines([render(report, "markdown" if output == "text" else output)])
