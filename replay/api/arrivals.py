"""Keep up with a store that other processes write to, without losing one's place in its findings."""

from typing import Literal

from replay.store import Store
from replay.triage.query import Item
from replay.triage.worklist import More, Row, Worklist, group_of

Topic = Literal["logs", "runs", "verdicts"]

_TABLES: dict[Topic, tuple[str, ...]] = {
    "logs": ("conversations", "findings", "unreadable"),
    "runs": ("runs", "replayed_turns", "judgements"),
    "verdicts": ("labels",),
}
# A row that takes another's place may get its number too.
_LAST_ROW = {"conversations": "fingerprint", "runs": "created", "judgements": "ticket", "labels": "body"}


class Lookout:
    """Tells what other connections have changed since it last looked."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._version = self._data_version()
        self._extents = {topic: self._extent(topic) for topic in _TABLES}

    def changes(self) -> set[Topic]:
        """With no write by another, it reads no table."""
        before, self._version = self._version, self._data_version()
        if before == self._version:
            return set()
        old, self._extents = self._extents, {topic: self._extent(topic) for topic in _TABLES}
        return {topic for topic in _TABLES if old[topic] != self._extents[topic]}

    def _data_version(self) -> int:
        return int(self._store.db.execute("PRAGMA data_version").fetchone()[0])

    def _extent(self, topic: Topic) -> list[object]:
        last = "SELECT (SELECT count(*) FROM {0}), rowid, {1} FROM {0} ORDER BY rowid DESC LIMIT 1"
        return [self._store.db.execute(last.format(name, _LAST_ROW.get(name, 0))).fetchone() for name in _TABLES[topic]]


def same_row(worklist: Worklist, row: Row) -> Row | None:
    """What a row of an earlier list is in this one. A finding's group expands."""
    group = next((group for group in worklist.groups if group.values == group_of(row).values), None)
    if group is None or not isinstance(row, Item):
        return group
    position = 0
    while position < len(group.items) or worklist.sample(More(group)):
        item, position = group.items[position], position + 1
        if item.is_same(row):
            worklist.expand(group)
            return item
    return None
