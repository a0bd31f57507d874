"""The response cache in the store."""

import msgspec

from replay.engine.candidate import Reply, Request
from replay.store.conversations import is_stored
from replay.store.database import Store, now


class StoredReplies:
    """Each reply is committed as it arrives, so a killed process loses none. Requests are kept only as hashes."""

    def __init__(self, store: Store, *, of_stored: bool = True) -> None:
        """If requests are `of_stored` conversations, a reply that comes after its conversation's prune is dropped."""
        self._store, self._of_stored = store, of_stored

    @property
    def is_empty(self) -> bool:
        return self._store.db.conn.execute("SELECT 1 FROM replies LIMIT 1").fetchone() is None

    def get(self, key: str, request: Request) -> Reply | None:
        row = self._store.db.conn.execute("SELECT body FROM replies WHERE key = ?", [key]).fetchone()
        return None if row is None else msgspec.json.decode(row[0], type=Reply)

    def put(self, key: str, request: Request, reply: Reply) -> None:
        connection = self._store.db.conn
        # A commit without fsync outlives the process, and does not hold up the other requests.
        connection.execute("PRAGMA synchronous = NORMAL")
        with self._store.writing():
            owner = request.conversation
            is_ownerless = owner is not None and not is_stored(self._store, owner)
            if not (is_ownerless and self._of_stored):
                connection.execute(
                    "INSERT OR REPLACE INTO replies (key, conversation, created, body) VALUES (?, ?, ?, ?)",
                    [key, None if is_ownerless else owner, now(), msgspec.json.encode(reply).decode()],
                )
        connection.execute("PRAGMA synchronous = FULL")
