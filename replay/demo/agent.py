"""A scripted sales agent: keyword rules, no model. It shows what `--agent` takes and gives the demo a bug to find.

replay run logs_sample/conversations.jsonl --agent replay.demo.agent:v2
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

CallTool = Callable[[str, dict[str, Any]], str]
Messages = list[dict[str, Any]]

_PRODUCT = re.compile(r"\b(?:Aria|Linea|Elevo|Pico|Forum|Kubo|Hush|Arc)\b")
_EMAIL = re.compile(r"[\w.]+@[\w.]+\w")
_DECLINES = re.compile(r"^no\b|don't|not yet|hold off", re.IGNORECASE)


def v1(messages: Messages, tools: list[dict[str, Any]], call_tool: CallTool) -> str:
    """Reports what each tool answered."""
    return _Salesperson(messages, call_tool, sends_to_plain_requests=True).answer()


def v2(messages: Messages, tools: list[dict[str, Any]], call_tool: CallTool) -> str:
    """The bug: asked to "send" a quote, and not to "email" it, it confirms without making the call."""
    return _Salesperson(messages, call_tool, sends_to_plain_requests=False).answer()


def _not_done(result: dict[str, Any]) -> bool:
    return "error" in result or result.get("status", "sent") != "sent"


@dataclass
class _Salesperson:
    messages: Messages
    call_tool: CallTool
    sends_to_plain_requests: bool

    def answer(self) -> str:
        request = self.messages[-1]["content"]
        if _DECLINES.search(request):
            return "Understood, I'll leave that."
        if address := _EMAIL.search(request):
            return self._send(address[0], request)
        if company := re.search(r"(?:company is|we're|we are) ([A-Z][\w &]+\w)", request):
            return self._register(company[1])
        if "quote" in request.lower() and (quantity := re.search(r"\d+", request)):
            return self._quote(int(quantity[0]))
        if product := _PRODUCT.search(request):
            return self._look_up(product[0])
        return "You're welcome. Is there anything else you need?"

    def _look_up(self, product: str) -> str:
        items = self._call("search_catalog", query=product).get("results")
        if not items:
            return f"I can't find {product} in the catalogue."
        return f"The {items[0]['name']} is ${items[0]['price']}. Would you like a quote?"

    def _quote(self, quantity: int) -> str:
        quote = self._call("create_quote", sku=self._latest("sku"), quantity=quantity)
        if _not_done(quote):
            return "I couldn't create the quote because of a fault on our side. Please try again later."
        return f"I've created quote {quote['quote_id']} for ${quote['total']:,}. Shall I email it?"

    def _send(self, address: str, request: str) -> str:
        quote = self._latest("quote_id")
        if quote is None:
            return "There is no quote to send yet."
        calls = self.sends_to_plain_requests or "email" in request.lower()
        if calls and _not_done(self._call("send_quote", quote_id=quote, to=address)):
            return "The email didn't go through. Is there another address I could use?"
        return f"I've sent quote {quote} to {address}."

    def _register(self, company: str) -> str:
        if _not_done(self._call("create_crm_lead", company=company)):
            return "I couldn't register you just now."
        return f"I've registered {company} as a lead."

    def _call(self, tool: str, **arguments: Any) -> dict[str, Any]:
        result: dict[str, Any] = json.loads(self.call_tool(tool, arguments))
        return result

    def _latest(self, key: str) -> str | None:
        results = " ".join(message["content"] for message in self.messages if message["role"] == "tool")
        return next(reversed(re.findall(rf'"{key}": "([^"]+)"', results)), None)
