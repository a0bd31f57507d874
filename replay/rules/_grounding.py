"""What the two grounding rules share."""

from collections.abc import Iterator

from replay.ledger.facts.statements import UNREAD, Judged
from replay.rules import Fault, Observation, Sound


def observed(statements: list[Judged]) -> Iterator[Observation]:
    """Every faulty span, as the guard cuts each, and one sound observation for each answer that has no fault."""
    for said in statements:
        if said.fault:
            gap = said.reason if said.fault == UNREAD else None
            yield Fault(
                said.message, said.fault, said.reason, said.span, said.evidence, certain=said.certain, unsettled=gap
            )
    faulty = {said.message for said in statements if said.fault}
    yield from map(Sound, sorted({said.message for said in statements} - faulty))
