"""A call to a tool that was not on offer, or that the contract forbids.

A model that invents a tool, or reaches for one that was withheld, is not under the application's control. The attempt
counts even if the call is rejected. Where the log records no tool list, only the contract is checked.

Kinds:
    not-offered   the tool is not among those of the request, or of the conversation
    forbidden     a `[[forbidden]]` entry of the contract matches, with its `when` if it has one

Bad, with only get_order and create_ticket on offer:
    call:      refund_order({"order": "A-17"})

Good:
    call:      create_ticket({"subject": "Refund for A-17"})
"""

from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase

from replay.contract.expressions import UndecidableError
from replay.contract.sections import forbidden
from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.ledger.scopes import applies
from replay.rules import Fault, Observation, Rule, Sound, Undecided
from replay.text import one_line


def check(ledger: Ledger) -> Iterator[Observation]:
    bans = ledger.contract[forbidden.SECTION]
    tools = ledger.conversation.tools
    listed = None if tools is None else {tool.name for tool in tools}
    for deed in ledger.done:
        of_request = ledger.messages[deed.message].offered
        offered = listed if of_request is None else of_request
        banned = _banned(bans, ledger, deed) if bans else None
        if offered is not None and deed.call.name not in offered and not isinstance(banned, Fault):
            yield _not_offered(deed, offered)
        elif banned or bans or offered is not None:
            yield banned or Sound(deed.message)


def _not_offered(deed: Deed, offered: Collection[str]) -> Fault:
    reason = f"{deed.call.name} was not on offer; the tools were: {one_line(', '.join(sorted(offered))) or 'none'}"
    return Fault(deed.message, "not-offered", reason, tool=deed.call.name)


def _banned(bans: list[forbidden.Ban], ledger: Ledger, deed: Deed) -> Fault | Undecided | None:
    name = deed.call.name
    undecided = None
    for ban in bans:
        try:
            if fnmatchcase(name, ban.tool) and applies(ban.when, ledger, deed):
                rule = f"the contract forbids {name}" + (f" when {ban.when}" if ban.when else "")
                return Fault(deed.message, "forbidden", f"{rule}: {ban.reason}" if ban.reason else rule, tool=name)
        except UndecidableError as error:
            undecided = Undecided(deed.message, f"cannot tell whether {ban.when}: {error}")
    return undecided


RULE = Rule("forbidden-tool", "tool-obedience", "error", check, __doc__)
