"""Save and load replays."""

from collections.abc import Iterable

import msgspec

from replay.compare.marks import Marks
from replay.engine.results import ReplayedTurn, Run
from replay.errors import UnknownNameError
from replay.store.database import Store, now


def start_run(store: Store, run: Run) -> None:
    """Takes the place of an earlier run of that name."""
    with store.writing():
        store.db.execute("DELETE FROM runs WHERE name = ?", [run.name])
        store.db.execute("INSERT INTO runs (name, created, body) VALUES (?, ?, ?)", [run.name, now(), _json(run)])


def update_run(store: Store, run: Run, turns: Iterable[ReplayedTurn]) -> None:
    with store.writing():
        store.db.execute("UPDATE runs SET body = ? WHERE name = ?", [_json(run), run.name])
        save_turns(store, run.name, turns)


def save_turns(store: Store, run: str, turns: Iterable[ReplayedTurn]) -> None:
    def row(turn: ReplayedTurn) -> tuple[object, ...]:
        marks = Marks.of(turn.candidate)
        status = marks.against(Marks.of(turn.recorded))
        return run, turn.conversation, turn.turn, turn.repeat, status, *marks, _json(turn)

    with store.writing():
        store.db.conn.executemany(
            "INSERT OR REPLACE INTO replayed_turns (run, conversation, turn, repeat, status,"
            f" {', '.join(Marks._fields)}, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            map(row, turns),
        )


def count_turns(store: Store, run: str) -> int:
    return int(store.db.execute("SELECT count(*) FROM replayed_turns WHERE run = ?", [run]).fetchone()[0])


def run_names(store: Store) -> list[str]:
    """The oldest first."""
    return [name for (name,) in store.db.execute("SELECT name FROM runs ORDER BY created")]


def load_run(store: Store, name: str) -> Run:
    row = store.db.execute("SELECT body FROM runs WHERE name = ?", [name]).fetchone()
    if row is None:
        raise UnknownNameError("run", name, run_names(store))
    return msgspec.json.decode(row[0], type=Run)


def load_turns(store: Store, name: str) -> list[ReplayedTurn]:
    rows = store.db.execute("SELECT body FROM replayed_turns WHERE run = ? ORDER BY conversation, turn, repeat", [name])
    return [msgspec.json.decode(body, type=ReplayedTurn) for (body,) in rows]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
