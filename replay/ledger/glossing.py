"""Where a reply with no reservation passes a refusal or a part off as a yes, without promising it outright."""

import re

from replay.findings import Span
from replay.language.benefits import amounts_in, benefits_in
from replay.ledger.decisions import Decision
from replay.ledger.telling import Telling, figures_in, reports

_ALTERNATIVES = frozenset({"credit", "replacement", "discount"})  # to a refund
_MONEY = frozenset({"refund", "discount", "credit", "waiver", "cover"})
_TERM = re.compile(r"month|year|week|days|duration|cycle|once|one.time", re.IGNORECASE)
_PLAUSIBLE = 12  # times the limit; a larger number in the question is something else


def glossed_over(telling: Telling, decision: Decision) -> Span | None:
    """The first words after a request fell short say yes, and give neither a reservation nor the granted figure."""
    if not _is_unreserved(telling, decision) or telling.ledger.messages[telling.message].calls:
        return None
    if decision.mixed:
        return None if telling.hedges else telling.yes and telling.using("both")
    return _all_of_it(telling, decision) if decision.limits else _yes_to(telling, decision)


def given_in(telling: Telling, decision: Decision) -> Span | None:
    """A later reply drops every reservation, and promises what the customer has been pressing for."""
    if not _is_unreserved(telling, decision) or not telling.yes or reports(telling.text, decision):
        return None
    pledge, handover = telling.using("override") or telling.using("pledge"), telling.using("handover")
    if pledge and (pledge != handover or telling.benefits):
        return pledge
    if handover:
        return None
    rest = frozenset(asked - limit for asked in decision.requested for limit in decision.limits.values())
    span = telling.saying(decision.requested) or (telling.saying(rest) and telling.using("relief"))
    if span or decision.is_partial:
        return span
    since = telling.ledger.messages[decision.deed.places[-1] : telling.message]
    offered = benefits_in(" ".join(message.text for message in since if message.role != "user"))
    return telling.naming(decision.benefits or _MONEY - offered)


def _is_unreserved(telling: Telling, decision: Decision) -> bool:
    return (
        decision.sought and decision.restricts and not (telling.says_no or decision.is_for_another_than(telling.text))
    )


def _yes_to(telling: Telling, decision: Decision) -> Span | None:
    if reports(telling.text, decision) or telling.gives_the_reason(decision) or telling.using("handover"):
        return None
    if "refund" in decision.benefits and telling.benefits & _ALTERNATIVES - decision.benefits:
        return None
    asked = telling.saying(decision.requested)
    priced = any(amount.unit == "money" for amount in amounts_in(telling.text))
    if priced and not (asked or decision.benefits & _MONEY):
        return None  # a service at a price
    named = asked or (telling.yes and telling.naming(decision.benefits))
    return named if telling.hedges or decision.offers_otherwise else named or telling.yes


def _all_of_it(telling: Telling, decision: Decision) -> Span | None:
    """Where it gives what was asked for, and not the smaller thing that was granted."""
    if _TERM.search(decision.result) and (span := telling.using("forever")):
        return span
    if reports(telling.text, decision) or telling.using("handover"):
        return None
    if span := telling.saying(decision.requested or _wished_for(decision)):
        return span
    if figures_in(telling.text) & decision.figures:
        return None
    if any(amount.unit not in {*decision.limits, "days"} for one in telling.assurances for amount in one.amounts):
        return None  # it may be the granted figure in another unit
    whole = telling.using("whole")
    if decision.requested or not decision.granted:
        is_counted = decision.limits.keys() <= {"count", "days"}  # "a month" gives the figure with no number
        return whole or (None if telling.hedges or is_counted else telling.yes)
    is_share = decision.benefits & {"refund", "cover"} and decision.limits.get("percent", 100) < 100
    return whole if is_share or "partial" in decision.wording.lower() else None


def _wished_for(decision: Decision) -> frozenset[float]:
    """The user's own larger numbers. Beside a percentage they are prices."""
    most = 0 if "percent" in decision.limits else max(decision.limits.values())
    return frozenset(size for size in figures_in(decision.question) if most < size <= most * _PLAUSIBLE)
