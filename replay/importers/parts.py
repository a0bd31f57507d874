"""Content parts in every provider's spelling: each is text, a call, a result, or nothing to check."""

from collections.abc import Iterator
from typing import Any

from replay.conversation import Call, Mark, Message
from replay.importers.marks import error_text, result_mark, status_mark
from replay.importers.values import Data, as_data, as_list, as_text, first, inside

Piece = str | Call | Message

UNIQUE_ID = 20  # characters; shorter call ids, such as `call_1`, repeat between conversations

_KEYED = {  # Bedrock and Gemini name a part's kind by its key
    "toolUse": "tool_use",
    "toolResult": "tool_result",
    "functionCall": "function_call",
    "function_call": "function_call",
    "functionResponse": "function_response",
    "function_response": "function_response",
    "executableCode": "executable_code",
    "executable_code": "executable_code",
    "codeExecutionResult": "code_execution_result",
    "code_execution_result": "code_execution_result",
}
_MEDIA = ("image", "audio", "video", "file", "document", "binary", "blob", "uri", "media")
_MEDIA_KEYS = (*_MEDIA, "inlineData", "inline_data", "fileData", "file_data")
_TEXTS = {"text", "input_text", "output_text", "inputtext", "refusal", "text_content", "speech"}
REASONING = ("thinking", "redacted_thinking", "reasoning", "reasoning_content", "thought")
_GENERIC_CALLS = ("tool_call", "tool_use", "function_call")
_CALL_ENDINGS = ("tool_use", "_call", "tool_call_chunk", "executable_code")
_RESULT_ENDINGS = ("_result", "_call_output", "tool_search_output", "tool_return", "call_response", "function_response")
_CALL_ID = ("call_id", "tool_call_id", "toolCallId", "tool_use_id", "toolUseId", "callId", "id")
_TOOL_NAME = ("name", "toolName", "tool_name", "function_name", "function")
_ARGUMENTS = ("arguments", "args", "input", "parameters", "action", "operation", "queries", "code", "revised_prompt")
_RESULT = ("content", "output", "result", "response", "results", "outputs", "tools")


def pieces(content: Any) -> Iterator[Piece]:
    """Reasoning yields nothing: it is not said to the user, so it is never a claim."""
    for part in as_list(content):
        if not isinstance(part, dict):
            yield as_text(part)
            continue
        kind, body = _kind(inside(part, "toolInvocation") or part)
        if "toolCallId" in body and "state" in body:
            yield from _call_with_state(body)
        elif kind.endswith(_RESULT_ENDINGS) or (kind in ("retry_prompt", "tool_error") and first(body, *_TOOL_NAME)):
            yield _result(kind, body)
        elif kind.endswith(_CALL_ENDINGS):
            yield from _call(kind, body)
        elif kind in _TEXTS:
            text = first(body, "text", "content", "refusal", "transcript")
            if not body.get("thought"):
                yield as_text(first(text, "value") or text)
        elif kind == "non_standard":
            yield from pieces(body.get("value"))
        elif "reasoning" not in kind and (medium := next((word for word in _MEDIA if word in kind), None)):
            medium = as_text(first(body, "modality")) or medium
            yield f"[{medium if medium in _MEDIA[:5] else 'file'}]"


def is_tool_part(part: Data) -> bool:
    return _kind(part)[0].endswith(_CALL_ENDINGS + _RESULT_ENDINGS)


def unquoted_blocks(parts: list[Any]) -> Iterator[Any]:
    """A tracer may put a block that it does not know into a text part, as JSON. A model's own text stays text."""
    made = {first(part, *_CALL_ID) for part in parts if isinstance(part, dict) and is_tool_part(part)} - {None}
    for part in parts:
        block = as_data(first(part, "content")) if first(part, "type") == "text" else None
        kind = _kind(block)[0] if isinstance(block, dict) else ""
        if not kind:
            yield part
        elif kind not in REASONING and first(block, *_CALL_ID) not in made:
            is_hosted = (
                kind.endswith(_CALL_ENDINGS + _RESULT_ENDINGS)
                and kind not in _GENERIC_CALLS
                and first(block, *_CALL_ID)
            )
            yield block if is_hosted else part


