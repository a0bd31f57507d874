"""Save and load the findings of ingested conversations. Here a finding's `conversation` is the key in the store."""

import re

import msgspec
from msgspec.structs import replace

from replay.errors import ReplayError
from replay.findings import Finding
from replay.store.database import Store
from replay.store.labels import Place, reattach_labels
from replay.store.search import normalise
from replay.text import one_line

# Quotations, addresses and anything with a digit in it: what differs between two cases of one bug.
_PARTICULARS = re.compile(r"""(?<!\w)(?:'[^']*'|"[^"]*"|“[^”]*”|«[^»]*»|\S+@\S*\w|[\w#$€£.,:/-]*\d(?:[\w.,:/-]*\w)?)""")
_GAPS = re.compile(r"…(?:[\s,]*…)+")


def replace_findings(store: Store, key: str, findings: list[Finding]) -> None:
    with store.writing():
        store.db.execute("DELETE FROM findings WHERE conversation = ?", [key])
        insert_findings(store, "findings", key, findings)
        reattach_labels(store, Place(key), findings)


def insert_findings(store: Store, table: str, key: str, findings: list[Finding], **columns: object) -> None:
    """Into `findings` or a table of its shape. `columns` adds to or overrides what each row holds."""
    if not findings:
        return
    (facts,) = store.db.query("SELECT number AS owner, model, prompt_version FROM conversations WHERE key = ?", [key])
    rows = [_row(replace(finding, conversation=key), facts | columns) for finding in findings]
    marks = ", ".join(f":{name}" for name in rows[0])
    store.db.conn.executemany(f"INSERT INTO {table} ({', '.join(rows[0])}) VALUES ({marks})", rows)


def cause_of(finding: Finding) -> str:
    """The reason without its particulars. Findings of one rule, tool and cause are alike."""
    return _GAPS.sub("…", _PARTICULARS.sub("…", one_line(finding.reason)))


def findings_of(store: Store, key: str) -> list[Finding]:
    rows = store.db.execute("SELECT body FROM findings WHERE conversation = ? ORDER BY number", [key])
    return [msgspec.json.decode(body, type=Finding) for (body,) in rows]


def load_finding(store: Store, finding_id: str) -> Finding:
    row = store.db.execute("SELECT body FROM findings WHERE id = ?", [finding_id]).fetchone()
    if row is None:
        raise ReplayError(f"no finding {finding_id!r} in {store.path}")
    return msgspec.json.decode(row[0], type=Finding)


def _row(finding: Finding, facts: dict[str, object]) -> dict[str, object]:
    named = ("id", "conversation", "rule", "kind", "severity", "tool", "message")
    row = {name: getattr(finding, name) for name in named} | facts
    words = " ".join(value for value in [*row.values(), finding.reason, finding.quote] if isinstance(value, str))
    return row | {"cause": cause_of(finding), "words": normalise(words), "body": msgspec.json.encode(finding).decode()}
