import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from replay.cli.candidates import candidate_options
from replay.cli.options import FILE, check_options, db_option, format_option, jobs_option
from replay.cli.output import finish, print_json, print_lines, progress_bar
from replay.files import read_text
from replay.reports.ci import CI_FORMATS, render

if TYPE_CHECKING:
    from replay.api.checks import CheckOptions
    from replay.compare.runs import RunReport
    from replay.engine.cache import CachePolicy
    from replay.engine.candidate import Candidate
    from replay.engine.estimate import Estimate

POSITIVE = click.IntRange(1)


@click.command("run")
@click.argument("paths", nargs=-1)
@candidate_options
@click.option("--prompt", "prompts", type=FILE, multiple=True, help="A new system prompt. Repeatable.")
@click.option("--new-tools", type=FILE, help="Tool schemas to offer in place of the recorded ones.")
@click.option("--name", help="The run's name; an earlier run of that name is replaced.")
@click.option(
    "--mode", type=click.Choice(["turn", "conversation"]), default="turn", show_default=True,
    help="Start each turn from the recorded history, or from the candidate's own.",
)  # fmt: skip
@click.option(
    "--inject", type=click.Choice(["tool-failure", "refusal"]),
    help="Replay the turns that change something, with the call failing or the user refusing.",
)  # fmt: skip
@click.option("--seed", default=0, show_default=True, help="For --inject and --sample.")
@click.option("--repeats", type=POSITIVE, default=1, show_default=True, help="Answers for each turn.")
@click.option("--conversation", "conversations", multiple=True, metavar="ID", help="Only this one. Repeatable.")
@click.option("--turn", "turns", type=click.IntRange(0), multiple=True, help="Only this turn, from 0. Repeatable.")
@click.option("--tag", "tags", multiple=True, help="Only conversations with this tag. Repeatable.")
@click.option("--matching", default="", metavar="WORDS", help="Only conversations with these words.")
@click.option("--failing", is_flag=True, help="Only conversations whose recording has an error.")
@click.option("--sample", type=POSITIVE, help="Only this many conversations, drawn by the seed.")
@click.option("--offline", is_flag=True, help="Use only the cache.")
@click.option("--fresh", is_flag=True, help="Use nothing from the cache.")
@click.option("--resume", is_flag=True, help="Reuse an agent's cached replies, as a model's always are.")
@click.option("--dry-run", is_flag=True, help="Estimate requests, tokens and cost; send nothing.")
@click.option("--budget", type=click.FloatRange(0), metavar="DOLLARS", help="Stop before spending more.")
@click.option("--concurrency", type=click.IntRange(1, 1024), default=8, show_default=True, help="Requests at once.")
@click.option("--retries", type=click.IntRange(0), default=4, show_default=True, help="For a request that fails.")
@click.option("--max-steps", type=POSITIVE, default=30, show_default=True, help="Requests in one turn.")
@check_options
@jobs_option
@db_option
@format_option(*CI_FORMATS)
def command(
    paths: tuple[str, ...],
    candidates: list["Candidate"],
    prompts: tuple[Path, ...],
    new_tools: Path | None,
    name: str | None,
    dry_run: bool,
    budget: float | None,
    options: "CheckOptions",
    db: Path,
    output: str,
    **given: Any,
) -> None:
    """Replay conversations against models or agents.

    With no PATHS, the stored conversations are replayed. Calls are answered from the recording; no tool runs. Each
    candidate with each prompt is one run. After an interruption, give the same command again.
    """
    from replay.api import runs
    from replay.checking import CheckReport
    from replay.importers import read_tools
    from replay.parallel.crew import kept_crew
    from replay.reports.check_text import problem_lines
    from replay.store import Store

    chosen = {key: given.pop(key) for key in ("conversations", "tags", "matching", "failing", "sample")}
    given["cache"] = _policy(given.pop("offline"), given.pop("fresh"), given.pop("resume"))
    given["turns"] = frozenset(given["turns"]) or None
    given["tools"] = read_tools(new_tools) if new_tools else None
    versions = [(file.stem, runs.RunSettings(_prompt(file), **given)) for file in prompts]
    matrix = [(each, *version) for each in candidates for version in versions or [("", runs.RunSettings(**given))]]
    if output in CI_FORMATS and (dry_run or len(matrix) > 1):
        raise click.UsageError(f"--format {output} describes one finished run; `replay diff RUN` gives it for each")
    names = _names(name, [(each.name, variant) for each, variant, _ in matrix])
    shared_budget = None if budget is None else runs.Budget(budget)
    reports = []
    with Store(db, create=bool(paths)) as store, kept_crew():
        reading = options if dry_run else runs.preparing(store, candidates[0], given["cache"], options)
        selection = runs.select(store, paths, runs.Filters(**chosen, seed=given["seed"]), reading)
        print_lines(problem_lines(CheckReport(problems=list(selection.unreadable))), err=True)
        if dry_run:
            _estimate([runs.dry_run(selection, each, settings, options) for each, _, settings in matrix], output)
            return
        for own_name, (each, variant, settings) in zip(names, matrix, strict=True):
            with progress_bar(each.name) as progress, redirect_stdout(sys.stderr):  # an agent may print
                terms: dict[str, Any] = {
                    "name": own_name,
                    "variant": variant,
                    "budget": shared_budget,
                    "progress": progress,
                }
                reports.append(runs.run(store, each, selection, settings=settings, options=options, **terms))
    _report(reports, output)


def _prompt(file: Path) -> str:
    if not (text := read_text(file)).strip():
        raise click.UsageError(f"the prompt {file} is empty")
    return text


def _policy(offline: bool, fresh: bool, resume: bool) -> "CachePolicy":
    if fresh and (offline or resume):
        raise click.UsageError("--fresh cannot go with --offline or --resume")
    return "offline" if offline else "fresh" if fresh else "reuse" if resume else "auto"


def _names(name: str | None, matrix: list[tuple[str, str]]) -> list[str | None]:
    """One name for several runs gains the candidate and the prompt, and a number where those are not enough."""
    if name is None or len(matrix) == 1:
        return [name] * len(matrix)
    names = ["-".join(filter(None, [name, each.rpartition("/")[2], variant])) for each, variant in matrix]
    return [each if names.count(each) == 1 else f"{each}-{number}" for number, each in enumerate(names, 1)]


def _estimate(estimates: list["Estimate"], output: str) -> None:
    from replay.reports.run_text import estimate_line

    if output == "json":
        print_json({"estimates": estimates})
    else:
        print_lines(map(estimate_line, estimates))


def _report(reports: list["RunReport"], output: str) -> None:
    from replay.compare.outcomes import worst
    from replay.reports.run_text import runs_lines

    verdict = worst(report.verdict for report in reports)
    if output == "json":
        each = [report.as_json() for report in reports]
        print_json(each[0] if len(each) == 1 else {"verdict": verdict, "runs": each})
    elif output in CI_FORMATS:
        from replay.reports.ci.suites import run_suite

        print_lines([render(output, run_suite(reports[0].against_recording()))])
    else:
        print_lines(runs_lines(reports))
    finish(verdict)
