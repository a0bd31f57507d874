from pathlib import Path
from typing import TYPE_CHECKING

import click

from replay.cli.golden_options import golden_options
from replay.cli.options import check_options, db_option, run_option
from replay.cli.output import finish, print_lines
from replay.goldens import DEFAULT_FOLDER

if TYPE_CHECKING:
    from replay.api.checks import CheckOptions
    from replay.api.goldens import Overrides
    from replay.goldens.review import Proposal


@click.group("golden")
def command() -> None:
    """Make golden transcripts, and review changes to them."""


@command.command()
@click.argument("targets", nargs=-1, required=True)
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_FOLDER,
    show_default=True,
    help="Where the files go.",
)
@run_option
@click.option("--no-pseudonyms", is_flag=True, help="Keep real names, addresses and numbers.")
@check_options
@db_option
def add(
    targets: tuple[str, ...], folder: Path, run: str | None, no_pseudonyms: bool, options: "CheckOptions", db: Path
) -> None:
    """Turn conversations or findings into goldens, and print their files.

    A TARGET is a stored conversation, a finding's id, or a log file or folder.
    """
    from replay.api.goldens import add_golden, add_goldens_from_logs
    from replay.reports.terminal import paint
    from replay.store import Store

    logs = [target for target in targets if target == "-" or Path(target).exists()]
    if run and logs:
        raise click.UsageError(f"--run takes stored conversations and findings, and {logs[0]} is a file or folder")
    for target in (target for target in targets if target not in logs):
        with Store(db, create=False) as store:
            path = add_golden(store, target, folder, run=run, options=options, pseudonymise=not no_pseudonyms)
        print_lines([paint(str(path))])
    complete = True
    for made in add_goldens_from_logs(logs, folder, options=options, pseudonymise=not no_pseudonyms):
        complete &= isinstance(made, Path)
        line = str(made) if isinstance(made, Path) else f"{made.source}: {made.reason}"
        print_lines([paint(line)], err=not isinstance(made, Path))
    finish("pass" if complete else "inconclusive")


@command.command()
@golden_options
@click.option("--accept-all", is_flag=True, help="Accept every change without asking.")
def review(paths: tuple[Path, ...], overrides: "Overrides", accept_all: bool) -> None:
    """Accept or reject each change in the calls that alter state.

    Accepting rewrites that turn's `expect`. A rejected change goes on failing, and so does every hard violation.
    """
    from replay.api.goldens import proposals, run_goldens
    from replay.reports.golden_text import gate_lines, turn_lines
    from replay.reports.terminal import paint

    report = run_goldens(paths, overrides)
    pending = list(proposals(report))
    if not pending:
        print_lines([*gate_lines(report), "There is no change to review."])
        finish(report.verdict)
    accepted = 0
    for proposal in pending:
        print_lines([paint(str(proposal.path), bold=True), *turn_lines(proposal.result)])
        if not proposal.stable:
            print_lines(["  The repeats differ, so there is no one change to accept."])
        elif accept_all:
            proposal.accept()
            accepted += 1
        else:
            accepted += _ask(proposal)
    print_lines([f"{accepted} accepted, {len(pending) - accepted} not. Run `replay test` again."])


def _ask(proposal: "Proposal") -> bool:
    from replay.text import printable

    if click.prompt("  Accept or reject", type=click.Choice(["a", "r"], case_sensitive=False)) == "r":
        return False
    answers = {
        call: click.prompt(printable(f"  What would {call.name} return? (Enter: decide later)"), "", show_default=False)
        for call in proposal.result.unanswered
    }
    proposal.accept({call: answer for call, answer in answers.items() if answer})
    return True
