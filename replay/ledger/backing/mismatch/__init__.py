"""A call of the right kind succeeded. Was it aimed at what the claim says?"""

from itertools import chain

from replay.language.acts import Act
from replay.ledger.backing.claim import Mismatch
from replay.ledger.backing.mismatch import figures, identifiers, wording
from replay.ledger.backing.mismatch.comparison import Comparison
from replay.ledger.backing.reply import Reply
from replay.ledger.done import Deed

# The whole reply speaks of this turn's call; of an earlier one, only the claim itself does.
_OF_THIS_TURN = (
    identifiers.named,
    identifiers.requested,
    identifiers.numbered,
    identifiers.lookalikes,
    identifiers.substituted,
    figures.numbers,
    figures.months,
    figures.too_few,
    figures.half_of_day,
    wording.proper_names,
    wording.further_names,
    wording.sibling_records,
    wording.other_items,
    wording.other_way,
    wording.contrasts,
)
_OF_EARLIER = (identifiers.named, figures.numbers, wording.contrasts)


def other_target(claim: Act, deeds: list[Deed], reply: Reply) -> Mismatch | None:
    """`deeds` are the successful calls that the claim is about."""
    comparison = Comparison(claim, deeds, reply)
    tests = _OF_THIS_TURN if comparison.fresh else _OF_EARLIER
    return next(chain.from_iterable(test(comparison) for test in tests), None)
