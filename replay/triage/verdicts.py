"""Give verdicts and notes, each stored at once and each undoable."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from replay.errors import ReplayError
from replay.store import Store
from replay.store.labels import Judgement, Label, delete_labels, label_finding, label_miss, labels_at, save_labels
from replay.text import count
from replay.triage.cases import Case
from replay.triage.query import Group, Item
from replay.triage.worklist import Worklist

_USUAL_REASONS = ("the log supports it", "the wording was misread", "the user allowed it", "the log is incomplete")
_REASONS_OFFERED = 6
_DEEDS = {"confirmed": "Confirmed {}", "false-alarm": "False alarm: {}", None: "Reopened {}"}


@dataclass(frozen=True)
class Change:
    description: str
    before: list[Label]
    after: list[Label]
    items: list[Item] = field(default_factory=list)  # all of one group
    verdict: Judgement | None = None  # the one that it gave

    def inverse(self) -> "Change":
        return Change(f"Undone: {self.description}", self.after, self.before, self.items)


class Verdicts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._history: list[Change] = []

    def judge(self, item: Item, verdict: Judgement | None, reason: str = "") -> Change:
        """`None` reopens it. A confirmation's reason is the finding's own, unless another is given."""
        return self._judge([item], verdict, reason)

    def judge_group(self, worklist: Worklist, group: Group, verdict: Judgement | None, reason: str = "") -> Change:
        """A verdict goes to the group's open findings, and so overrules none; `None` reopens the others."""
        items = [item for item in worklist.members(group) if _has_verdict(item.label) == (verdict is None)]
        if not items:
            raise ReplayError(f"no finding of this group {'is open' if verdict else 'has a verdict'}")
        return self._judge(items, verdict, reason)

    def to_explain(self, item: Item | None) -> list[Item]:
        """The findings of the last verdict, or else `item` where it has a verdict of its own."""
        last = next((change.items for change in reversed(self._history) if change.verdict), [])
        if item and _has_verdict(item.label) and not any(map(item.is_same, last)):
            return [item]
        if not last:
            raise ReplayError("there is no verdict to give a reason for")
        return last

    def explain(self, items: list[Item], reason: str) -> Change:
        """Give the reason for verdicts that stand."""
        for item in items:
            item.label = labels_at(self._store, item.place).get(item.finding.id)
        judged = [item for item in items if _has_verdict(item.label)]
        if not judged:
            raise ReplayError("that verdict was taken back")
        labels = [replace(item.label, reason=reason) for item in judged if item.label]
        return self._change(f"Gave the reason for {count(len(judged), 'verdict')}", judged, labels)

    def note(self, item: Item, text: str) -> Change:
        label = replace(item.label or label_finding(item.place, item.finding, None), note=text)
        return self._change("Noted" if text else "Removed the note", [item], [label])

    def toggle_miss(self, case: Case, index: int, rule: str) -> Change:
        """Say that a message has a fault which was not found, or take that back."""
        if any((finding.message, finding.rule) == (index, rule) for finding in case.findings):
            raise ReplayError(f"{rule} already has a finding in message {index}")
        miss = label_miss(case.place, index, case.conversation.messages[index], rule)
        if earlier := case.labels.get(miss.finding):
            return self._record(Change(f"Removed the missed {rule}", [earlier], []))
        return self._record(Change(f"Marked a missed {rule} in message {index}", [], [miss]))

    def undo(self) -> Change:
        if not self._history:
            raise ReplayError("nothing to undo")
        change = self._history[-1].inverse()
        self._apply(change)
        self._history.pop()
        return change

    def usual_reasons(self, item: Item) -> list[str]:
        """For its verdict. Those for a false alarm have the last used first."""
        if item.label and item.label.verdict == "confirmed":
            return [item.finding.reason]
        rows = self._store.db.execute(
            "SELECT json_extract(body, '$.reason') FROM labels"
            " WHERE verdict = 'false-alarm' AND json_extract(body, '$.reason') != '' ORDER BY rowid DESC LIMIT 500"
        )
        return list(dict.fromkeys([*(reason for (reason,) in rows), *_USUAL_REASONS]))[:_REASONS_OFFERED]

    def _judge(self, items: list[Item], verdict: Judgement | None, reason: str) -> Change:
        labels = [
            label_finding(
                item.place,
                item.finding,
                verdict,
                reason=reason or (item.finding.reason if verdict == "confirmed" else ""),
                note=item.label.note if item.label else "",
            )
            for item in items
        ]
        return self._change(_DEEDS[verdict].format(count(len(items), "finding")), items, labels, verdict)

    def _change(
        self, description: str, items: list[Item], labels: list[Label], verdict: Judgement | None = None
    ) -> Change:
        before = [item.label for item in items if item.label]
        return self._record(Change(description, before, [x for x in labels if x.verdict or x.note], items, verdict))

    def _record(self, change: Change) -> Change:
        self._apply(change)
        self._history.append(change)
        return change

    def _apply(self, change: Change) -> None:
        with self._store.writing():
            delete_labels(self._store, change.before)
            save_labels(self._store, change.after)
        if change.items:
            group = change.items[0].group
            group.open += sum(map(_has_verdict, change.before)) - sum(map(_has_verdict, change.after))
            labels: dict[object, Label | None] = {(label.place, label.finding): None for label in change.before}
            labels |= {(label.place, label.finding): label for label in change.after}
            for item in (*group.items, *change.items):
                item.label = labels.get((item.place, item.finding.id), item.label)


def _has_verdict(label: Label | None) -> bool:
    return label is not None and label.verdict is not None
