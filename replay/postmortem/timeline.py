"""What the user was told against what happened, with the message or journal entry behind each line."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from replay.checking.evidence import call_text
from replay.conversation import Message
from replay.escapes import unescape_letters
from replay.findings import Finding, Span
from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.ledger.journal import Ran
from replay.postmortem.calls import Traced, cite_entry
from replay.postmortem.shrinking import essential
from replay.postmortem.survey import moment
from replay.text import one_line

_NEARBY = 6  # messages on each side of the fault
_LONGEST = 600  # characters of one event

Weight = Literal["fault", "evidence", ""]
Marked = tuple[str, str, str]  # the text before, in and after the words at fault


class Event(Struct, frozen=True):
    side: Literal["said", "done"]
    cite: str
    time: str  # of day, in UTC; empty where the log has none
    actor: str
    text: Marked
    outcome: str = ""
    weight: Weight = ""


def timeline(ledger: Ledger, finding: Finding, traced: list[Traced]) -> list[Event]:
    """The fault's turn, the reply that led to it, and the evidence."""
    shown = _shown(ledger.messages, finding) | essential(ledger.conversation, finding)
    shown |= {index for call in traced if shown.intersection(call.deed.places) for index in call.deed.places}
    return events(ledger, finding, traced, sorted(shown))


def events(ledger: Ledger, finding: Finding, traced: list[Traced], indexes: list[int]) -> list[Event]:
    return [event for index in indexes for event in _events(index, ledger.messages[index], finding, traced)]


def _shown(messages: list[Message], finding: Finding) -> set[int]:
    asked = [index for index, message in enumerate(messages) if message.role == "user"]
    start = max((index for index in asked if index <= finding.message), default=0)
    end = min((index for index in asked if index > finding.message), default=len(messages))
    start -= start > 0 and messages[start - 1].role == "assistant"
    return set(range(max(start, finding.message - _NEARBY), min(end, finding.message + _NEARBY)))


def _events(index: int, message: Message, finding: Finding, traced: list[Traced]) -> Iterator[Event]:
    cite, time, at_fault = f"message {index}", _clock(message.time), index == finding.message
    usual: Weight = "evidence" if index in finding.evidence else ""
    if message.role != "tool" and message.text:
        in_words = at_fault and (finding.span is not None or finding.tool is None)
        text = _marked(message.text, finding.span if at_fault else None)
        yield Event("said", cite, time, message.role, text, weight="fault" if in_words else usual)
    for call in traced:
        written = call.pairing.shown
        if call.deed.message == index:
            in_call = at_fault and finding.span is None and finding.tool in (None, call.name)
            if written:
                yield Event(
                    "done", cite, time, "call", _data(call_text(written.call)), "", "fault" if in_call else usual
                )
            yield from (
                _journalled(run, written, "fault" if in_call and not written else "") for run in call.pairing.runs
            )
        elif written and written.result == index:
            yield Event(
                "done", cite, time, "result", _data(message.text), written.outcome, "fault" if at_fault else usual
            )


def _journalled(run: Ran, written: Deed | None, weight: Weight) -> Event:
    """Its arguments are shown where the transcript does not have the same."""
    call, result = run.execution.call, run.execution.result
    is_known = written and written.call.signature() == call.signature()
    text = " → ".join(filter(None, (call.name if is_known else call_text(call), result.text)))
    return Event("done", cite_entry(run), _clock(result.time), "journal", _data(text), run.deed.outcome, weight)


def _data(text: str) -> Marked:
    return _marked(unescape_letters(text))


def _marked(text: str, span: Span | None = None) -> Marked:
    if span is None:
        return one_line(text, _LONGEST), "", ""
    before, inside, after = text[: span[0]], text[slice(*span)], text[span[1] :]
    return (
        before if len(before) <= _LONGEST else "…" + before[-_LONGEST:],
        one_line(inside, _LONGEST),
        after if len(after) <= _LONGEST else after[:_LONGEST] + "…",
    )


def _clock(time: str | None) -> str:
    return parsed.strftime("%H:%M:%S") if (parsed := moment(time)) else ""
