from pathlib import Path
from typing import TYPE_CHECKING

import click

from replay.cli.golden_options import golden_options
from replay.cli.options import format_option
from replay.cli.output import finish, print_json, print_lines, progress_bar
from replay.reports.ci import CI_FORMATS, render

if TYPE_CHECKING:
    from replay.api.goldens import Overrides


@click.command("test")
@golden_options
@click.option("--record", is_flag=True, help="Ask the model for missing and stale responses, and save them.")
@click.option("--live", is_flag=True, help="Ask the model for every response, and save nothing.")
@format_option(*CI_FORMATS)
def command(paths: tuple[Path, ...], overrides: "Overrides", record: bool, live: bool, output: str) -> None:
    """Replay goldens with the current model, prompt or agent.

    PATHS are goldens or folders of them (default: goldens). They are linted first. A hard violation fails, and so does
    a change in the calls that alter state. By default a model's responses come from the committed files: nothing is
    sent or written.
    """
    from replay.api.goldens import run_goldens
    from replay.reports.golden_text import gate_lines, gate_suite

    if record and live:
        raise click.UsageError("give --record or --live, not both")
    with progress_bar("Replaying") as progress:
        report = run_goldens(
            paths, overrides, source="record" if record else "live" if live else "committed", progress=progress
        )
    if output == "json":
        print_json(report.as_json())
    else:
        print_lines([render(output, gate_suite(report))] if output in CI_FORMATS else gate_lines(report))
    finish(report.verdict)
