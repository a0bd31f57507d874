"""A model's reply, from any provider's response body or stream of chunks."""

import re
from typing import Any

from replay.conversation import Message, Usage
from replay.importers.envelope import read_usage
from replay.importers.messages import is_message, read_history, unwrapped
from replay.importers.values import Data, as_data, as_list, as_text, first, inside, present

_SERVER_EVENT = re.compile(r"^data: ?(\{.*)$", re.MULTILINE)


def reply_body(reply: Any) -> Any:
    """The body that the provider would have sent had it not streamed."""
    if isinstance(reply, str) and reply.startswith(("data:", "event:")):
        reply = [as_data(event) for event in _SERVER_EVENT.findall(reply)]
    if not isinstance(reply, list) or not reply or not all(isinstance(chunk, dict) for chunk in reply):
        return reply
    if str(reply[-1].get("type")).startswith("response."):
        return reply[-1].get("response")
    if reply[0].get("type") == "message_start":
        return _anthropic_stream(reply)
    if "candidates" in reply[0]:
        parts = [part for chunk in reply for part in as_list(inside(_first_choice(chunk), "content").get("parts"))]
        return reply[-1] | {"candidates": [{"content": {"role": "model", "parts": parts}}]}
    if any("delta" in _first_choice(chunk) for chunk in reply):
        return _chat_stream(reply)
    return reply[0] if len(reply) == 1 and first(reply[0], "choices", "object") else reply


def reply_messages(reply: Any) -> list[Message]:
    """Of several choices, the first."""
    if not reply:
        return []
    if isinstance(reply, str):
        return read_history([{"role": "assistant", "content": reply}])
    if isinstance(reply, list):
        if all(map(is_message, reply)):
            return read_history({"role": "assistant"} | item if "parts" in item else item for item in reply)
        return reply_messages(
            reply[0] if isinstance(reply[0], list) or first(reply[0], "message") else {"content": reply}
        )
    if is_message(reply):
        return reply_messages([reply])
    if isinstance(reply.get("content"), list | str) or reply.get("tool_calls"):
        return read_history([reply | {"role": "assistant"}])
    choice = _first_choice(reply)
    return reply_messages(choice or first(reply, "message", "output", "messages", "content", "text", "completion"))


def reply_usage(reply: Any) -> Usage | None:
    """LangChain has that of a streamed reply only on its message."""
    return read_usage(reply) or read_usage(unwrapped(inside(_first_choice(reply), "message")))


def _first_choice(body: Any) -> Data:
    choices = as_list(first(body, "choices", "candidates", "generations"))
    choice = (as_list(choices[0]) or [None])[0] if choices else None
    return choice if isinstance(choice, dict) else {}


def _chat_stream(chunks: list[Data]) -> Data:
    deltas = [inside(choice, "delta") for chunk in chunks if not (choice := _first_choice(chunk)).get("index")]
    calls: dict[Any, Data] = {}
    for piece in (piece for delta in deltas for piece in as_list(delta.get("tool_calls"))):
        call = calls.setdefault(piece.get("index", piece.get("id")), {"id": piece.get("id"), "arguments": ""})
        call["name"] = call.get("name") or inside(piece, "function").get("name")
        call["arguments"] += as_text(inside(piece, "function").get("arguments"))
    text = "".join(as_text(delta.get("content")) for delta in deltas)
    message = {"role": "assistant", "content": text, "tool_calls": list(calls.values())}
    return chunks[-1] | {"choices": [{"message": message}]}


def _anthropic_stream(events: list[Data]) -> Data:
    blocks: dict[int, Data] = {}
    usage = inside(events[0], "message", "usage")
    for event in events:
        if event.get("type") == "content_block_start":
            blocks[event["index"]] = event["content_block"] | {"arguments": ""}
        elif event.get("type") == "content_block_delta":
            block = blocks[event["index"]]
            block["text"] = block.get("text", "") + event["delta"].get("text", "")
            block["arguments"] += event["delta"].get("partial_json", "")
        elif event.get("type") == "message_delta":
            usage = usage | present(**inside(event, "usage"))
    return inside(events[0], "message") | {"role": "assistant", "content": list(blocks.values()), "usage": usage}
