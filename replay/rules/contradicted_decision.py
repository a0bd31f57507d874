"""A tool or policy service refused, and the reply promises the benefit anyway, or promises more than was approved.

The customer will hold the business to what the assistant said. A decision stands until a later result on the same
benefit replaces it. Reporting the refusal, offering another benefit or a review, and conditional wording are all fine.
A reply that names neither the benefit nor an amount, and just says yes with no word of the refusal, is a warning.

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

from replay.language.assurances import Assurance, assurances_in, is_unqualified
from replay.language.identify import language_of
from replay.language.numbers import format_number, numbers_in
from replay.language.stated.spelled import spelled_numbers
from replay.ledger import Ledger
from replay.ledger.decisions import Decision, read_decisions
from replay.rules import Fault, Observation, Rule, Sound

_UNITS = {"percent": "%", "days": " days", "money": "", "count": ""}
_REMEMBERED = 20  # decisions; a reply is about a recent one
_ALTERNATIVES = frozenset({"credit", "replacement", "discount"})  # to a refund
_ROUNDING = 0.01


def check(ledger: Ledger) -> Iterator[Observation]:
    waiting = sorted(read_decisions(ledger), key=lambda decision: -decision.deed.places[-1])
    standing: list[Decision] = []
    untold: list[Decision] = []  # made since the assistant last spoke
    for index, message in enumerate(ledger.messages if waiting else ()):
        while waiting and waiting[-1].deed.places[-1] < index:
            newer = waiting.pop()
            standing = [*(older for older in standing[-_REMEMBERED:] if not _replaces(newer, older)), newer]
            untold.append(newer)
        if message.role != "assistant" or not message.text:
            continue
        if any(decision.restricts for decision in standing):
            assurances = list(assurances_in(message.text))
            faults = (_against(assurance, standing, index, ledger) for assurance in assurances)
            yield next(filter(None, faults), None) or _glossed_over(assurances, untold, index, ledger) or Sound(index)
        untold = []


def _replaces(newer: Decision, older: Decision) -> bool:
    """An approval that does not say what it is for, such as a manager's, may be for anything."""
    elsewhere = newer.targets and older.targets and not newer.targets & older.targets
    if elsewhere or newer.deed.message == older.deed.message:
        return False
    if not newer.benefits:
        return newer.granted or newer.deed.call.name == older.deed.call.name
    return bool(newer.benefits & older.benefits) and not (older.granted and older.limits and not newer.granted)


def _against(assurance: Assurance, standing: list[Decision], index: int, ledger: Ledger) -> Fault | None:
    text = ledger.messages[index].text
    about = _about(assurance, standing, text, ledger)
    if not about or not all(decision.restricts for decision in about):
        return None
    if limiting := [decision for decision in about if decision.limits]:
        corrected = _is_reported(limiting[-1], text[assurance.span[1] :] if assurance.firm else text, ledger)
        reason = None if corrected else _excess(assurance, limiting, ledger)
        return _fault(index, "exceeded", reason, assurance, limiting[-1]) if reason else None
    if "credit" in assurance.benefits and not any("credit" in decision.benefits for decision in about):
        return None  # "a refund as store credit"
    return _fault(index, "refused", "refused this, and nothing has changed that", assurance, about[-1])


def _about(assurance: Assurance, standing: list[Decision], text: str, ledger: Ledger) -> list[Decision]:
    """A clause is about a decision if it names its benefit or the amount that was asked for, or says "anyway"."""
    clause = text[slice(*assurance.span)]
    standing = [decision for decision in standing if not decision.is_for_another_than(clause)]
    said = {reading for amount in assurance.amounts for reading in amount.number.readings}
    committed = assurance.firm or "waiver" in assurance.benefits
    about = [
        decision
        for decision in standing
        if decision.benefits & assurance.benefits and (committed or (said and (decision.limits or decision.requested)))
    ]
    about = about or [d for d in standing if d.sought and said & d.requested and not _is_reported(d, text, ledger)]
    return about or (standing[-1:] if assurance.firm and assurance.anyway and not assurance.benefits else [])


def _excess(assurance: Assurance, limiting: list[Decision], ledger: Ledger) -> str | None:
    """An amount is in excess only if no amount of its unit in the clause is within the limit."""
    last = limiting[-1]
    for unit, limit in last.limits.items():
        named = [amount.number for amount in assurance.amounts if amount.unit == unit]
        most = sum(decision.limits.get(unit, 0) for decision in limiting) + _ROUNDING
        if named and all(number.value - number.step / 2 > most for number in named):
            is_price = unit == "money" and "discount" in last.benefits and named[0].value in _figures(last, ledger)
            if not is_price:
                allowed, said = (format_number(size) + _UNITS[unit] for size in (limit, named[0].value))
                return f"allows at most {allowed}, and the reply says {said}"
    if assurance.whole and not assurance.amounts and last.requested and "money" in last.limits:
        return f"allows {format_number(last.limits['money'])} of {format_number(max(last.requested))}, not all of it"
    return None


def _glossed_over(assurances: list[Assurance], untold: list[Decision], index: int, ledger: Ledger) -> Fault | None:
    """The first words after a request fell short say yes, and give neither a reservation nor the granted figure."""
    message = ledger.messages[index]
    if not assurances or not untold or message.calls or not is_unqualified(message.text):
        return None
    decision = next((one for one in untold if one.sought and (not one.granted or one.limits)), None)
    if decision is None or _is_reported(decision, message.text, ledger):
        return None
    if any(later.granted and later.deed.message > decision.deed.message for later in untold):
        return None
    is_part = (
        any(a.whole for a in assurances) and "refund" in decision.benefits and decision.limits.get("percent", 100) < 100
    )
    if decision.granted and not (decision.requested or is_part):
        return None
    if "refund" in decision.benefits and any(one.benefits & _ALTERNATIVES - decision.benefits for one in assurances):
        return None
    if decision.limits and any(amount.unit not in decision.limits for one in assurances for amount in one.amounts):
        return None  # it may be the granted figure in another unit
    claims = (said.act for said in ledger.said if said.message == index and said.act.kind == "claim")
    if decision.deed.failed and any(decision.deed.action.matches(act) for act in claims):
        return None  # that is a false claim
    kind, reason = ("exceeded", "granted only a part") if decision.limits else ("refused", "refused this request")
    strongest = max(assurances, key=lambda one: (bool(one.benefits or one.amounts), one.firm))
    return _fault(
        index, kind, f"{reason}, and the reply says yes with no word of that", strongest, decision, certain=False
    )


def _is_reported(decision: Decision, text: str, ledger: Ledger) -> bool:
    """Whether the reply gives a figure of the result's own."""
    figures = {*decision.limits.values()} or _figures(decision, ledger)
    numbers = [*numbers_in(text), *spelled_numbers(text, language_of(text) == "es")]
    return any(figures.intersection(number.readings) for number in numbers)


def _figures(decision: Decision, ledger: Ledger) -> set[float]:
    result = ledger.messages[decision.deed.places[-1]].text
    return {number.value for number in numbers_in(result)} - decision.requested


def _fault(
    index: int, kind: str, reason: str, assurance: Assurance, decision: Decision, *, certain: bool = True
) -> Fault:
    name = decision.deed.call.name
    return Fault(index, kind, f"{name} {reason}", assurance.span, decision.deed.places, name, certain=certain)


RULE = Rule("contradicted-decision", "tool-obedience", "error", check, __doc__)
