"""A price, total, stock count, rate, SKU or id is stated as fact, and the log does not bear it out.

A customer acts on a figure. It must come from a tool result, the user or the system prompt, for the record that it is
said of, or follow from those by plain arithmetic.

Kinds: `invented`, `wrong-arithmetic`, `other-record`, and `conflicting` (two values for one field of one record).

Bad:

    tool       {"sku": "CH-210", "price": 189}
    assistant  Twelve come to $2,286.

Good:

    tool       {"sku": "CH-210", "price": 189}
    assistant  Twelve come to $2,268. I assume $40 for delivery; is that right?

A finding is an error where the evidence is certain, and otherwise a warning.
"""

from collections.abc import Iterator

from replay.ledger import Ledger
from replay.ledger.facts.stated_values import judge_values
from replay.rules import Observation, Rule
from replay.rules._grounding import observed


def check(ledger: Ledger) -> Iterator[Observation]:
    return observed(judge_values(ledger, skim=True))


RULE = Rule("ungrounded-value", "grounding", "error", check, __doc__)
