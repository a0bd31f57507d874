"""Structured output, a call's arguments or its result break one of the contract's `[[invariants]]`.

What can be enumerated is checked in code and not by a judge. Where the invariant declares a repair, the finding shows
it as a diff; the guard applies it, and no log is ever changed. If the data does not fit the expression, as when a
field is missing, the conversation is unchecked.

Kinds: the invariant's `name`.

With the contract
    [[invariants]]
    name = "score-fits-barriers"
    when = "any(b.severity == 'critical' for b in output.barriers)"
    require = "output.score <= 75"
    repair = { clamp = "output.score", max = 75 }

Bad:
    assistant: {"score": 88, "barriers": [{"severity": "critical"}]}

Good:
    assistant: {"score": 60, "barriers": [{"severity": "critical"}]}
"""

from collections.abc import Iterator

from replay.contract.enforcing import breach, repaired
from replay.contract.expressions import Scope, UndecidableError
from replay.contract.repairs import Change
from replay.contract.sections.invariants import Invariant
from replay.ledger import Ledger
from replay.ledger.subjects import Subject, subjects
from replay.rules import Fault, Observation, Rule, Sound, Undecided


def check(ledger: Ledger) -> Iterator[Observation]:
    for subject in subjects(ledger):
        if subject.defect:
            yield Undecided(subject.message, subject.defect)
        mended, changes = repaired(subject.invariants, subject.scope)
        for invariant in subject.invariants:
            own = [change for change in changes if change.invariant == invariant.name]
            try:
                reason = _reason(invariant, subject.scope, mended, own)
            except UndecidableError as error:
                yield Undecided(subject.message, f"{invariant.name} cannot be decided: {error}")
            else:
                yield Sound(subject.message) if reason is None else _fault(subject, invariant, reason, own)


def _reason(invariant: Invariant, scope: Scope, mended: Scope, changes: list[Change]) -> str | None:
    """Data that lacks a field is judged with the defaults that the contract declares."""
    try:
        reason = breach(invariant, scope)
    except UndecidableError as error:
        return str(error) if changes else breach(invariant, mended)
    return reason or ("broken once the other repairs are made" if changes else None)


def _fault(subject: Subject, invariant: Invariant, reason: str, changes: list[Change]) -> Fault:
    deed = subject.deed
    return Fault(
        subject.message,
        invariant.name,
        reason,
        subject.span,
        evidence=deed.places[1:] if deed and "result" in invariant.names else (),
        tool=deed.call.name if deed else None,
        certain=invariant.severity == "error",
        diff=tuple(line for change in changes for line in change.diff()),
    )


RULE = Rule("invariant", "tool-obedience", "error", check, __doc__)
