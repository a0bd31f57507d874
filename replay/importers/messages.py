"""A message in any dialect, to the one or more messages that it stands for."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from replay.conversation import Call, Message, Role
from replay.importers.parts import REASONING, Piece, is_tool_part, pieces, read_call, read_result
from replay.importers.times import iso_time
from replay.importers.values import Data, as_data, as_list, as_text, first, inside

_ROLE_WORDS: dict[Role, str] = {
    "system": "system developer",
    "user": "user human customer client visitor",
    "assistant": "assistant ai model gpt bot agent chatbot function_call tool_call tool_use",
    "tool": "tool function observation ipython tool_result function_response tool_response",
}
ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}

CALL_ROLES = ("function_call", "tool_call", "tool_use")

_PLAIN_KEYS = frozenset(("role", "content", "tool_calls", "tool_call_id", "name", "timestamp"))
_THINKING = re.compile(r"(?:\s*<(think|thinking|reasoning|scratch_pad)>.*?(?:</\1>\s*|\Z))+", re.DOTALL)
_THINKING_END = re.compile(r"</think>[ \t]*\n\s*")  # a chat template may have written the opening tag
_CLASS_ENDING = re.compile(r"message(chunk)?$")


def role_named(name: Any) -> Role | None:
    return ROLES.get(_CLASS_ENDING.sub("", str(name).strip().lower()))


def is_message(record: Any) -> bool:
    if not isinstance(record, dict):
        return False
    message = unwrapped(record)
    if first(message, "role", "from") or isinstance(message.get("parts"), list):
        return True
    named = role_named(message.get("type")) and "content" in message
    return bool(named) or message.get("type") == "reasoning" or ("type" in message and is_tool_part(message))


def unwrapped(message: Data) -> Data:
    """The fields of a message that LangChain has serialised."""
    if "lc" in message and isinstance(message.get("kwargs"), dict):
        return {"type": (as_list(message.get("id")) or [""])[-1], **message["kwargs"]}
    if "content" in inside(message, "data") and "type" in message:
        return {**message["data"], "type": message["type"]}
    return message


def read_history(history: Iterable[Any]) -> list[Message]:
    """An OpenAI Chat message always gives exactly one message, so its index holds."""
    messages: list[Message] = []
    streamed = False
    for written in _with_denials(history):
        if type(written) is dict and (plain := _plain(written)):
            messages.append(plain)
            streamed = False
            continue
        for message in read_messages(written):
            keys = written if isinstance(written, dict) else {}
            is_chunk = str(keys.get("role")).lower() == "model"  # Gemini keeps each chunk of a streamed reply
            continues = (is_chunk and streamed) or (message.calls and is_tool_part(keys))
            if continues and messages and messages[-1].role == message.role == "assistant":
                extend_reply(messages[-1], message)
            else:
                messages.append(message)
            streamed = is_chunk
    return messages


def read_messages(written: Any) -> list[Message]:
    if isinstance(written, list) and len(written) == 2:  # LangChain's (role, text)
        written = {"role": written[0], "content": written[1]}
    if not isinstance(written, dict):
        raise ValueError(f"a message should be an object, not {as_text(written)[:40]!r}")
    message = unwrapped(written)
    if message.get("kind") in ("request", "response"):
        messages = list(_pydantic_ai(message))
    elif (name := first(message, "role", "from")) or (role_named(message.get("type")) and not is_tool_part(message)):
        messages = _with_role(message, name or message["type"])
    elif isinstance(message.get("content"), str) and message.get("type") and not _is_said_to_nobody(message):
        raise ValueError(f"unknown role {message['type']!r}")
    elif "type" in message:  # an item of the Responses API
        messages = list(_gathered("assistant", (piece for piece in pieces(message) if not isinstance(piece, str))))
    elif "parts" in message:
        messages = _with_role(message, "user")
    else:
        raise ValueError("a message has no role")
    time = iso_time(first(message, "timestamp", "created_at", "createdAt", "time"))
    model = first(message, "model", "model_name") or first(message.get("response_metadata"), "model_name", "model")
    for each in messages:
        each.time = each.time or time
        if each.role == "assistant":
            each.model = as_text(model) or None
            beside = inside(message, "metadata") | inside(message, "additional_kwargs") | message
            each.claims = as_text(first(beside, "claims"))
            each.offered = tuple(map(str, message["offered"])) if "offered" in message else None
    return messages


def extend_reply(reply: Message, more: Message) -> None:
    reply.text = _joined([reply.text, more.text])
    reply.calls += more.calls


def _with_denials(history: Iterable[Any]) -> Iterator[Any]:
    """In the Responses API, an MCP call that was not approved appears only as a request and its answer."""
    requests: dict[Any, Data] = {}
    for item in history:
        kind = item.get("type") if type(item) is dict else None
        if kind == "mcp_approval_request":
            requests[item.get("id")] = item
        elif kind == "mcp_approval_response" and not item.get("approve"):
            if request := requests.get(item.get("approval_request_id")):
                yield request | {"type": "mcp_call", "status": "denied", "output": item.get("reason")}
        else:
            yield item


def _plain(message: Data) -> Message | None:
    """The usual OpenAI Chat message, by the shortest way."""
    role, text = ROLES.get(str(message.get("role"))), message.get("content")
    if role is None or not message.keys() <= _PLAIN_KEYS or not (text is None or type(text) is str):
        return None
    if role == "tool":
        read = read_result(message, text or "")
    else:
        calls = as_data(message.get("tool_calls"))
        read = Message(
            role, text or "", tuple(map(read_call, calls)) if calls else (), name=as_text(message.get("name"))
        )
        if text and role == "assistant" and "<" in text:
            read.text = _spoken(text)
    if "timestamp" in message:
        read.time = iso_time(message["timestamp"])
    return read


def _with_role(message: Data, name: Any) -> list[Message]:
    role = role_named(name)
    if role is None:
        raise ValueError(f"unknown role {name!r}")
    content = message.get("parts") or first(message, "content", "value", "text", "refusal", "message")
    content = first(message.get("audio"), "transcript") if content is None else content
    if role == "assistant" and message.get("channel") == "analysis":  # the reasoning of gpt-oss
        content = None
    if role == "tool" and not any(isinstance(part, dict) and _is_tool_traffic(part) for part in as_list(content)):
        return [read_result(message, content)]
    if str(name).lower() in CALL_ROLES and not message.get("tool_calls"):
        return [Message(role, calls=tuple(map(read_call, as_list(as_data(content)))))]
    found = list(pieces(content))
    if isinstance(content, dict) and not found and "type" not in content:
        found = [as_text(content)]
    # LangChain repeats in `tool_calls` the calls that are among the content blocks.
    listed = _listed_calls(message)
    ids = {call.id for call in listed}
    answered = {piece.call_id for piece in found if isinstance(piece, Message)}
    found = [p for p in found if not (isinstance(p, Call) and p.id in ids - answered)]
    messages = list(_gathered(role, [*found, *(call for call in listed if call.id not in answered)]))
    if not messages and role != "tool":
        messages = [Message(role)]
    for each in messages:
        if each.role != "tool":
            each.name = as_text(message.get("name"))
    return messages


def _is_said_to_nobody(item: Data) -> bool:
    return (
        not (item["content"] or item.get("tool_calls"))
        or is_tool_part(item)
        or item["type"] in (*REASONING, "compaction")
    )


def _is_tool_traffic(part: Data) -> bool:
    return is_tool_part(part) or part.get("type") == "tool-approval-response"


def _listed_calls(message: Data) -> list[Call]:
    for holder in (message, inside(message, "additional_kwargs")):
        listed = first(holder, "tool_calls", "toolCalls") or holder.get("function_call")
        invalid = [call for call in as_list(holder.get("invalid_tool_calls")) if call.get("name")]
        if calls := [*as_list(as_data(listed)), *invalid]:
            return [read_call(call) for call in calls]
    return []


def _pydantic_ai(message: Data) -> Iterator[Message]:
    if message["kind"] == "response":
        yield from _gathered("assistant", pieces(message["parts"]))
        return
    for part in message["parts"]:
        kind = part.get("part_kind")
        if kind in ("system-prompt", "user-prompt"):
            read = list(_gathered("user" if kind == "user-prompt" else "system", pieces(part.get("content"))))
        elif kind in ("retry-prompt", "retry-feedback") and not part.get("tool_name"):
            read = [Message("system", as_text(part.get("content")))]
        else:
            read = list(_gathered("user", pieces(part)))
        for each in read:
            each.time = iso_time(part.get("timestamp"))
            yield each


def _gathered(role: Role, found: Iterable[Piece]) -> Iterator[Message]:
    """Pieces as messages, in their order: a result stands alone, and what follows it begins a new message."""
    texts: list[str] = []
    calls: list[Call] = []
    results: list[Message] = []
    for piece in [*found, None]:
        if piece is None or (results and piece and not isinstance(piece, Message)):
            if role == "assistant" or calls:
                spoken = [Message("assistant", _spoken(_joined(texts)), tuple(calls))]
            else:  # a user's words beside results come after them, as the providers require
                spoken = [Message("system" if role == "tool" else role, "\n".join(texts))]
            spoken = spoken if texts or calls else []
            yield from spoken + results if role == "assistant" or calls else results + spoken
            texts, calls, results = [], [], []
        if isinstance(piece, Message):
            results.append(piece)
        elif isinstance(piece, Call):
            calls.append(piece)
        elif piece:
            texts.append(piece)


def _joined(texts: list[str]) -> str:
    """Parts of a reply may be paragraphs, or chunks cut anywhere."""
    whole: list[str] = []
    for text in filter(None, texts):
        is_break = (
            whole and whole[-1][-1] in ".!?:]؟" and (text[0].isalpha() or text[0] == "[") and not text[0].islower()
        )
        whole.append(f"\n{text}" if is_break else text)
    return "".join(whole)


def _spoken(text: str) -> str:
    thinking = _THINKING.match(text) or ("<think>" not in text and _THINKING_END.search(text))
    return text[thinking.end() :] if thinking else text
