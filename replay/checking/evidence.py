"""Give a rule's fault its identity, its quote and the excerpts that show it."""

import re
from collections.abc import Callable

from replay.checking.masking import leaked_results, masker
from replay.conversation import Call, Message, short_hash
from replay.findings import Exhibit, Finding, Severity
from replay.ledger import Ledger
from replay.privacy import mask
from replay.rules import Fault
from replay.text import one_line

_IDENTIFYING = 50_000  # characters; to hash a huge message for each of its findings would take quadratic time
_FRAGMENT = 30  # characters
_SETTING = 45  # characters on each side
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")
_EXCERPT = 2000  # characters; masked before they are cut to a line, since half a secret is not recognised


def to_finding(fault: Fault, rule: str, severity: Severity, ordinal: int, ledger: Ledger) -> Finding:
    """The id rests on the place and not on the span or reason, so it outlives a better rule."""
    conversation, messages = ledger.conversation, ledger.messages
    message = messages[fault.message]
    content = message.text[:_IDENTIFYING], *map(call_text, message.calls)
    hide = ledger.book(masker)
    return Finding(
        id=short_hash(conversation.id, rule, fault.message, ordinal, *content),
        conversation=conversation.id,
        rule=rule,
        kind=fault.kind,
        severity=severity if fault.certain else "warning",
        message=fault.message,
        span=fault.span,
        quote=_quote(fault, message, hide),
        reason=hide(fault.reason),
        evidence=fault.evidence,
        tool=fault.tool,
        source=conversation.source,
        exhibits=tuple(
            _exhibit(index, messages[index], fault.tool, mask if fault.private else hide)
            for index in fault.evidence
            if index not in ledger.book(leaked_results) and not (fault.private and messages[index].role == "tool")
        )
        + _setting(fault, message, hide),
        diff=tuple(map(hide, fault.diff)),
    )


def call_text(call: Call) -> str:
    return f"{call.name}({call.arguments})"


def _quote(fault: Fault, message: Message, hide: Callable[[str], str]) -> str:
    if fault.quote is not None:
        return hide(fault.quote)
    if fault.span is not None:
        return hide(message.text[slice(*fault.span)])
    return _exhibit(fault.message, message, fault.tool, hide).text


def _setting(fault: Fault, message: Message, hide: Callable[[str], str]) -> tuple[Exhibit, ...]:
    """The sentence around a quote of a word or two, such as a price."""
    if fault.span is None or fault.private or fault.span[1] - fault.span[0] > _FRAGMENT:
        return ()
    start, end = fault.span
    nearby = message.text[max(0, start - _EXCERPT) : end + _EXCERPT]
    before = _SENTENCE_END.split(message.text[max(0, start - _SETTING) : start])[-1]
    after = _SENTENCE_END.split(message.text[end : end + _SETTING])[0]
    if not (before.strip() or after.strip()) or message.text[end - 1] in ".!?" or hide(nearby) != nearby:
        return ()
    return (Exhibit(fault.message, message.role, one_line(before + message.text[start:end] + after)),)


def _exhibit(index: int, message: Message, tool: str | None, hide: Callable[[str], str]) -> Exhibit:
    calls = [call for call in message.calls if call.name == tool] or message.calls
    label = "call" if calls else "result" if message.role == "tool" else message.role
    text = ", ".join(map(call_text, calls)) or message.text
    return Exhibit(index, label, one_line(hide(text[:_EXCERPT])))
