"""One module a rule. The module's docstring is the rule's documentation, and `RULE` is the rule."""

from collections.abc import Callable, Iterable
from importlib import import_module

from msgspec import Struct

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


Observation = Sound | Fault


class Rule(Struct, frozen=True):
    name: str
    axis: Axis
    severity: Severity
    check: Callable[[Ledger], Iterable[Observation]]
    doc: str | None


def rule_names() -> list[str]:
    return [name.replace("_", "-") for name in module_names(__name__)]


def load_rule(name: str) -> Rule:
    if name not in rule_names():
        raise UnknownNameError("rule", name, rule_names())
    rule: Rule = import_module(f"{__name__}.{name.replace('-', '_')}").RULE
    return rule
