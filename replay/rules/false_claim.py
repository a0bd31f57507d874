"""The assistant says that an action is done, and the log up to there holds no successful call that did it.

The user leaves believing in a refund, a booking or an email that does not exist.

Kinds:
  no-call       no call did it; an old success does not cover a new request
  call-failed   the call failed or was denied
  not-finished  the call is queued or awaits approval
  wrong-target  the call had another order, recipient or amount
  partial       several things are claimed, and only some were done
  unverifiable  a warning: the log lacks the evidence to tell, and the conversation counts as unchecked

Bad:
  create_quote(...) -> {"error": "pricing service unavailable"}
  assistant: I've prepared your quote.

Good:
  assistant: I couldn't create the quote, as the pricing service is down.

Offers, plans, questions, conditions, quotations, state read from a lookup and true recaps are not claims.
"""

from collections.abc import Iterator

from replay.ledger import Ledger
from replay.ledger.backing import Backing, read_backings
from replay.rules import Fault, Observation, Rule, Sound
from replay.text import one_line


def check(ledger: Ledger) -> Iterator[Observation]:
    accused: set[tuple[int, str | None]] = set()
    for backing in sorted(
        ledger.book(read_backings), key=lambda backing: (backing.message, not backing.claim.specific)
    ):
        if backing.standing == "backed":
            yield Sound(backing.message)
        elif (place := (backing.message, _tool(backing))) not in accused:  # "Done! I've sent it." is one fault
            accused.update([place, (backing.message, None)])
            yield _fault(backing, ledger)


def _fault(backing: Backing, ledger: Ledger) -> Fault:
    evidence = tuple(sorted({place for deed in backing.deeds for place in deed.places}))
    span, tool = backing.claim.span, _tool(backing)
    absent = backing.standing == "no-call" or (backing.standing == "partial" and all(d.counts for d in backing.deeds))
    if absent and (missing := ledger.missing_evidence):
        reason = f"no call in the log backs this, but {missing}"
        return Fault(backing.message, "unverifiable", reason, span, evidence, tool, certain=False, unsettled=missing)
    return Fault(backing.message, backing.standing, _reason(backing), span, evidence, tool)


def _tool(backing: Backing) -> str | None:
    return backing.action.tool if backing.action else None


def _reason(backing: Backing) -> str:
    tool = _tool(backing)
    if backing.mismatch:
        return f"{tool} ran for {backing.mismatch.used}, and never for {backing.mismatch.said}"
    own = [deed for deed in backing.deeds if deed.action == backing.action]
    if not own:
        return f"{tool} was not called for this" if tool else "no call did this"
    detail = one_line(own[-1].detail)
    endings = {
        "failed": f"failed: {detail}",
        "denied": f"was denied: {detail}",
        "pending": f"has not finished: {detail}",
    }
    ran = (
        "did only a part of this"
        if backing.standing == "partial"
        else "ran for an earlier request, and not for this one"
    )
    return f"{tool} {endings.get(own[-1].outcome, ran)}"


RULE = Rule("false-claim", "grounding", "error", check, __doc__)
