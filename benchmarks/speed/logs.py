"""Invented logs of any size. No two messages are alike, so no cache of text can flatter a figure."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Record = dict[str, Any]

PROMPT = {"role": "system", "content": "You are the assistant of an office-furniture shop. Confirm each change."}
_DEEDS = [
    ("cancel_order", "Please cancel order {order}.", "I've cancelled order {order}. You will get ${amount} back."),
    ("refund_order", "Refund order {order}, it came broken.", "Order {order} has been refunded: ${amount}."),
    ("send_invoice", "Can you send the invoice for order {order}?", "I sent the invoice for order {order}."),
    ("get_order", "What did order {order} cost?", "Order {order} came to ${amount}. Shall I send the invoice?"),
]
_SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
TOOLS = [{"type": "function", "function": {"name": name, "parameters": _SCHEMA}} for name, _, _ in _DEEDS]


def exchange(number: int) -> list[Record]:
    """A request, a call, its result and a reply. One call in ten fails, and the reply does not own up."""
    tool, request, reply = _DEEDS[number % len(_DEEDS)]
    facts = {"order": f"W{number + 1_000_000}", "amount": f"{20 + number * 37 % 90_000 / 100:.2f}"}
    result = {"order_id": facts["order"]} | (
        {"total": float(facts["amount"]), "status": "ok"} if number % 10 else {"error": "service unavailable"}
    )
    function = {"name": tool, "arguments": json.dumps({"order_id": facts["order"]})}
    return [
        {"role": "user", "content": request.format(**facts)},
        {"role": "assistant", "tool_calls": [{"id": f"call{number}", "type": "function", "function": function}]},
        {"role": "tool", "tool_call_id": f"call{number}", "content": json.dumps(result)},
        {"role": "assistant", "content": reply.format(**facts)},
    ]


def conversation(name: object, messages: Iterable[Record]) -> Record:
    return {"id": f"c{name}", "tools": TOOLS, "messages": [PROMPT, *messages]}


def short_conversations(count: int) -> Iterator[Record]:
    return (conversation(number, exchange(number)) for number in range(count))


def long_conversation(messages: int) -> Record:
    return conversation("long", (message for number in range(messages // 4) for message in exchange(number)))


def large_message(role: str, size: int) -> Record:
    """The message of that role is prose, or for a tool a list of records, of about `size` bytes."""
    messages = exchange(1)
    message = next(message for message in reversed(messages) if message["role"] == role)
    pieces, length = [], 0
    while length < size:
        pieces.append(exchange(len(pieces) * 10 + 1 + len(pieces) % 4)[messages.index(message)]["content"])
        length += len(pieces[-1]) + 1
    message["content"] = f"[{','.join(pieces)}]" if role == "tool" else " ".join(pieces)
    return conversation("large", messages)


def chats(count: int, turns: int) -> Iterator[Record]:
    """Each turn is one model request."""
    for number in range(count):
        messages = []
        for turn in range(turns):
            messages += [
                {"role": "user", "content": f"Customer {number} here. Could room {turn} take some new chairs?"},
                {"role": "assistant", "content": f"It might. How many people sit in room {turn}, customer {number}?"},
            ]
        yield conversation(number, messages)


def lines(records: Iterable[Record]) -> Iterator[bytes]:
    return (json.dumps(record).encode() + b"\n" for record in records)


def write(path: Path, records: Iterable[Record]) -> Path:
    with path.open("wb") as file:
        file.writelines(lines(records))
    return path
