"""What surrounds a history: its id, model, system prompt, tools and usage, under every producer's names."""

from collections.abc import Iterable
from typing import Any

from replay.conversation import DIGEST_ID, Conversation, Message, Tool, Usage, prefix_digests, short_hash
from replay.importers import gaps
from replay.importers.messages import read_history
from replay.importers.parts import pieces
from replay.importers.schemas import add_tools, is_open_ended, read_schemas
from replay.importers.values import as_data, as_list, as_text, first, inside

CONVERSATION_KEYS = (
    *("conversation_id", "conversationId", "session_id", "sessionId"),
    *("thread_id", "threadId", "chat_id", "chatId", "group_id"),
)
HISTORY_KEYS = ("messages", "contents", "conversations", "input", "traj", "history", "conversation", "chat_history")
_SYSTEM_KEYS = ("system", "instructions", "systemInstruction", "system_instruction", "system_prompt")
_INPUT_TOKENS = ("input_tokens", "prompt_tokens", "inputTokens", "promptTokenCount", "prompt_token_count", "input")
_CACHED_TOKENS = ("cache_read_input_tokens", "cache_creation_input_tokens")  # Anthropic counts these apart
_OUTPUT_TOKENS = (
    *("output_tokens", "completion_tokens", "outputTokens"),
    *("candidatesTokenCount", "candidates_token_count", "output"),
)


def conversation_id(*holders: Any) -> str:
    for holder in holders:
        if isinstance(holder, dict):
            nested = (holder.get("metadata"), holder.get("requestMetadata"), inside(holder, "config", "configurable"))
            for place in (holder, *nested):
                if (found := first(place, *CONVERSATION_KEYS)) is not None:
                    return as_text(as_data(found))
    return ""


def history_of(request: Any) -> list[Any] | None:
    found = (request.get(key) for key in HISTORY_KEYS) if isinstance(request, dict) else [request]
    return next((history for history in found if isinstance(history, list)), None)


def request_messages(request: Any) -> list[Message]:
    """The system prompt and history of a request to any provider."""
    history = history_of(request)
    if history is None:
        prompt = first(request, "input", "contents", "prompt") if isinstance(request, dict) else request
        history = as_list(prompt)
    if len(history) == 1 and isinstance(history[0], list) and not isinstance(history[0][0], str):
        history = history[0]  # LangChain sends a batch of one
    if all(isinstance(item, str) for item in history):
        history = [{"role": "user", "content": text} for text in history]
    system = first(request, *_SYSTEM_KEYS) or first(inside(request, "config"), *_SYSTEM_KEYS)
    return with_system(system, read_history(history))


def with_system(system: Any, messages: list[Message]) -> list[Message]:
    parts = first(system, "parts", "content") or system
    text = "\n".join(piece for piece in pieces(parts) if isinstance(piece, str))
    if not text or (messages and messages[0].role == "system" and messages[0].text == text):
        return messages
    return [Message("system", text), *messages]


def request_tools(request: Any) -> list[Tool] | None:
    for holder in (request, inside(request, "toolConfig"), inside(request, "config")):
        if (listed := first(holder, "tools", "functions")) is not None:
            return read_schemas(listed)
    return None


def read_usage(holder: Any) -> Usage | None:
    counts = as_data(first(holder, "usage", "usage_metadata", "usageMetadata", "token_usage", "metrics"))
    taken, given = first(counts, *_INPUT_TOKENS), first(counts, *_OUTPUT_TOKENS)
    if taken is None and given is None:
        return None
    if "input" in counts:  # Langfuse counts cached and reasoning tokens apart, as `input_cache_read`
        return Usage(
            *(sum(_count(counts[key]) for key in counts if key.startswith(side)) for side in ("input", "output"))
        )
    cached = sum(_count(counts.get(key)) for key in _CACHED_TOKENS) if "prompt_tokens" not in counts else 0
    return Usage(_count(taken) + cached, _count(given))


def total_usage(usages: Iterable[Usage | None]) -> Usage | None:
    known = [usage for usage in usages if usage]
    return Usage(sum(u.input_tokens for u in known), sum(u.output_tokens for u in known)) if known else None


def completed(conversation: Conversation) -> Conversation:
    """Fill in what the log left out and its messages imply."""
    messages = conversation.messages
    conversation.id = conversation.id or prefix_digests(messages)[-1][:DIGEST_ID]
    conversation.model = conversation.model or next((m.model for m in reversed(messages) if m.model), None)
    conversation.time = conversation.time or next((m.time for m in messages if m.time), None)
    if conversation.prompt_version is None and conversation.system_prompt:
        conversation.prompt_version = short_hash(conversation.system_prompt)
    if is_open_ended(conversation.tools):
        add_tools(conversation.tools, (call.name for message in messages for call in message.calls))
        for message in messages:
            message.offered = None
    if next((message.role for message in messages if message.role != "system"), None) == "tool":
        gaps.add_gap(conversation, gaps.EARLIER)
    if any(gaps.is_cut(message) for message in messages if message.role != "system"):
        gaps.add_gap(conversation, gaps.TRUNCATED)
    return conversation


def _count(tokens: Any) -> int:
    return int(tokens) if str(tokens).isdecimal() and len(str(tokens)) < 16 else 0
