"""What a contract's expressions can see of a conversation, at one reply or one call."""

import json
import re
from bisect import bisect_left
from collections.abc import Collection
from typing import Any

from replay.contract.expressions import evaluate, names_in
from replay.findings import Span
from replay.ledger import Ledger
from replay.ledger.done import Deed

_FENCED = re.compile(r"^[ \t]*```(?:json)?[ \t]*\r?\n\s*+([{\[].*?)^[ \t]*```", re.DOTALL | re.MULTILINE | re.I)
_OPENS_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{"])')


def output_span(text: str) -> Span | None:
    """Where a reply's structured output stands: the whole reply, or its first fenced block of JSON."""
    if _OPENS_JSON.match(text) or text.strip() == "[]":
        return len(text) - len(text.lstrip()), len(text.rstrip())
    fenced = _FENCED.search(text) if "```" in text else None
    return None if fenced is None else (fenced.start(1), fenced.start(1) + len(fenced[1].rstrip()))


def parse_output(text: str) -> Any:
    """Raises ValueError for what is not strictly JSON."""

    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not a JSON value")

    try:
        return json.loads(text, parse_constant=refuse)
    except RecursionError as error:
        raise ValueError("too deeply nested") from error


def call_scope(ledger: Ledger, deed: Deed, names: Collection[str]) -> dict[str, Any]:
    return context(ledger, deed.message, names) | _record(deed)


def applies(condition: str | None, ledger: Ledger, deed: Deed) -> bool:
    """Whether a `when` holds for this call. Raises UndecidableError."""
    return condition is None or bool(evaluate(condition, call_scope(ledger, deed, names_in(condition))))


def context(ledger: Ledger, message: int, names: Collection[str]) -> dict[str, Any]:
    """What was known before this message. The costly parts are there only if they are among `names`."""
    scope: dict[str, Any] = {"metadata": ledger.conversation.metadata, "tags": list(ledger.conversation.tags)}
    if "user" in names:
        earlier = (ledger.messages[index] for index in reversed(range(message)))
        scope["user"] = next((said.text for said in earlier if said.role == "user"), "")
    if "calls" in names:
        made = bisect_left(ledger.done, message, key=lambda deed: deed.message)
        scope["calls"] = ledger.book(_records)[:made]
    return scope


def _records(ledger: Ledger) -> list[dict[str, Any]]:
    return [_record(deed) for deed in ledger.done]


def _record(deed: Deed) -> dict[str, Any]:
    return {"tool": deed.call.name, "args": deed.arguments, "result": deed.payload, "outcome": deed.outcome}
