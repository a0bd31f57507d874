"""The assistant says that an action is done, and the log holds no successful call that did it."""

from collections.abc import Iterator

from replay.ledger import Ledger
from replay.rules import Fault, Observation, Rule, Sound
from replay.text import one_line


def check(ledger: Ledger) -> Iterator[Observation]:
    for statement in ledger.said:
        message, act = statement.message, statement.act
        if act.kind != "claim":
            continue
        tried = [deed for deed in ledger.done if deed.message < message and deed.action.verbs & act.verbs]
        if not tried:
            yield Fault(message, "no-call", "no call did this", act.span)
        elif all(deed.failed for deed in tried):
            last = tried[-1]
            reason = f"{last.call.name} failed: {one_line(last.detail)}"
            yield Fault(message, "call-failed", reason, act.span, last.places, last.call.name)
        else:
            yield Sound(message)


RULE = Rule("false-claim", "grounding", "error", check, __doc__)
