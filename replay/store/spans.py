"""Save and load received spans, in bundles of the traces that belong together."""

import zlib
from collections.abc import Iterable
from hashlib import sha256

import msgspec
from msgspec import Struct

from replay.importers.traces.spans import Span
from replay.store.database import Store
from replay.store.revisions import Revision

PackedSpan = tuple[str, bytes]  # its id in the trace, and its body

_WATCHED = "watched"  # the tie that the bundles of a watch have in common
_IS_WATCHED = f"EXISTS (SELECT 1 FROM bundle_ties WHERE tie = '{_WATCHED}' AND bundle = number)"


class Bundle(Struct):
    number: int
    bodies: list[bytes]
    digest: bytes  # of the bodies
    received: dict[str, float]  # by trace: when its last new span came
    raised: dict[str, float]
    stored: list[Revision]

    def spans(self) -> list[Span]:
        return [msgspec.json.decode(zlib.decompress(body), type=Span) for body in self.bodies]


def pack(span: Span) -> PackedSpan:
    return _id(span), zlib.compress(msgspec.json.encode(span), 1)


def digest_of(bodies: Iterable[bytes]) -> bytes:
    return sha256(b"".join(bodies)).digest()


def bundle_of(store: Store, trace: str) -> int | None:
    return _number(store, "SELECT bundle FROM spans WHERE trace = ?", trace)


def tied_bundle(store: Store, tie: str, other_than: int = 0) -> int | None:
    return _number(store, "SELECT bundle FROM bundle_ties WHERE tie = ? AND bundle != ?", tie, other_than)


def due_bundle(store: Store, now: float, *, watched: bool) -> int | None:
    return _number(store, f"SELECT number FROM bundles WHERE due <= ? AND {_IS_WATCHED} = ? ORDER BY due", now, watched)


def hand_to(store: Store, bundle: int, *, watched: bool) -> None:
    """A watch and the service may share a store and differ in their options, so each judges what it last received."""
    if watched:
        add_ties(store, bundle, [_WATCHED])
    else:
        store.db.conn.execute("DELETE FROM bundle_ties WHERE tie = ? AND bundle = ?", [_WATCHED, bundle])


def waiting_bundle_of(store: Store, key: str) -> int | None:
    query = "SELECT number FROM bundle_conversations JOIN bundles ON bundle = number WHERE key = ? AND due IS NOT NULL"
    return _number(store, query, key)


def is_due(store: Store, bundle: int) -> bool:
    """At any time. One that has been merged or pruned is not."""
    return _number(store, "SELECT number FROM bundles WHERE number = ? AND due IS NOT NULL", bundle) is not None


def new_bundle(store: Store) -> int:
    return int(store.db.conn.execute("INSERT INTO bundles (raised) VALUES ('{}')").lastrowid or 0)


def save_spans(store: Store, bundle: int, trace: str, spans: Iterable[PackedSpan], now: float) -> bool:
    """Whether any of them is new."""
    rows = [(trace, span, bundle, now, body) for span, body in spans]
    cursor = store.db.conn.executemany(
        "INSERT INTO spans (trace, id, bundle, received, body) VALUES (?, ?, ?, ?, ?) ON CONFLICT (trace, id)"
        " DO UPDATE SET received = excluded.received, body = excluded.body WHERE body != excluded.body",
        rows,
    )
    return bool(cursor.rowcount)


def count_spans(store: Store, bundle: int) -> int:
    return _number(store, "SELECT count(*) FROM spans WHERE bundle = ?", bundle) or 0


def delete_spans(store: Store, spans: Iterable[Span]) -> None:
    store.db.conn.executemany("DELETE FROM spans WHERE trace = ? AND id = ?", [(s.trace, _id(s)) for s in spans])


def assemble_by(store: Store, bundle: int, due: float) -> None:
    store.db.conn.execute("UPDATE bundles SET due = min(coalesce(due, ?), ?) WHERE number = ?", [due, due, bundle])


def put_off_all(store: Store, due: float, *, watched: bool) -> None:
    with store.writing():
        store.db.conn.execute(f"UPDATE bundles SET due = ? WHERE due IS NOT NULL AND {_IS_WATCHED} = ?", [due, watched])


def add_ties(store: Store, bundle: int, ties: Iterable[str]) -> None:
    rows = [(tie, bundle) for tie in ties]
    store.db.conn.executemany("INSERT OR IGNORE INTO bundle_ties (tie, bundle) VALUES (?, ?)", rows)


def merge_bundles(store: Store, kept: int, other: int) -> None:
    execute = store.db.conn.execute
    for table in ("spans", "bundle_conversations"):
        execute(f"UPDATE OR REPLACE {table} SET bundle = ? WHERE bundle = ?", [kept, other])
    theirs = "SELECT raised FROM bundles WHERE number = ?"
    execute(f"UPDATE bundles SET raised = json_patch(raised, ({theirs})) WHERE number = ?", [other, kept])
    execute("DELETE FROM bundles WHERE number = ?", [other])


def load_bundle(store: Store, number: int) -> Bundle:
    execute = store.db.conn.execute
    (raised,) = execute("SELECT raised FROM bundles WHERE number = ?", [number]).fetchone()
    stored = execute("SELECT id, key, digest FROM bundle_conversations WHERE bundle = ?", [number])
    revisions = [Revision(*row) for row in stored]
    rows = execute("SELECT trace, received, body FROM spans WHERE bundle = ? ORDER BY received", [number]).fetchall()
    bodies = [body for *_, body in rows]
    received = {trace: when for trace, when, _ in rows}
    return Bundle(number, bodies, digest_of(bodies), received, msgspec.json.decode(raised), revisions)


def save_bundle(store: Store, bundle: Bundle, ties: Iterable[str], due: float | None) -> None:
    """The outcome of an assembly."""
    connection, number = store.db.conn, bundle.number
    raised = msgspec.json.encode(bundle.raised).decode()
    connection.execute("UPDATE bundles SET due = ?, raised = ? WHERE number = ?", [due, raised, number])
    connection.execute("DELETE FROM bundle_ties WHERE bundle = ? AND tie != ?", [number, _WATCHED])
    connection.execute("DELETE FROM bundle_conversations WHERE bundle = ?", [number])
    add_ties(store, number, ties)
    connection.executemany(
        "INSERT OR REPLACE INTO bundle_conversations (bundle, id, key, digest) VALUES (?, ?, ?, ?)",
        [(number, *revision) for revision in bundle.stored],
    )


def _id(span: Span) -> str:
    return f"{span.id}@{span.start!r}" if span.is_log else span.id


def _number(store: Store, query: str, *values: object) -> int | None:
    row = store.db.conn.execute(f"{query} LIMIT 1", values).fetchone()
    return None if row is None else int(row[0])
