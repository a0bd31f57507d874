"""Delete conversations, and clear the file of what was deleted."""

from replay.errors import ReplayError
from replay.store import search
from replay.store.conversations import load_conversation
from replay.store.database import Store
from replay.store.runs import load_run, update_run

_READERS_WAIT_SECONDS = 3


def delete_conversation(store: Store, key: str) -> None:
    """With its findings, labels, cached replies and replayed turns. A run goes with its last turn."""
    execute = store.db.conn.execute
    with store.writing():
        conversation = load_conversation(store, key)
        (number,) = execute("SELECT number FROM conversations WHERE key = ?", [key]).fetchone()
        replayed = execute("SELECT run, count(*) FROM replayed_turns WHERE conversation = ? GROUP BY run", [key])
        for name, turns in replayed.fetchall():
            run = load_run(store, name)
            run.planned -= turns  # or the run would seem cut short
            update_run(store, run, [])
            others = "SELECT 1 FROM replayed_turns WHERE run = name AND conversation != ?"
            execute(f"DELETE FROM runs WHERE name = ? AND NOT EXISTS ({others})", [name, key])
        search.unindex(store, number, conversation)
        execute("DELETE FROM labels WHERE conversation = ?", [key])
        execute("DELETE FROM conversations WHERE key = ?", [key])


def compact(store: Store) -> None:
    """Deleted text lingers in unused prompts, the search index, free space and the write-ahead log."""
    execute = store.db.conn.execute
    execute("PRAGMA foreign_keys = OFF")  # which would scan the conversations once for each deleted text
    with store.writing():
        used = "SELECT prompt AS hash FROM conversations UNION SELECT tools FROM conversations"
        execute(f"DELETE FROM shared_texts WHERE hash NOT IN (SELECT hash FROM ({used}) WHERE hash IS NOT NULL)")
        execute("INSERT INTO search (search) VALUES ('optimize')")
    execute("PRAGMA foreign_keys = ON")
    execute("VACUUM")
    with store.waiting(_READERS_WAIT_SECONDS):  # writers wait behind it
        busy, *_ = execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        raise ReplayError(
            f"the records are deleted, but their text stays in {store.path} while another program is reading it;"
            " when that has finished, run `replay prune --compact`"
        )
