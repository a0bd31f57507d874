"""A conversation as a reader sees it: the recording, or its beginning with a run's answer."""

from dataclasses import dataclass

import msgspec

from replay.checking.evidence import call_text
from replay.conversation import Conversation, Message
from replay.engine.attempt import Attempt
from replay.escapes import unescape_letters
from replay.findings import Finding
from replay.store import Store
from replay.store.conversations import load_conversation
from replay.store.findings import findings_of
from replay.store.labels import Label, Place, labels_at, miss_id


@dataclass(frozen=True)
class Case:
    place: Place
    conversation: Conversation
    findings: list[Finding]
    labels: dict[str, Label]  # by finding id
    unchecked: str | None  # why the rules could not judge it
    attempt: Attempt | None = None  # for the answer of a run

    def standing(self) -> list[Finding]:
        """Its findings, less the false alarms."""
        dismissed = {label.finding for label in self.labels.values() if label.verdict == "false-alarm"}
        return [finding for finding in self.findings if finding.id not in dismissed]

    def misses(self) -> list[Label]:
        """The faults that a person marked and no rule has found."""
        messages = self.conversation.messages
        raised = {finding.id for finding in self.findings}
        return [
            label
            for label in self.labels.values()
            if label.missed and label.verdict == "confirmed" and label.finding not in raised
            if label.message < len(messages)
            if not self.place.run or label.finding == miss_id(label.rule, label.message, messages[label.message])
        ]

    def turn_at(self, message: int) -> int | None:
        """The number of the recorded turn that holds this message, or else of the next or the last."""
        if self.place.run:
            return self.place.turn
        turns = self.conversation.turns()
        return next((turn for turn in turns if message < turn.end), turns[-1]).number if turns else None


def recorded_case(store: Store, key: str) -> Case:
    conversation = load_conversation(store, key)
    (unchecked,) = store.db.execute("SELECT unchecked FROM conversations WHERE key = ?", [key]).fetchone()
    return Case(Place(key), conversation, findings_of(store, key), labels_at(store, Place(key)), unchecked)


def readable(text: str, *, indent: bool = False) -> str:
    """A result or a call's arguments with letters for escapes, and JSON laid out where `indent`."""
    if indent and text.lstrip()[:1] in ("{", "["):
        try:
            text = msgspec.json.format(text, indent=2)
        except (ValueError, RecursionError):
            return text
    return unescape_letters(text)


def message_text(message: Message) -> str:
    return "\n".join(filter(None, [message.text, *map(call_text, message.calls)]))


def finding_text(place: Place, finding: Finding) -> str:
    """For pasting into a ticket."""
    where = f"{place.conversation}{f' in run {place.run}' if place.run else ''}, message {finding.message}"
    lines = [
        f"{finding.severity}[{finding.rule}] {finding.reason}",
        f"{where}, finding {finding.id}",
        f"> {finding.quote}",
        *(f"{exhibit.message} {exhibit.label}: {exhibit.text}" for exhibit in finding.exhibits),
    ]
    return "\n".join(lines)
