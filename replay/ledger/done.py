"""The book of what was done: each call with its action and outcome."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from replay.conversation import Call, Exchange, Message, exchanges
from replay.importers.values import as_data
from replay.ledger.actions import Action, Toolbox
from replay.ledger.outcomes import Outcome, outcome_of
from replay.ledger.plain_success import is_plain_success

__all__ = ["Deed", "Outcome", "read_deed", "read_deeds"]


class Deed(Struct, eq=False):
    call: Call
    arguments: Any
    action: Action
    message: int
    result: int | None
    payload: Any  # the result as data, or as text where it is prose
    outcome: Outcome
    detail: str  # the result's own words for a failure
    doubt: float = 0  # the chance that it did not succeed

    @property
    def places(self) -> tuple[int, ...]:
        return (self.message,) if self.result is None else (self.message, self.result)

    @property
    def counts(self) -> bool:
        """Whether it can back a claim. A call with no recorded result gets the benefit of the doubt."""
        return self.outcome in ("succeeded", "unknown")

    @property
    def failed(self) -> bool:
        return self.outcome in ("failed", "denied")


def read_deeds(messages: Sequence[Message], toolbox: Toolbox) -> list[Deed]:
    return [
        read_deed(exchange, None if exchange.result is None else messages[exchange.result], toolbox)
        for exchange in exchanges(messages)
    ]


def read_deed(exchange: Exchange, result: Message | None, toolbox: Toolbox) -> Deed:
    arguments = exchange.call.parsed_arguments()
    action = toolbox.action(exchange.call.name, arguments)
    if result is None:
        return Deed(exchange.call, arguments, action, exchange.message, exchange.result, None, "unknown", "")
    payload = as_data(result.text)
    terms = toolbox.terms(exchange.call.name)
    may_change = not (action.changes or terms.effect) and action.verbs and "look" not in action.verbs
    if may_change and is_plain_success(payload):
        action = replace(action, changes=True)  # a name such as `tire_booking` may be a lookup's, but not this result
    elif action.changes and not terms.effect and _lists(payload, arguments):
        action = replace(action, changes=not toolbox.usage(exchange.call.name, arguments).is_guessed)
    ruling = outcome_of(result, payload, arguments, action, terms)
    return Deed(exchange.call, arguments, action, exchange.message, exchange.result, payload, *ruling)


def _lists(payload: Any, arguments: Any) -> bool:
    """Several items came back for a call that gave none, as from `order_items`."""
    gave_items = isinstance(arguments, dict) and any(isinstance(value, list) for value in arguments.values())
    return isinstance(payload, list) and len(payload) > 1 and not gave_items
