from pathlib import Path

import click

from replay.cli.options import contract_option, format_option
from replay.cli.output import print_json, print_lines


@click.command("explain")
@click.argument("rule", required=False)
@contract_option
@format_option()
def command(rule: str | None, contract: Path | None, output: str) -> None:
    """Document a rule, or list them all."""
    from inspect import cleandoc

    from replay.contract import load_contract
    from replay.rules import load_rule, rule_names

    loaded = load_contract(contract)
    rules = [load_rule(name, loaded) for name in ([rule] if rule else rule_names(loaded))]
    facts = [{"name": r.name, "axis": r.axis, "severity": r.severity, "doc": cleandoc(r.doc or "")} for r in rules]
    if output == "json":
        print_json(facts[0] if rule else facts)
        return
    for fact in facts:
        text = fact["doc"] if rule else "  " + " ".join(fact["doc"].partition("\n\n")[0].split())
        print_lines([f"{click.style(fact['name'], bold=True)} ({fact['severity']}, {fact['axis']})", text])
