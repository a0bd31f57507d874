"""Save and load the findings of ingested conversations. Here a finding's `conversation` is the key in the store."""

import msgspec
from msgspec.structs import replace

from replay.errors import ReplayError
from replay.findings import Finding
from replay.store.database import Store


def replace_findings(store: Store, key: str, findings: list[Finding]) -> None:
    keyed = [replace(finding, conversation=key) for finding in findings]
    with store.writing():
        store.db.execute("DELETE FROM findings WHERE conversation = ?", [key])
        store.db.conn.executemany(
            "INSERT INTO findings (id, conversation, rule, kind, severity, tool, message, body)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (f.id, key, f.rule, f.kind, f.severity, f.tool, f.message, msgspec.json.encode(f).decode())
                for f in keyed
            ],
        )


def findings_of(store: Store, key: str) -> list[Finding]:
    rows = store.db.execute("SELECT body FROM findings WHERE conversation = ? ORDER BY number", [key])
    return [msgspec.json.decode(body, type=Finding) for (body,) in rows]


def load_finding(store: Store, finding_id: str) -> Finding:
    row = store.db.execute("SELECT body FROM findings WHERE id = ?", [finding_id]).fetchone()
    if row is None:
        raise ReplayError(f"no finding {finding_id!r} in {store.path}")
    return msgspec.json.decode(row[0], type=Finding)
