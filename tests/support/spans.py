"""A conversation as an OpenTelemetry SDK would export it."""

import json
from itertools import count

_numbers = count(1)
TOOLS = json.dumps([{"type": "function", "name": name} for name in ("create_quote", "send_email")])


def message(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def chat(history, reply):
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": json.dumps(history),
        "gen_ai.output.messages": json.dumps([reply]),
        "gen_ai.tool.definitions": TOOLS,
    }


def tool(result='{"quote_id": "Q-1"}'):
    """The application runs it by itself, so only this span shows it."""
    return {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "create_quote",
        "gen_ai.tool.call.result": result,
    }


def trace(conversation, *children):
    """The children's spans in order, and then their root, which alone names the conversation."""
    root = next(_numbers)
    named = {"gen_ai.conversation.id": conversation} if conversation else {}
    spans = [_span(root, next(_numbers), root, attributes) for attributes in children]
    return [*spans, _span(root, root, 0, named)]


def export(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]}


def _span(trace_id, number, parent, attributes):
    start = (1_700_000_000 + number) * 10**9
    return {
        "traceId": f"{trace_id:032x}",
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "startTimeUnixNano": str(start),
        "endTimeUnixNano": str(start + 10**8),
        "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()],
    }


ASKED = [message("user", "Please create a quote for two chairs.")]
WAIT = message("assistant", "One moment.")
CLAIM = message("assistant", "I've created your quote.")
GREETING = [message("user", "Hello"), message("assistant", "Hello! How can I help?")]


def quoting(conversation, result='{"quote_id": "Q-1"}'):
    """A greeting's trace, then the next turn's: a first reply, the tool span, the claim and the root."""
    greeted = trace(conversation, chat(GREETING[:1], GREETING[1]))
    history = GREETING + ASKED
    return [*greeted, *trace(conversation, chat(history, WAIT), tool(result), chat([*history, WAIT], CLAIM))]
