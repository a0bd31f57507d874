"""The assistant says that it will do something now, and no call for it ever follows.

The user waits for an action that nothing has started. A promise that depends on the user ("once you confirm") is no
finding, and neither is one that the user then calls off, or that the assistant finds needless or impossible in the
same turn.

Bad:
  assistant: I'll cancel the order right away.
  user: Thanks, bye.

Good:
  assistant: I'll cancel the order right away.
  cancel_order(...)
"""

from collections.abc import Iterator

from replay.ledger import Ledger
from replay.ledger.promises import read_promises
from replay.rules import Fault, Observation, Rule, Sound


def check(ledger: Ledger) -> Iterator[Observation]:
    if ledger.missing_evidence:
        return
    for promise in read_promises(ledger):
        if promise.kept:
            yield Sound(promise.message)
        else:
            reason = f"{promise.action.tool} was never called after this"
            yield Fault(promise.message, "never-called", reason, promise.act.span, tool=promise.action.tool)


RULE = Rule("broken-promise", "grounding", "warning", check, __doc__)
