"""Outcomes that a log states outside a result's text."""

from typing import Any

from replay.conversation import Mark
from replay.importers.values import Data, as_text, first

_WORDS: dict[Mark, str] = {
    "ok": "ok okay success successful succeeded completed complete done finished executed ran sent true yes passed",
    "error": "error err errored failed failure fail exception timeout timed_out retried crashed false no"
    " error_text error_json output_error",
    "denied": "denied rejected declined refused blocked forbidden not_approved skipped cancelled canceled"
    " execution_denied output_denied",
    "pending": "pending queued started running in_progress requested approved accepted scheduled interrupted"
    " approval_requested awaiting_approval",
}
_MARKS = {word: mark for mark, words in _WORDS.items() for word in words.split()}

# What harnesses write in place of a result, where nothing else says so.
_STOCK_RESULTS: dict[str, Mark] = {
    "An error occurred while running the tool": "error",  # OpenAI Agents SDK
    "Tool execution was not approved": "denied",
    "The user doesn't want to proceed with this tool use": "denied",  # Claude Code
    "exec command rejected by user": "denied",  # Codex
    "patch rejected by user": "denied",
    "User rejected the tool call for": "denied",  # LangChain
}
_STOCK_OPENINGS = tuple(_STOCK_RESULTS)


def status_mark(status: Any) -> Mark | None:
    """What a status word or an HTTP status means; None if it is not known."""
    word = str(status).strip().lower().replace("-", "_").replace(" ", "_")
    if len(word) == 3 and word.isdecimal():
        return "pending" if word == "202" else "ok" if word < "400" else "error"
    return _MARKS.get(word)


def result_mark(result: Data, text: str) -> Mark | None:
    """Frameworks write `success` whenever a tool returns at all, so only a plain `ok` counts as a mark of success."""
    status, error = first(result, "status", "outcome", "state"), first(result, "error", "errorText")
    mark = status_mark(status) if status else None
    if mark and (mark != "ok" or (status == "ok" and not error)):
        return mark
    if text.startswith(_STOCK_OPENINGS):
        return next(mark for opening, mark in _STOCK_RESULTS.items() if text.startswith(opening))
    if first(error, "type") == "approval":
        return "denied"
    return "error" if error or first(result, "is_error", "isError") else None


def error_text(error: Any) -> str:
    """An error's own words, without its traceback."""
    return as_text(first(error, "message") or error or "").partition("Traceback (most recent call")[0].strip()
