"""Hashes by which traces of one conversation find each other when they are not read together."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct

from replay.conversation import Message, short_hash
from replay.importers.traces.dialects import read_step
from replay.importers.traces.spans import Span
from replay.importers.traces.threads import atoms, is_reply
from replay.importers.values import MISSHAPEN


class Tie(Struct, frozen=True):
    own: str
    sought: str


def name_tie(conversation: str) -> Tie:
    name = _hash("named", conversation)
    return Tie(name, name)


def history_ties(spans: Iterable[Span]) -> list[Tie]:
    """The loose ends of spans that name no conversation: replies that none continues, and the reverse."""
    given: set[str] = set()
    continued: set[str] = set()
    for span in spans:
        with suppress(*MISSHAPEN):  # assembly reports it
            step = read_step(span)
            if step.outputs:
                given.update([step.response, _up_to_last_reply(step.inputs + step.outputs)])
            continued.add(step.previous_response or _up_to_last_reply(step.inputs))
    ends = [Tie(_hash("gives", end), _hash("continues", end)) for end in sorted(given - continued) if end]
    return ends + [Tie(_hash("continues", end), _hash("gives", end)) for end in sorted(continued - given) if end]


def _up_to_last_reply(messages: list[Message]) -> str:
    """Two users may say and hear the same, but their calls' ids differ."""
    history = [(atom, [call.id for call in message.calls]) for atom, message in atoms(messages)]
    while history and not is_reply(history[-1][0]):
        history.pop()
    return _hash("history", history) if history else ""


def _hash(kind: str, value: object) -> str:
    """Twice the usual length, since a store may hold millions."""
    return short_hash(kind, value) + short_hash(value, kind)
