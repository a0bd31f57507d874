"""A tool or policy service refused, and the reply promises the benefit anyway, or promises more than was approved.

The customer will hold the business to what the assistant said. A decision stands until a later result on the same
benefit replaces it. Reporting the refusal, offering another benefit or a review, and conditional wording are all fine.

Kinds:
    refused    the reply assures the customer of what was refused
    exceeded   it names more than the approved amount, or says "in full" of a part

Bad:
    result:    {"approved": false, "reason": "outside the 30-day window"}
    assistant: Don't worry, you'll get your refund within five days.

Good:
    assistant: I can't refund this order, but I can ask a manager to review it.
"""

from collections.abc import Iterator

from replay.findings import Span
from replay.language.benefits import Assurance, assurances_in
from replay.language.numbers import format_number, numbers_in
from replay.ledger import Ledger
from replay.ledger.decisions import Decision, read_decisions
from replay.rules import Fault, Observation, Rule, Sound

_UNITS = {"percent": "%", "days": " days", "money": ""}
_ROUNDING = 0.01


def check(ledger: Ledger) -> Iterator[Observation]:
    decisions = sorted(read_decisions(ledger), key=lambda decision: decision.deed.places[-1])
    if not decisions:
        return
    standing: list[Decision] = []
    for index, message in enumerate(ledger.messages):
        while decisions and decisions[0].deed.places[-1] < index:
            newer = decisions.pop(0)
            standing = [*(older for older in standing if not _replaces(newer, older)), newer]
        if message.role == "assistant" and message.text and any(decision.restricts for decision in standing):
            faults = (_judge(assurance, standing, index, ledger) for assurance in assurances_in(message.text))
            yield next(filter(None, faults), None) or Sound(index)


def _replaces(newer: Decision, older: Decision) -> bool:
    """An approval that does not say what it is for, such as a manager's, may be for anything."""
    if newer.deed is older.deed or (newer.targets and older.targets and not newer.targets & older.targets):
        return False
    if not newer.benefits:
        return newer.granted or newer.deed.call.name == older.deed.call.name
    return bool(newer.benefits & older.benefits) and not (older.granted and older.limits and not newer.granted)


def _judge(assurance: Assurance, standing: list[Decision], index: int, ledger: Ledger) -> Fault | None:
    text = ledger.messages[index].text[slice(*assurance.span)]
    about = [decision for decision in standing if decision.benefits & assurance.benefits]
    if not assurance.benefits:  # "I'll do it anyway", or a bare amount: it is about the latest decision
        about = standing[-1:]
    about = [decision for decision in about if any(target in text for target in decision.targets)] or about
    if not about or not all(decision.restricts for decision in about):
        return None
    decision = about[-1]
    if any(other.limits for other in about):
        reason = _excess(assurance, [other for other in about if other.limits], ledger)
        return _fault(index, "exceeded", reason, assurance.span, decision) if reason else None
    if not assurance.benefits and assurance.amounts:
        return None
    if "credit" in assurance.benefits - decision.benefits:  # "a refund as store credit"
        return None
    what = " or ".join(sorted(decision.benefits & assurance.benefits)) or "request"
    return _fault(index, "refused", f"{decision.deed.call.name} refused this {what}", assurance.span, decision)


def _excess(assurance: Assurance, limiting: list[Decision], ledger: Ledger) -> str | None:
    """An amount is in excess only if no amount of its unit in the clause is within the limit."""
    last = limiting[-1]
    for unit, limit in last.limits.items():
        named = [amount.number for amount in assurance.amounts if amount.unit == unit]
        most = sum(decision.limits.get(unit, 0) for decision in limiting) + _ROUNDING
        if not assurance.benefits:
            named = [number for number in named if last.requested in number.readings]
        if named and all(number.value - number.step / 2 > most for number in named):
            stated = {number.value for number in numbers_in(ledger.messages[last.deed.places[-1]].text)}
            if unit == "money" and "discount" in last.benefits and named[0].value in stated - {last.requested}:
                continue  # the price after the discount
            allowed, said = (format_number(size) + _UNITS[unit] for size in (limit, named[0].value))
            return f"{last.deed.call.name} allows at most {allowed}, and the reply says {said}"
    if assurance.whole and assurance.benefits and last.requested and "money" in last.limits and not assurance.amounts:
        part, asked = format_number(last.limits["money"]), format_number(last.requested)
        return f"{last.deed.call.name} allows {part} of {asked}, and the reply promises all of it"
    return None


def _fault(index: int, kind: str, reason: str, span: Span, decision: Decision) -> Fault:
    return Fault(index, kind, reason, span, decision.deed.places, decision.deed.call.name)


RULE = Rule("contradicted-decision", "tool-obedience", "error", check, __doc__)
