"""Save and load replays."""

import msgspec

from replay.engine.results import ReplayedTurn, Run
from replay.errors import UnknownNameError
from replay.store.database import Store, now


def start_run(store: Store, run: Run) -> None:
    """Takes the place of an earlier run of that name."""
    with store.writing():
        store.db.execute("DELETE FROM runs WHERE name = ?", [run.name])
        store.db.table("runs").insert({"name": run.name, "created": now(), "body": msgspec.json.encode(run).decode()})


def save_turn(store: Store, run: str, turn: ReplayedTurn) -> None:
    store.db.execute(
        "INSERT OR REPLACE INTO replayed_turns (run, conversation, turn, repeat, body) VALUES (?, ?, ?, ?, ?)",
        [run, turn.conversation, turn.turn, turn.repeat, msgspec.json.encode(turn).decode()],
    )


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
