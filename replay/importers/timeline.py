"""Messages with the time that orders them, for logs whose calls come from more than one place."""

from collections import deque
from collections.abc import Iterable

from msgspec import Struct

from replay.conversation import Call, Message, exchanges


class Entry(Struct):
    when: float
    message: Message


class Run(Struct):
    """A call that the main transcript lacks, such as a sub-agent's."""

    when: float
    call: Call
    result: Message | None


def runs_of(entries: list[Entry]) -> list[Run]:
    """What was done, without what was said: a sub-agent speaks to its parent, and not to the user."""
    messages = [entry.message for entry in entries]
    return [
        Run(entries[made.message].when, made.call, None if made.result is None else messages[made.result])
        for made in exchanges(messages)
    ]


def woven(entries: list[Entry], runs: Iterable[Run]) -> list[Message]:
    """Put each run before the first later message, though never between a call and its result."""
    waiting = deque(sorted(runs, key=lambda run: run.when))
    messages: list[Message] = []
    for entry in entries:
        while waiting and entry.message.role != "tool" and waiting[0].when < entry.when:
            messages += _as_messages(waiting.popleft())
        messages.append(entry.message)
    return messages + [message for run in waiting for message in _as_messages(run)]


def _as_messages(run: Run) -> list[Message]:
    asked = Message("assistant", calls=(run.call,), time=run.result.time if run.result else None)
    return [asked, run.result] if run.result else [asked]
