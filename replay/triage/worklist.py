"""The findings of a query as rows: a row for each group, and pages of findings under the expanded ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from replay.store import Store
from replay.triage.query import Group, Item, Query, load_items

PAGE = 100


@dataclass(eq=False)
class More:
    """Stands for the findings of a group that are not loaded yet."""

    group: Group


Row = Group | Item | More


class Worklist:
    """A judged finding keeps its row until the query is made again, so that nothing moves under the cursor."""

    def __init__(self, store: Store, query: Query, groups: list[Group]) -> None:
        self._store = store
        self.query = query
        self.groups = groups
        self.rows: Sequence[Row] = groups

    @property
    def size(self) -> int:
        return sum(group.size for group in self.groups)

    @property
    def open(self) -> int:
        return sum(group.open for group in self.groups)

    def first(self) -> Item | None:
        """The worst finding."""
        return self.step(self.groups[0], 1) if self.groups else None

    def expand(self, group: Group, expanded: bool = True) -> None:
        self.sample(group)
        group.expanded = expanded
        self._arrange()

    def sample(self, row: Row) -> Item | None:
        """The finding that a row stands for. For `More` it is the first of the next page."""
        if isinstance(row, Item):
            return row
        group = group_of(row)
        position = len(group.items) if isinstance(row, More) else 0
        while position >= len(group.items) and group.loaded < group.size:
            self._load_page(group)
        return group.items[position] if position < len(group.items) else None

    def step(self, row: Row, direction: int) -> Item | None:
        """The next (1) or the previous (-1) finding that is still to be seen, round the end; its group expands."""
        here = group_of(row)
        at = self.groups.index(here)
        after = here.items.index(row) if isinstance(row, Item) else len(here.items) - 1 if isinstance(row, More) else -1
        if (found := self._wanted(here, after, direction)) is None:
            around = [*self.groups[at + 1 :], *self.groups[:at]][::direction]
            found = next(filter(None, (self._wanted(group, None, direction) for group in [*around, here])), None)
        if found:
            here.expanded = here.expanded and here.open > 0
            self.expand(found.group)
        return found

    def members(self, group: Group) -> list[Item]:
        """Loaded or not."""
        return load_items(self._store, self.query, group, 0, group.size)

    def _wanted(self, group: Group, after: int | None, direction: int) -> Item | None:
        only_open = self.query.status == "open"
        if only_open and not group.open:
            return None
        self.sample(group)
        position = after if after is not None else -1 if direction > 0 else len(group.items)
        while (position := position + direction) >= 0:
            if position >= len(group.items) and not self.sample(More(group)):
                break
            label = group.items[position].label
            if not (only_open and label and label.verdict):
                return group.items[position]
        return None

    def _load_page(self, group: Group) -> None:
        group.items += load_items(self._store, self.query, group, group.loaded, group.loaded + PAGE)
        group.loaded = min(group.loaded + PAGE, group.size)
        if group.expanded:
            self._arrange()

    def _arrange(self) -> None:
        rows: list[Row] = []
        for group in self.groups:
            rows.append(group)
            if group.expanded:
                rows += [*group.items, More(group)] if group.loaded < group.size else group.items
        self.rows = rows


def group_of(row: Row) -> Group:
    return row if isinstance(row, Group) else row.group
