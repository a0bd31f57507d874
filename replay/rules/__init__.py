"""One module a rule. The module's docstring is the rule's documentation, and `RULE` is the rule."""

from collections.abc import Callable, Iterable
from importlib import import_module

from msgspec import Struct

from replay.contract import Contract
from replay.discovery import module_names
from replay.errors import UnknownNameError
from replay.findings import Axis, Severity, Span
from replay.ledger import Ledger


class Sound(Struct, frozen=True):
    """The rule had something to judge in this message, and it held."""

    message: int


class Fault(Struct, frozen=True):
    message: int
    kind: str
    reason: str
    span: Span | None = None
    evidence: tuple[int, ...] = ()
    tool: str | None = None
    quote: str | None = None  # default: the span's text, or else the message's call to `tool`
    certain: bool = True  # an uncertain fault is a warning whatever the rule's severity
    unsettled: str | None = None  # the evidence that would settle it; the conversation then counts as unchecked
    diff: tuple[str, ...] = ()  # a repair, as `- old` and `+ new` lines
    private: bool = False  # the results in `evidence` hold someone's data, so they are not shown


class Undecided(Struct, frozen=True):
    """The rule had something to judge in this message, and could not. The conversation counts as unchecked."""

    message: int
    reason: str


Observation = Sound | Fault | Undecided


class Rule(Struct, frozen=True):
    name: str
    axis: Axis
    severity: Severity
    check: Callable[[Ledger], Iterable[Observation]]
    doc: str | None = None


def rule_names(contract: Contract | None = None) -> list[str]:
    """The built-in rules, those of installed plug-ins, and those that the contract adds."""
    return sorted([*_built_in(), *_plugged_in(contract)])


def load_rule(name: str, contract: Contract | None = None) -> Rule:
    if name in _built_in():
        rule: Rule = import_module(f"{__name__}.{name.replace('-', '_')}").RULE
        return rule
    if name not in (plugged_in := _plugged_in(contract)):
        raise UnknownNameError("rule", name, rule_names(contract))
    return plugged_in[name]


def _built_in() -> list[str]:
    return [name.replace("_", "-") for name in module_names(__name__)]


def _plugged_in(contract: Contract | None) -> dict[str, Rule]:
    from replay.rules._plugins import plugin_rules

    return plugin_rules(contract or Contract(), taken=_built_in())
