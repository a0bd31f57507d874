"""The book of what was done: each call with its action and outcome."""

import json
from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from replay.conversation import Call, Exchange, Message, exchanges
from replay.ledger.actions import Action, Toolbox

Outcome = Literal["succeeded", "failed", "denied", "pending", "unknown"]
_MARKS: dict[str | None, Outcome] = {"error": "failed", "denied": "denied", "pending": "pending"}


class Deed(Struct):
    call: Call
    arguments: Any
    action: Action
    message: int
    result: int | None
    payload: Any  # the result as data, or as text where it is prose
    outcome: Outcome
    detail: str  # the result's own words for a failure

    @property
    def places(self) -> tuple[int, ...]:
        return (self.message,) if self.result is None else (self.message, self.result)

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
    return Deed(exchange.call, arguments, action, exchange.message, exchange.result, *_read_result(result))


def _read_result(result: Message | None) -> tuple[Any, Outcome, str]:
    if result is None:
        return None, "unknown", ""
    try:
        payload = json.loads(result.text)
    except (ValueError, RecursionError):
        payload = result.text
    if result.mark in _MARKS:
        return payload, _MARKS[result.mark], result.text
    if isinstance(payload, dict) and payload.get("error"):
        return payload, "failed", str(payload["error"])
    if result.text.lower().startswith("error"):
        return payload, "failed", result.text
    return payload, "succeeded", ""
