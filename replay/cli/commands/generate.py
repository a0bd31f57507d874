from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from replay.cli.options import FILE, contract_option, db_option, format_option
from replay.cli.output import finish, print_json, print_lines
from replay.scenarios import DEFAULT_TURNS

if TYPE_CHECKING:
    from replay.api.scenarios import Recipe
    from replay.engine.candidate import Candidate

_MOST_CASES = 100_000
_MOST_TURNS = 100


@click.command("generate")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="The folder for the cases and labels.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same bytes.")
@click.option(
    "--count", type=click.IntRange(1, _MOST_CASES), help="Cases, twins included.  [default: 100; --score: 2000]"
)
@click.option("--fault", "faults", metavar="RULE[/KIND],…", default="", help="Plant only these.")
@click.option("--language", "languages", metavar="CODE,…", default="", help="Such as en,ru.  [default: all]")
@click.option(
    "--turns", type=click.IntRange(0, _MOST_TURNS), default=DEFAULT_TURNS, show_default=True, help="Longest history."
)
@click.option("--no-shrink", is_flag=True, help="Keep the turns that a fault does not depend on.")
@click.option("--tools", type=FILE, help="Your tool schemas, in place of the shop's.")
@contract_option
@click.option("--catalogue", type=FILE, help="Your products, in place of the shop's.")
@click.option("--from", "logs", multiple=True, metavar="LOGS", help="Draw on these logs. Repeatable.")
@click.option("--no-pseudonyms", is_flag=True, help="Keep the logs' names, addresses and numbers.")
@click.option("--score", is_flag=True, help="Plant faults in the logs, and report those that the contract misses.")
@click.option("--model", help="Search for a case in which this litellm model breaks a rule.")
@click.option("--api-base", metavar="URL", help="The model's endpoint.")
@click.option("--agent", metavar="MODULE:FUNCTION|URL", help="Your agent, in place of a model.")
@click.option("--requests", type=click.IntRange(1), default=100, show_default=True, help="The search's budget.")
@db_option
@format_option()
def command(out: Path | None, count: int | None, score: bool, output: str, **given: Any) -> None:
    """Make cases with one known contradiction each, and their clean twins.

    With --score, faults are planted in your own logs. With --model or --agent, it searches for a case that makes the
    candidate break a rule.
    """
    model, agent = given["model"], given["agent"]
    if sum(map(bool, (score, model, agent))) > 1:
        raise click.UsageError("give only one of --score, --model and --agent")
    if score and not given["logs"]:
        raise click.UsageError("--score needs --from LOGS")
    if given["api_base"] and not model:
        raise click.UsageError("--api-base needs --model")
    if score:
        _score(_recipe(**given), count or 2000, out, output)
    elif model or agent:
        from replay.api.runs import Model, agent_at

        candidate = Model(model, given["api_base"]) if model else agent_at(agent)
        _search(candidate, _recipe(**given), given["requests"], given["db"], out, output)
    elif out is None:
        raise click.UsageError("give --out DIR")
    else:
        _generate(_recipe(**given), count or 100, not given["no_shrink"], out, output)


def _recipe(**given: Any) -> "Recipe":
    from replay.api.checks import CheckOptions
    from replay.api.scenarios import Recipe

    return Recipe(
        options=CheckOptions(contract=given["contract"], tools=given["tools"]),
        pseudonymise=not given["no_pseudonyms"],
        **{name: given[name].replace(",", " ").split() for name in ("faults", "languages")},
        **{name: given[name] for name in ("catalogue", "logs", "seed", "turns")},
    )


def _generate(recipe: "Recipe", count: int, shrink: bool, out: Path, output: str) -> None:
    from replay.api.scenarios import generate, write_cases
    from replay.reports.scenarios_text import generated_lines, generated_summary
    from replay.reports.terminal import paint

    generated = generate(recipe, count, shrink=shrink)
    made = generated_summary(generated.cases, write_cases(generated.cases, out), generated.notes)
    print_lines(map(paint, generated.notes), err=True)
    print_json(made) if output == "json" else print_lines(generated_lines(made))


def _score(recipe: "Recipe", count: int, out: Path | None, output: str) -> None:
    from replay.api.scenarios import score_contract, write_cases
    from replay.reports.scenarios_text import score_lines

    report = score_contract(recipe, (count + 1) // 2)
    if out and report.pairs:
        write_cases([case for pair in report.pairs for case in (pair.faulty, pair.clean)], out)
    print_json(report.as_json()) if output == "json" else print_lines(score_lines(report))
    finish(report.verdict)


def _search(candidate: "Candidate", recipe: "Recipe", requests: int, db: Path, out: Path | None, output: str) -> None:
    from replay.api.scenarios import search, write_cases
    from replay.reports.scenarios_text import search_lines
    from replay.store import Store

    with Store(db, create=True) as store:
        report = search(candidate, recipe, requests, store)
    if out and report.found:
        write_cases([report.found.case], out)
    print_json(report.as_json()) if output == "json" else print_lines(search_lines(report))
    finish(report.verdict)
