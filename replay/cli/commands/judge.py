from pathlib import Path
from typing import TYPE_CHECKING

import click

from replay.cli.candidates import candidate_options
from replay.cli.options import FILE, contract_option, db_option, format_option
from replay.cli.output import finish, print_json, print_lines, progress_bar

if TYPE_CHECKING:
    from replay.engine.candidate import Candidate


@click.command("judge")
@click.argument("runs", metavar="RUN…", nargs=-1, required=True)
@candidate_options
@click.option("--rubric", "rubrics", multiple=True, help="dialogue, policy or grounding. Repeatable.  [default: all]")
@click.option("--policy", type=FILE, help="The text that promises are held against.  [default: the system prompt]")
@click.option("--seed", default=0, show_default=True, help="For the order of the answers.")
@click.option("--offline", is_flag=True, help="Use only the cache.")
@click.option("--budget", type=click.FloatRange(0), metavar="DOLLARS", help="Stop before spending more.")
@click.option("--concurrency", type=click.IntRange(1, 1024), default=8, show_default=True, help="Requests at once.")
@contract_option
@db_option
@format_option()
def command(
    runs: tuple[str, ...],
    candidates: list["Candidate"],
    rubrics: tuple[str, ...],
    policy: Path | None,
    seed: int,
    offline: bool,
    budget: float | None,
    concurrency: int,
    contract: Path | None,
    db: Path,
    output: str,
) -> None:
    """Ask a model's advice on what code cannot decide.

    The answers of the RUNs are judged side by side and blinded. Verdicts fail nothing: the exit status is 2 if some
    are missing, and otherwise 0.
    """
    from replay.api import judge as api
    from replay.contract import load_contract
    from replay.files import read_text
    from replay.reports.judge_text import judge_lines
    from replay.store import Store

    if len(candidates) > 1:
        raise click.UsageError("give one --model as the judge")
    text = read_text(policy) if policy else None
    settings = api.JudgeSettings(rubrics, text, seed, concurrency, "offline" if offline else "auto")
    limit = None if budget is None else api.Budget(budget)
    with Store(db, create=False) as store, progress_bar("Judging") as progress:
        terms = load_contract(contract)
        report = api.judge(store, runs, candidates[0], settings, contract=terms, budget=limit, progress=progress)
    if output == "json":
        print_json(report.as_json())
    else:
        print_lines(judge_lines(report))
    finish(report.verdict)
