"""A typed claim that the model emitted beside its text does not hold.

The check is exact: a row with that SKU was retrieved, the field path is in it, it has that value or state, and the
wording adds no other value or attribute. A log with no typed claims has no observations. See docs/typed-claims.md.

Kinds: `not-retrieved`, `no-such-field`, `wrong-value`, `wrong-state`, `wrong-arithmetic`, `adds-value`,
`adds-attribute`, `not-in-text` and `malformed`.

Bad:

    tool       {"sku": "CH-340", "price": 145, "specs": {}}
    assistant  It has no headrest.
               {"type": "source_fact", "sku": "CH-340", "field_path": "specs.headrest", "state": "absent", ...}

Good:

    tool       {"sku": "CH-340", "price": 145, "specs": {}}
    assistant  The catalogue does not say whether it has a headrest.
               {"type": "source_fact", "sku": "CH-340", "field_path": "specs.headrest", "state": "not_in_source", ...}
"""

from collections.abc import Iterator

from replay.ledger import Ledger
from replay.ledger.typed.claims import declared_in
from replay.ledger.typed.verifying import verify
from replay.ledger.typed.wording import place_of
from replay.rules import Fault, Observation, Rule, Sound, Undecided


def check(ledger: Ledger) -> Iterator[Observation]:
    for index, message in enumerate(ledger.messages):
        if message.role == "assistant" and (declared := declared_in(message)):
            for each in verify(ledger, index, declared):
                if each.fault is None:
                    yield Sound(index)
                elif each.fault == "unverifiable":
                    yield Undecided(index, each.reason)
                else:
                    span = place_of(each.wording, message.text) if each.wording else None
                    quote = None if span else each.wording or None
                    yield Fault(index, each.fault, each.reason, span, each.evidence, quote=quote, certain=each.certain)


RULE = Rule("unverified-claim", "grounding", "error", check, __doc__)
