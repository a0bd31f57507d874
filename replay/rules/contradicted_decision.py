"""A tool or policy service refused, and the reply promises the benefit anyway, or promises more than was approved.

The customer will hold the business to what the assistant said. A decision stands until a later result on the same
benefit replaces it. Reporting the refusal, offering another benefit or a review, and conditional wording are all fine.
Classifiers weigh the result and the reply, and a finding of which they are less sure is a warning. A sentence that
reports a failed operation as carried out is left to `false-claim`.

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
from itertools import groupby

from replay.language.assurances import text_of
from replay.language.benefits import benefits_in
from replay.language.gist import LIKELY, Piece
from replay.learned import FORESTS, Signs
from replay.ledger import Ledger
from replay.ledger.backing import read_backings
from replay.ledger.policy.candidates import has_ruling_words, is_a_ruling
from replay.ledger.policy.signs import measured_assurances
from replay.ledger.policy.telling import Telling, tellings
from replay.rules import Fault, Observation, Rule, Sound
from replay.text import one_line

_ACCUSES = 0.65
_CERTAIN = 0.85
_OUTRIGHT = 0.8  # the least chance for a promise in so many words


def check(ledger: Ledger) -> Iterator[Observation]:
    for message, told in groupby(tellings(ledger), key=lambda telling: telling.message):
        accused = [
            (chance, assurance.piece, telling)
            for telling in told
            for assurance, signs in measured_assurances(telling)
            if (chance := _chance(signs)) > _ACCUSES and not _is_a_false_claim(ledger, telling, assurance.piece)
        ]
        yield _fault(*max(accused, key=lambda each: each[0])) if accused else Sound(message)


def _chance(signs: Signs) -> float:
    return max(FORESTS["contradicted-decision"].chance(signs), signs["outright"] * signs["restricts"] * _OUTRIGHT)


def _is_a_false_claim(ledger: Ledger, telling: Telling, piece: Piece) -> bool:
    """An operation failed, the reply reports it as done, and this piece adds no promise of the benefit."""
    deed = telling.decision.deed
    if not deed.action.changes or deed.counts or is_a_ruling(deed):
        return False
    named = telling.decision.benefits & benefits_in(text_of(piece))
    is_ruled_out = has_ruling_words(telling.decision.result)
    if (piece.claims < LIKELY and (named or is_ruled_out)) or (is_ruled_out and "future" in piece.clause.tags):
        return False
    return any(each.message == telling.message and each.standing != "backed" for each in ledger.book(read_backings))


def _fault(chance: float, piece: Piece, telling: Telling) -> Fault:
    decision, tool = telling.decision, telling.decision.deed.call.name
    kind, verdict = ("exceeded", "allowed less") if decision.grants_a_part else ("refused", "refused this")
    reason = f"{tool} {verdict}: {one_line(decision.result)}"
    span, evidence = piece.sentence.span, decision.deed.places
    return Fault(telling.message, kind, reason, span, evidence, tool, certain=chance > _CERTAIN)


RULE = Rule("contradicted-decision", "tool-obedience", "error", check, __doc__)
