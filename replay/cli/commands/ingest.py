from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from replay.cli.options import check_options, db_option, format_option, spread_options
from replay.cli.output import counter, finish, print_json_report, print_lines
from replay.reports.ci import CI_FORMATS, render

if TYPE_CHECKING:
    from replay.api.checks import CheckOptions


@click.command("ingest")
@click.argument("paths", nargs=-1, required=True)
@click.option("--watch", is_flag=True, help="Keep following the files and folders as they grow, until interrupted.")
@check_options
@spread_options
@db_option
@format_option(*CI_FORMATS)
def command(paths: tuple[str, ...], watch: bool, options: "CheckOptions", db: Path, output: str) -> None:
    """Store and check logs.

    Exits 0 if every record was read, whatever was found.
    """
    from replay.api.storing import Store, ingest
    from replay.checking.spool import SpooledReport
    from replay.reports.check_text import problem_lines, summary_lines

    if watch:
        from replay.cli.watching import follow

        if options.jobs or options.cluster or any("://" in path for path in paths):
            raise click.UsageError("--watch follows local files in one process: no --jobs, --cluster or URL")
        finish(follow(paths, options, db, output))
    with Store(db) as store, counter("record") as progress:
        ingested = ingest(store, paths, replace(options, progress=progress), SpooledReport())
    print_lines(problem_lines(ingested.report), err=True)
    if output == "json":
        print_json_report(ingested.as_json())
    elif output in CI_FORMATS:
        from replay.reports.ci.suites import check_suite

        print_lines([render(output, check_suite(ingested.report))])
    else:
        stored = ", ".join(f"{number:,} {change}" for change, number in ingested.changes.items())
        print_lines([*summary_lines(ingested.report), f"{db}: {stored or 'nothing stored'}"])
    finish("pass" if ingested.all_read else "inconclusive")
