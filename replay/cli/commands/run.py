from pathlib import Path
from typing import TYPE_CHECKING

import click

from replay.cli.options import FILE, check_options, db_option, format_option
from replay.cli.output import finish, print_json, print_lines, progress_bar

if TYPE_CHECKING:
    from replay.api.checks import CheckOptions

POSITIVE = click.IntRange(1)


@click.command("run")
@click.argument("paths", nargs=-1)
@click.option("--model", help="A litellm model name, such as openai/gpt-4.1.")
@click.option("--api-base", metavar="URL", help="The model's endpoint.")
@click.option("--agent", metavar="MODULE:FUNCTION", help="A Python function, in place of a model.")
@click.option("--prompt", type=FILE, help="A system prompt, in place of the recorded one.")
@click.option("--name", help="The run's name; an earlier run of that name is replaced.")
@click.option("--repeats", type=POSITIVE, default=1, show_default=True, help="Answers for each turn.")
@click.option("--concurrency", type=POSITIVE, default=8, show_default=True, help="Turns in flight at once.")
@click.option("--max-steps", type=POSITIVE, default=30, show_default=True, help="Requests in one turn.")
@check_options
@db_option
@format_option()
def command(
    paths: tuple[str, ...],
    model: str | None,
    api_base: str | None,
    agent: str | None,
    prompt: Path | None,
    name: str | None,
    repeats: int,
    concurrency: int,
    max_steps: int,
    options: "CheckOptions",
    db: Path,
    output: str,
) -> None:
    """Replay conversations against a model or an agent.

    With no PATHS, the stored conversations are replayed. Calls are answered from the recording; no tool runs.
    """
    from replay.api.runs import Agent, Model, RunSettings, run
    from replay.files import read_text
    from replay.reports.diff_text import run_lines
    from replay.store import Store

    if bool(model) == bool(agent):
        raise click.UsageError("give either --model or --agent")
    candidate = Model(model, api_base) if model else Agent(agent or "")
    settings = RunSettings(read_text(prompt) if prompt else None, repeats, concurrency, max_steps)
    with Store(db, create=bool(paths)) as store, progress_bar("Replaying") as progress:
        report = run(store, candidate, paths, name=name, settings=settings, options=options, progress=progress)
    diff = report.against_recording()
    if output == "json":
        print_json(report.as_json())
    else:
        print_lines(run_lines(report, diff))
    finish(diff.verdict)
