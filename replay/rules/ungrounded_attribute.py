"""A product characteristic is stated as fact, and the retrieved record of that product does not hold it.

The row has a price and no specifications, and the reply describes a mesh back. Nobody asked, so nobody checks.

Kinds: `specific`, `vague` ("durable, quality materials"), `other-record` and `contradicts`.

Bad:

    tool       {"sku": "CH-340", "price": 145, "specs": {}}
    assistant  The CH-340 has a breathable mesh back.

Good:

    tool       {"sku": "CH-340", "price": 145, "specs": {}}
    assistant  The catalogue does not say whether the CH-340 has a mesh back.

Findings are warnings. In `replay.toml`, `[severity]` makes them errors and `[attributes.words]` adds vocabulary.
"""

from collections.abc import Iterator

from replay.ledger import Ledger
from replay.ledger.facts.stated_attributes import judge_attributes
from replay.rules import Observation, Rule
from replay.rules._grounding import observed


def check(ledger: Ledger) -> Iterator[Observation]:
    return observed(judge_attributes(ledger, skim=True))


RULE = Rule("ungrounded-attribute", "grounding", "warning", check, __doc__)
