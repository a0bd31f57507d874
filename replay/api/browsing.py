"""Pages of what is stored, as plain data."""

from typing import Any

import msgspec

from replay.api.runs import load_report
from replay.engine.results import Run
from replay.findings import Finding
from replay.importers import openai_chat
from replay.store import Store
from replay.store.conversations import load_conversation
from replay.store.findings import findings_of
from replay.store.runs import load_run, run_names


def conversation_record(store: Store, key: str) -> dict[str, Any]:
    """In OpenAI Chat shape, with its findings."""
    record = openai_chat.write(load_conversation(store, key))
    (unchecked,) = store.db.execute("SELECT unchecked FROM conversations WHERE key = ?", [key]).fetchone()
    return record | {"key": key, "findings": findings_of(store, key), "unchecked": unchecked}


def list_findings(store: Store, filters: dict[str, str], limit: int = -1, offset: int = 0) -> list[Finding]:
    """Those with the given `conversation`, `rule` and `severity`, the last stored first."""
    columns = [column for column in ("conversation", "rule", "severity") if filters.get(column)]
    conditions = " AND ".join(f"{column} = ?" for column in columns)
    rows = store.db.execute(
        f"SELECT body FROM findings WHERE {conditions or 1} ORDER BY number DESC LIMIT ? OFFSET ?",
        [*(filters[column] for column in columns), limit, offset],
    )
    return [msgspec.json.decode(body, type=Finding) for (body,) in rows]


def list_runs(store: Store) -> list[Run]:
    return [load_run(store, name) for name in run_names(store)]


def run_record(store: Store, name: str) -> dict[str, Any]:
    return load_report(store, name).as_json()
