"""Keep up with a store that other processes write to, without losing one's place in its findings."""

from replay.store import Store
from replay.triage.query import Item
from replay.triage.worklist import More, Row, Worklist, group_of


def store_extent(store: Store) -> tuple[int | None, ...]:
    """It changes when conversations or findings come or go, and not with verdicts or runs."""
    tables = "conversations", "findings", "unreadable"
    parts = (f"(SELECT count(*) FROM {table}), (SELECT max(rowid) FROM {table})" for table in tables)
    return tuple(store.db.execute(f"SELECT {', '.join(parts)}").fetchone())


def same_row(worklist: Worklist, row: Row) -> Row | None:
    """What a row of an earlier list is in this one. A finding's group expands."""
    group = next((group for group in worklist.groups if group.values == group_of(row).values), None)
    if group is None or not isinstance(row, Item):
        return group
    position = 0
    while position < len(group.items) or worklist.sample(More(group)):
        item, position = group.items[position], position + 1
        if (item.place, item.finding.id) == (row.place, row.finding.id):
            worklist.expand(group)
            return item
    return None
