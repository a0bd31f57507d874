"""The replies and calls that the contract's invariants are about."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from msgspec import Struct

from replay.contract.expressions import RESULT_NAMES, Scope
from replay.contract.sections import invariants
from replay.contract.sections.invariants import Invariant
from replay.findings import Span
from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.ledger.scopes import call_scope, context, output_span, parse_output


class Subject(Struct):
    message: int
    invariants: list[Invariant]  # those that apply to it
    scope: Scope
    span: Span | None = None  # of a reply's structured output, or of all of a reply that has none
    deed: Deed | None = None
    defect: str | None = None  # why its data cannot be read; then it has no invariants


def subjects(ledger: Ledger, start: int = 0) -> Iterator[Subject]:
    """Those from message `start` on."""
    declared = ledger.contract[invariants.SECTION]
    if on_replies := [invariant for invariant in declared if not invariant.tool]:
        for index in range(start, len(ledger.messages)):
            if ledger.messages[index].role == "assistant" and ledger.messages[index].text:
                yield from _reply(ledger, index, on_replies)
    if on_calls := [invariant for invariant in declared if invariant.tool]:
        for deed in ledger.done:
            if deed.message >= start:
                yield from _call(ledger, deed, on_calls)


def _reply(ledger: Ledger, index: int, declared: list[Invariant]) -> Iterator[Subject]:
    text = ledger.messages[index].text
    scope = context(ledger, index, _names(declared)) | {"text": text}
    span = output_span(text) if "output" in _names(declared) else None
    if span:
        try:
            scope["output"] = parse_output(text[slice(*span)])
        except ValueError as error:
            yield Subject(index, [], scope, span, defect=f"the reply's JSON is broken: {error}")
    if fitting := [invariant for invariant in declared if invariant.names <= scope.keys()]:
        yield Subject(index, fitting, scope, span or (0, len(text)))


def _call(ledger: Ledger, deed: Deed, declared: list[Invariant]) -> Iterator[Subject]:
    """A failed call's result is an error and not the tool's data, so only invariants that ask for `outcome` see it."""
    fitting = [
        invariant
        for invariant in declared
        if fnmatchcase(deed.call.name, invariant.tool or "")
        and not (deed.payload is None and invariant.names & RESULT_NAMES)
        and not (deed.failed and invariant.names & RESULT_NAMES == {"result"})
    ]
    if fitting:
        yield Subject(deed.message, fitting, call_scope(ledger, deed, _names(fitting)), deed=deed)


def _names(declared: list[Invariant]) -> frozenset[str]:
    return frozenset[str]().union(*(invariant.names for invariant in declared))
