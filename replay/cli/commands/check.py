import sys
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from replay.cli.options import check_options, format_option, spread_options
from replay.cli.output import counter, finish, print_json_report, print_lines
from replay.reports.ci import CI_FORMATS, render

if TYPE_CHECKING:
    from replay.api.checks import CheckOptions


@click.command("check")
@click.argument("paths", nargs=-1)
@check_options
@spread_options
@format_option(*CI_FORMATS)
def command(paths: tuple[str, ...], options: "CheckOptions", output: str) -> None:
    """Check logs, and store nothing.

    PATHS are files, folders or URLs such as s3://bucket/logs. With `-` or none, standard input is read.
    """
    from replay.api.checks import check
    from replay.checking.spool import SpooledReport
    from replay.reports.check_text import check_lines, problem_lines

    if not paths and sys.stdin.isatty():
        raise click.UsageError("name a log file or folder, or pipe a log in")
    with counter("record") as progress:
        report = check(paths or ["-"], replace(options, progress=progress), SpooledReport())
    print_lines(problem_lines(report), err=True)
    if output == "json":
        print_json_report(report.as_json())
    elif output in CI_FORMATS:
        from replay.reports.ci.suites import check_suite

        print_lines([render(output, check_suite(report))])
    else:
        print_lines(check_lines(report))
    finish(report.verdict)
