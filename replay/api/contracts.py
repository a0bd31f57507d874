"""Draft a contract from logs."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import tomli_w

from replay.api.checks import CheckOptions, Paths, read
from replay.contract import Contract
from replay.conversation import Conversation
from replay.errors import ReplayError
from replay.ledger import Ledger
from replay.text import one_line, printable

_PREAMBLE = """\
# Drafted by `replay init`. It restates what was inferred, so it changes nothing until you edit it.
# Every key is in docs/contract.md.

# [severity]
# broken-promise = "error"

# [[waivers]]
# id = "a finding's id"
# reason = "why it is acceptable"
"""


def draft_contract(paths: Paths, options: CheckOptions | None = None) -> str:
    """The text of a `replay.toml`, with a table for each tool that the logs offer or call."""
    ledgers: dict[str, Ledger] = {}  # one that knows each tool
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for record in read(paths, options):
        if isinstance(record, Conversation):
            ledger = Ledger(record, Contract())
            ledgers |= {name: ledger for name in ledger.toolbox.names if name not in ledgers}
            for deed in ledger.done:
                outcomes[deed.call.name][deed.outcome] += 1
    if not ledgers:
        raise ReplayError("the logs name no tools; `replay check PATH` says what they hold")
    tables = ("\n".join(_table(name, ledgers[name], outcomes[name])) for name in sorted(ledgers))
    return "\n".join([_PREAMBLE, *tables])


def _table(tool: str, ledger: Ledger, outcomes: Counter[str]) -> Iterator[str]:
    action = ledger.toolbox.action(tool)
    calls = ", ".join(f"{number} {outcome}" for outcome, number in outcomes.most_common()) or "never called"
    meaning = " ".join([*sorted(action.verbs), *sorted(action.things - action.verbs)]) or "nothing known"
    header, effect = tomli_w.dumps({"actions": {tool: {"effect": "changes" if action.changes else "reads"}}}).split(
        "\n"
    )[:2]
    yield header
    yield printable(one_line(f"# Understood as: {meaning}. Calls: {calls}."))
    yield "# Its effect is read from the arguments of each call." if ledger.toolbox.is_generic(tool) else effect
    if action.changes:
        yield "# words = []         # other words for this action, in any language"
        yield "# side_effects = []  # other actions that a success performs"
        yield "# success = ''       # a regular expression that a good result matches"
    yield ""
