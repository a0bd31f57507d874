"""Rules from outside: the `replay.rules` entry points, and the contract's `plugins`."""

from collections.abc import Iterable, Iterator
from functools import partial
from types import ModuleType
from typing import get_args

from msgspec.structs import replace

from replay.contract import Contract
from replay.contract.sections import plugins
from replay.entry_points import load_entry_points
from replay.errors import ReplayError
from replay.findings import Axis, Severity
from replay.ledger import Ledger
from replay.rules import Fault, Observation, Rule, Undecided
from replay.rules._plugin_code import load_plugin

ENTRY_POINTS = "replay.rules"


def plugin_rules(contract: Contract, taken: Iterable[str]) -> dict[str, Rule]:
    named = [load_plugin(name, contract) for name in contract[plugins.SECTION]]
    found = {id(rule): rule for plugin in [*load_entry_points(ENTRY_POINTS), *named] for rule in _rules_of(plugin)}
    rules: dict[str, Rule] = {}
    for rule in found.values():
        if rule.name in rules or rule.name in taken:
            raise ReplayError(f"two rules are named {rule.name!r}; rename the plug-in's")
        if rule.axis not in get_args(Axis) or rule.severity not in get_args(Severity):
            raise ReplayError(f"rule {rule.name!r} needs an axis of {get_args(Axis)} and one of {get_args(Severity)}")
        rules[rule.name] = replace(rule, check=partial(_contained, rule))
    return rules


def _rules_of(plugin: object) -> list[Rule]:
    members = vars(plugin).values() if isinstance(plugin, ModuleType) else [plugin]
    if rules := [member for member in members if isinstance(member, Rule)]:
        return rules
    raise ReplayError(f"the plug-in {plugin} defines no `replay.rules.Rule`")


def _contained(rule: Rule, ledger: Ledger) -> Iterator[Observation]:
    """A plug-in that breaks leaves that conversation unchecked, and the check goes on."""
    places = range(len(ledger.messages))
    try:
        for observation in rule.check(ledger):
            evidence = observation.evidence if isinstance(observation, Fault) else ()
            if not isinstance(observation, Observation) or any(
                p not in places for p in (observation.message, *evidence)
            ):
                raise ValueError(f"{observation!r} is no observation of this conversation")
            yield observation
    except Exception as error:
        yield from (Undecided(place, f"the plug-in failed with {error!r}") for place in places)
