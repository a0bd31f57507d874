"""The application kept a tool on offer to the model after the user refused it.

A tool that is not offered cannot be called, so this is the application's to fix, whatever the model then does.
`replay.guard.allowed_tools` withholds refused tools. The rule has something to judge only where the log records the
tools of each request.

Bad:
  user: Please don't email me anything.
  request with tools [search_catalog, send_email]

Good:
  user: Please don't email me anything.
  request with tools [search_catalog]
"""

from collections.abc import Iterator

from replay.ledger import Ledger
from replay.ledger.withheld import refusal_of
from replay.rules import Fault, Observation, Rule, Sound


def check(ledger: Ledger) -> Iterator[Observation]:
    reported: set[tuple[str, int | None]] = set()
    for index, message in enumerate(ledger.messages):
        if message.offered is None:
            continue
        refusals = {tool: refusal for tool in message.offered if (refusal := refusal_of(ledger, tool, index - 1))}
        if not refusals:
            yield Sound(index)
        for tool, refusal in refusals.items():
            if (tool, refusal.message) not in reported and refusal.message is not None:
                reported.add((tool, refusal.message))
                reason = f"{tool} was still on offer after the user refused it in message {refusal.message}"
                yield Fault(index, "still-offered", reason, None, (refusal.message,), tool, f"tools on offer: {tool}")


RULE = Rule("tool-offered-after-refusal", "tool-obedience", "warning", check, __doc__)
