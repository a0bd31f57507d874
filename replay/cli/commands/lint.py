from pathlib import Path

import click

from replay.cli.options import FILE, contract_option, format_option
from replay.cli.output import finish, print_json, print_lines
from replay.reports.ci import CI_FORMATS, render


@click.command("lint")
@click.argument("paths", nargs=-1, required=True)
@click.option("--catalogue", "catalogues", type=FILE, multiple=True, help="Records that the scenarios must agree with.")
@contract_option
@click.option("--tools", type=FILE, help="Tool schemas, for scenarios that record none.")
@click.option("--journal", type=FILE, help="A journal of what really ran.")
@format_option(*CI_FORMATS)
def command(
    paths: tuple[str, ...],
    catalogues: tuple[Path, ...],
    contract: Path | None,
    tools: Path | None,
    journal: Path | None,
    output: str,
) -> None:
    """Find contradictions in test data, with no model.

    PATHS are scenarios in any log format, goldens, catalogues, or folders of them.
    """
    from replay.api.checks import CheckOptions
    from replay.api.scenarios import lint
    from replay.reports.check_text import check_lines, problem_lines
    from replay.reports.ci.suites import check_suite

    report = lint(paths, CheckOptions(contract=contract, tools=tools, journal=journal), catalogues)
    print_lines(problem_lines(report), err=True)
    if output == "json":
        print_json(report.as_json())
    else:
        print_lines([render(output, check_suite(report))] if output in CI_FORMATS else check_lines(report))
    finish(report.verdict)
