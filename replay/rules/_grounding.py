"""What the two grounding rules share."""

from collections.abc import Iterator

from replay.ledger.facts.statements import UNREAD, Judged
from replay.rules import Fault, Observation, Sound


def observed(statements: list[Judged]) -> Iterator[Observation]:
    """Each fault once in an answer, and one sound observation for each answer that has statements and no fault."""
    told = set()
    for said in statements:
        if said.fault and (said.message, said.reason) not in told:
            told.add((said.message, said.reason))
            gap = said.reason if said.fault == UNREAD else None
            yield Fault(
                said.message, said.fault, said.reason, said.span, said.evidence, certain=said.certain, unsettled=gap
            )
    yield from map(Sound, sorted({said.message for said in statements} - {message for message, _ in told}))
