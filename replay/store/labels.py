"""A person's verdicts on findings, and on faults that no rule found.

place = Place(key)                                  # the recording; or Place(key, run, turn, repeat)
save_labels(store, [label_finding(place, finding, "false-alarm", reason="it is a quotation")])
verdicts(store, run).get((place, finding.id))       # "confirmed", "false-alarm" or None
"""

from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec
from msgspec import Struct, field
from msgspec.structs import astuple, replace

from replay.checking.evidence import call_text
from replay.conversation import Message, short_hash
from replay.findings import Finding, Span
from replay.store.database import Store, now
from replay.text import one_line

Judgement = Literal["confirmed", "false-alarm"]

_AT_PLACE = "conversation = ? AND run = ? AND turn = ? AND repeat = ?"


class Place(Struct, frozen=True):
    """A recording, or one answer of a run."""

    conversation: str  # its key in the store
    run: str = ""
    turn: int = 0
    repeat: int = 0


class Label(Struct, frozen=True):
    place: Place
    finding: str  # the id of the finding that it is on, or else an id of its own
    rule: str
    message: int
    verdict: Judgement | None  # None: only a note
    reason: str = ""
    note: str = ""
    missed: bool = False  # there was no finding when it was given
    span: Span | None = None
    tool: str | None = None
    quote: str = ""
    time: str = field(default_factory=now)


def label_finding(
    place: Place, finding: Finding, verdict: Judgement | None, *, reason: str = "", note: str = ""
) -> Label:
    where = finding.span, finding.tool, finding.quote
    return Label(place, finding.id, finding.rule, finding.message, verdict, reason, note, False, *where)


def label_miss(
    place: Place, index: int, message: Message, rule: str, *, at_fault: bool = True, reason: str = "", note: str = ""
) -> Label:
    """Nothing was found in the message at `index`: it has a fault of this rule, or else was rightly passed."""
    verdict: Judgement = "confirmed" if at_fault else "false-alarm"
    quote = one_line(" ".join([message.text, *map(call_text, message.calls)]))
    return Label(place, miss_id(rule, index, message), rule, index, verdict, reason, note, True, quote=quote)


def miss_id(rule: str, index: int, message: Message) -> str:
    """It rests on the message's content, so a miss does not pass to another answer when a run is made again."""
    return short_hash("miss", rule, index, message.text, *map(call_text, message.calls))


def save_labels(store: Store, labels: Iterable[Label]) -> None:
    """Each takes the place of an earlier label on its finding."""
    rows = [(*astuple(x.place), x.finding, x.verdict, msgspec.json.encode(x).decode()) for x in labels]
    with store.writing():
        store.db.conn.executemany(
            "INSERT OR REPLACE INTO labels (conversation, run, turn, repeat, finding, verdict, body)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            rows,
        )


def delete_labels(store: Store, labels: Iterable[Label]) -> None:
    rows = [(*astuple(label.place), label.finding) for label in labels]
    with store.writing():
        store.db.conn.executemany(f"DELETE FROM labels WHERE {_AT_PLACE} AND finding = ?", rows)


def labels_at(store: Store, place: Place) -> dict[str, Label]:
    """By finding id."""
    return {label.finding: label for label in _select(store, _AT_PLACE, astuple(place))}


def load_labels(store: Store, run: str = "") -> list[Label]:
    """Those on a run, or on the recordings; also the misses, and those whose finding is no longer raised."""
    return _select(store, "run = ?", [run])


def verdicts(store: Store, run: str = "") -> dict[tuple[Place, str], Judgement]:
    """By place and finding id."""
    return {(label.place, label.finding): label.verdict for label in load_labels(store, run) if label.verdict}


def reattach_labels(store: Store, place: Place, findings: Sequence[Finding]) -> None:
    """After a new check, move each label to the finding about the same words or call.

    A finding's id counts the faults in its message, so it passes to a neighbour when a better rule drops one.
    """
    labels = list(labels_at(store, place).values())
    if not labels:
        return
    taken = {finding.id for finding in findings}
    fits = [(_fit(label, finding), label, finding) for label in labels for finding in findings]
    moved: dict[Label, str] = {}
    for fit, label, finding in sorted(fits, key=lambda pair: -pair[0]):
        if fit and label not in moved and finding.id not in moved.values():
            moved[label] = finding.id
    for label in labels:
        moved.setdefault(label, short_hash(label.finding, label.time) if label.finding in taken else label.finding)
    with store.writing():
        delete_labels(store, labels)
        save_labels(store, [replace(label, finding=finding) for label, finding in moved.items()])


def _fit(label: Label, finding: Finding) -> int:
    """0 where they are about different things; higher is closer."""
    if (label.rule, label.message) != (finding.rule, finding.message):
        return 0
    if label.missed:
        return 1
    if label.span and finding.span:
        alike = label.span[0] < finding.span[1] and finding.span[0] < label.span[1]
    else:
        alike = label.tool == finding.tool
    return 2 + 2 * (label.quote == finding.quote) + (label.finding == finding.id) if alike else 0


def _select(store: Store, condition: str, values: Sequence[object]) -> list[Label]:
    rows = store.db.execute(f"SELECT body FROM labels WHERE {condition} ORDER BY rowid", list(values))
    return [msgspec.json.decode(body, type=Label) for (body,) in rows]