def read_call(call: Data, name: str = "") -> Call:
    body = call.get("function") or call.get("custom")
    if not isinstance(body, dict):
        body = call
    name = first(body, *_TOOL_NAME) or name
    if not name:
        raise ValueError("a tool call has no name")
    return Call(str(name), as_text(first(body, *_ARGUMENTS)) or "{}", str(first(call, *_CALL_ID) or ""))


def read_result(holder: Data, content: Any, mark: Mark | None = None) -> Message:
    """`holder` is the message or part that has the call's id and the outcome."""
    text = result_text(content)
    mark = mark or result_mark(holder, text)
    if mark and not text:
        text = error_text(first(holder, "error", "errorText"))
    call_id, name = first(holder, *_CALL_ID), first(holder, *_TOOL_NAME)
    return Message("tool", text, call_id=str(call_id or ""), name=str(name or ""), mark=mark)


def result_text(content: Any) -> str:
    """A result is text, content parts, or plain data that may look like parts."""
    if isinstance(content, str):
        return content
    parts = as_list(content)
    if parts and all(map(_is_result_part, parts)):
        texts = (as_text(part["json"]) if "json" in part else "".join(map(str, pieces(part))) for part in parts)
        return "\n".join(texts)
    return as_text(content)


def _kind(part: Data) -> tuple[str, Data]:
    if kind := first(part, "part_kind", "type", "kind"):
        return str(kind).lower().replace("-", "_"), part
    for key, kind in _KEYED.items():
        if isinstance(part.get(key), dict):
            return kind, part[key]
    if guarded := inside(part, "guardContent", "text"):
        return "text", guarded
    if cited := inside(part, "citationsContent"):
        return "non_standard", {"value": cited.get("content")}
    medium = next((key for key in _MEDIA_KEYS if part.get(key)), None)
    return "text" if part.get("text") is not None else f"{medium}_file" if medium else "", part


def _is_result_part(part: Any) -> bool:
    if not isinstance(part, dict):
        return False
    if "type" not in part:
        return len(part) == 1 and next(iter(part)) in ("text", "json", "image", "document", "video")
    if str(part["type"]).lower() in _TEXTS:
        return "text" in part or "content" in part
    return any(word in str(part["type"]) for word in _MEDIA) and bool(first(part, "source", "image_url", "data"))


def _call(kind: str, body: Data) -> Iterator[Piece]:
    generic = kind in _GENERIC_CALLS
    call = read_call(body, "" if generic else kind.removesuffix("_call").replace("executable_code", "code_execution"))
    yield call
    hosted = not generic and "tool_" not in kind and body.get("status") and not first(body, "call_id")
    if hosted or first(body, "result", "output") is not None or (body.get("error") and kind != "invalid_tool_call"):
        # The provider ran the tool, and the one item is both call and result.
        content = "[image]" if kind == "image_generation_call" else first(body, *_RESULT)
        result = read_result(body, content)
        result.text = result.text or as_text(body.get("status"))
        yield result


def _result(kind: str, body: Data) -> Message:
    content = first(body, *_RESULT)
    mark: Mark | None = "error" if kind in ("retry_prompt", "tool_error") else None
    if isinstance(content, dict):
        shape = str(content.get("type"))
        if "toolCallId" in body and content.keys() <= {"type", "value", "reason", "providerOptions"} and content:
            mark, content = status_mark(shape), first(content, "value", "reason")
        elif kind == "function_response" and content.keys() in ({"result"}, {"output"}):
            content = first(content, "result", "output")
        elif (kind == "function_response" and content.get("error")) or shape.endswith("tool_result_error"):
            mark = "error"
    if kind == "code_execution_result" and body.get("outcome") not in (None, "OUTCOME_OK"):
        mark = "error"
    return read_result(body, content, mark)


def _call_with_state(part: Data) -> Iterator[Piece]:
    """A part of a Vercel UI message holds a call, its approval and its result."""
    yield read_call(part | {"input": first(part, "input", "rawInput")}, str(part.get("type")).removeprefix("tool-"))
    approval = inside(part, "approval")
    if approval.get("approved") is False:
        yield read_result(part, approval.get("reason"), "denied")
    elif part["state"] not in ("input-streaming", "input-available", "partial-call", "call", "approval-responded"):
        yield read_result(
            part, as_data(first(part, "output", "result")), "pending" if part.get("preliminary") else None
        )
