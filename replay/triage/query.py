"""Which findings to list, and the SQL that groups them."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from replay.findings import Finding
from replay.store import Store
from replay.store.labels import Label, Place
from replay.store.search import match_query, search_words

Grouping = Literal["cause", "rule", "tool", "model", "prompt version"]
Status = Literal["open", "confirmed", "false-alarm", "all"]

RUN_FINDINGS = "temp.run_findings"  # the shape of `findings`, with `turn` and `repeat`

_COLUMNS: dict[Grouping, tuple[str, ...]] = {
    "cause": ("rule", "tool", "cause"),
    "rule": ("rule",),
    "tool": ("tool",),
    "model": ("model",),
    "prompt version": ("prompt_version",),
}
_STEPS_BETWEEN_CHECKS = 20_000


@dataclass(frozen=True)
class Query:
    run: str = ""  # empty: the recordings
    words: str = ""
    by: Grouping = "cause"
    status: Status = "open"
    keys: Sequence[str] | None = None  # only these conversations


@dataclass(eq=False)
class Group:
    values: dict[str, str | None]  # what its findings share
    size: int
    errors: int
    open: int  # without a verdict
    members: str  # the findings' row numbers, as JSON: errors, then warnings. Parsed only for a group that is opened
    items: list["Item"] = field(default_factory=list)  # those loaded so far
    loaded: int = 0
    expanded: bool = False


@dataclass(eq=False)
class Item:
    group: Group
    place: Place
    finding: Finding
    label: Label | None

    def is_same(self, other: "Item") -> bool:
        """Each list has its own items."""
        return self.finding.id == other.finding.id and self.place == other.place


def find_groups(store: Store, query: Query, unwanted: Callable[[], bool] = lambda: False) -> list[Group]:
    """Groups with errors first, then the largest. The search stops, with no groups, once it is `unwanted`."""
    table, _, on_label = _source(query)
    columns = ", ".join(_COLUMNS[query.by])
    judged = f"SELECT f.number FROM labels CROSS JOIN {table} AS f ON {on_label} WHERE verdict"
    conditions, values = _conditions(query, judged)
    still_open = {"open": "count(*)", "all": f"sum(number NOT IN ({judged} IS NOT NULL))"}.get(query.status, "0")
    sql = f"""
        SELECT {columns}, count(*) AS size, sum(severity = 'error') AS errors, {still_open},
            json_array(
                json_group_array(number) FILTER (WHERE severity = 'error'),
                json_group_array(number) FILTER (WHERE severity != 'error')
            )
        FROM {table} WHERE {" AND ".join(conditions) or 1}
        GROUP BY {columns} ORDER BY errors DESC, size DESC, {columns}
    """
    store.db.conn.set_progress_handler(unwanted, _STEPS_BETWEEN_CHECKS)
    try:
        rows = store.db.execute(sql, values).fetchall()
    except sqlite3.OperationalError:
        if not unwanted():
            raise
        rows = []
    finally:
        store.db.conn.set_progress_handler(None, 0)
    return [Group(dict(zip(_COLUMNS[query.by], row, strict=False)), *row[-4:]) for row in rows]


def load_items(store: Store, query: Query, group: Group, start: int, stop: int) -> list[Item]:
    """Errors first, and the last stored first."""
    table, turn_and_repeat, on_label = _source(query)
    parts = msgspec.json.decode(group.members)
    numbers = [number for part in parts for number in sorted(part, reverse=True)][start:stop]
    # An ingest since the grouping may have given a row's number to another finding.
    still_alike = " AND ".join(f"f.{column} IS :{column}" for column in group.values)
    rows = store.db.execute(
        f"SELECT f.body, labels.body, {turn_and_repeat} FROM json_each(:numbers) AS wanted"
        f" CROSS JOIN {table} AS f ON f.number = wanted.value LEFT JOIN labels ON {on_label}"
        f" WHERE {still_alike} ORDER BY wanted.key",
        {"numbers": json.dumps(numbers), "run": query.run, **group.values},
    )
    items = []
    for body, labelled, turn, repeat in rows:
        finding = msgspec.json.decode(body, type=Finding)
        label = msgspec.json.decode(labelled, type=Label) if labelled else None
        items.append(Item(group, Place(finding.conversation, query.run, turn, repeat), finding, label))
    return items


def _source(query: Query) -> tuple[str, str, str]:
    """The table, its turn and repeat, and how its row `f` meets its label."""
    table, place = (RUN_FINDINGS, "f.turn, f.repeat") if query.run else ("findings", "0, 0")
    label = "labels.conversation, labels.run, labels.turn, labels.repeat, labels.finding"
    return table, place, f"({label}) = (f.conversation, :run, {place}, f.id)"


def _conditions(query: Query, judged: str) -> tuple[list[str], dict[str, str]]:
    conditions = []
    values = {"run": query.run, "status": query.status, "keys": json.dumps(query.keys)}
    if query.status == "open":
        conditions.append(f"number NOT IN ({judged} IS NOT NULL)")
    elif query.status != "all":
        conditions.append(f"number IN ({judged} = :status)")
    if query.keys is not None:
        conditions.append("conversation IN (SELECT value FROM json_each(:keys))")
    for n, word in enumerate(search_words(query.words)):
        values |= {f"word{n}": word, f"match{n}": match_query(word)}
        conditions.append(f"(instr(words, :word{n}) OR owner IN (SELECT rowid FROM search(:match{n})))")
    return conditions, values
