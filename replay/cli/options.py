"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from replay.store import DEFAULT_STORE

if TYPE_CHECKING:
    from replay.api.checks import CheckOptions

Command = Callable[..., Any]

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

run_option = click.option("--run", metavar="NAME", help="Look among the answers of this run, and not the recordings.")
db_option = click.option(
    "--db", type=click.Path(dir_okay=False, path_type=Path), default=DEFAULT_STORE, show_default=True, help="The store."
)
contract_option = click.option("--contract", type=FILE, help="The contract.  [default: replay.toml, if there is one]")


def format_option(*more: str) -> Callable[[Command], Command]:
    choices = click.Choice(["text", "json", *more])
    return click.option("--format", "output", type=choices, default="text", show_default=True, help="Output format.")


def check_options(command: Command) -> Command:
    """`rule_options`, with a journal."""
    journal = click.option("--journal", type=FILE, help="What really ran: tool executions as JSONL, CSV or SQLite.")
    return journal(rule_options(command))


def rule_options(command: Command) -> Command:
    """Gives the command one `options: CheckOptions` argument."""

    @contract_option
    @click.option("--tools", type=FILE, help="Tool schemas, for logs that record none.")
    @click.option("--select", multiple=True, metavar="RULE,…", help="Run only these rules.")
    @wraps(command)
    def with_options(*, contract: Path | None, tools: Path | None, select: tuple[str, ...], **others: Any) -> Any:
        from replay.api.checks import CheckOptions

        rules = " ".join(select).replace(",", " ").split() if any(select) else None
        journal = others.pop("journal", None)
        return command(options=CheckOptions(contract=contract, tools=tools, journal=journal, select=rules), **others)

    return with_options


def jobs_option(command: Command) -> Command:
    """Goes under `check_options`, and adds to its `options`."""

    @click.option("--jobs", "-j", type=click.IntRange(1), metavar="N", help="Processes.  [default: one for each core]")
    @wraps(command)
    def with_jobs(*, options: "CheckOptions", jobs: int | None, cluster: str | None = None, **others: Any) -> Any:
        if jobs and cluster:
            raise click.UsageError("give either --jobs or --cluster")
        return command(options=replace(options, jobs=jobs, cluster=cluster), **others)

    return with_jobs


def spread_options(command: Command) -> Command:
    cluster = click.option("--cluster", metavar="ADDRESS", help="Check on the workers of this Dask scheduler.")
    return cluster(jobs_option(command))
