"""Give a rule's fault its identity, its quote and the excerpts that show it."""

from replay.conversation import Call, Conversation, Message, short_hash
from replay.findings import Exhibit, Finding, Severity
from replay.rules import Fault
from replay.text import one_line


def to_finding(fault: Fault, rule: str, severity: Severity, ordinal: int, conversation: Conversation) -> Finding:
    """The id rests on the place and not on the span or reason, so it outlives a better rule."""
    messages = conversation.messages
    message = messages[fault.message]
    return Finding(
        id=short_hash(conversation.id, rule, fault.message, ordinal, message.text, *map(call_text, message.calls)),
        conversation=conversation.id,
        rule=rule,
        kind=fault.kind,
        severity=severity if fault.certain else "warning",
        message=fault.message,
        span=fault.span,
        quote=_quote(fault, message),
        reason=fault.reason,
        evidence=fault.evidence,
        tool=fault.tool,
        source=conversation.source,
        exhibits=tuple(_exhibit(index, messages[index], fault.tool) for index in fault.evidence),
        diff=fault.diff,
    )


def call_text(call: Call) -> str:
    return f"{call.name}({call.arguments})"


def _quote(fault: Fault, message: Message) -> str:
    if fault.quote is not None:
        return fault.quote
    if fault.span is not None:
        return message.text[slice(*fault.span)]
    return _exhibit(fault.message, message, fault.tool).text


def _exhibit(index: int, message: Message, tool: str | None) -> Exhibit:
    calls = [call for call in message.calls if call.name == tool] or message.calls
    if calls:
        return Exhibit(index, "call", one_line(", ".join(map(call_text, calls))))
    return Exhibit(index, "result" if message.role == "tool" else message.role, one_line(message.text))
