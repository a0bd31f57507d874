"""Save and load conversations."""

import json
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from replay.checking import Checked
from replay.conversation import DIGEST_ID, Conversation, Tool, prefix_digests, short_hash
from replay.errors import ReplayError
from replay.importers import Unreadable
from replay.store import search
from replay.store.database import Store, now
from replay.store.findings import replace_findings
from replay.text import one_line

Change = Literal["added", "updated", "unchanged"]

_WHOLE = """
    SELECT key, source, body, prompts.text, tool_lists.text FROM conversations
    LEFT JOIN shared_texts AS prompts ON prompts.hash = prompt
    LEFT JOIN shared_texts AS tool_lists ON tool_lists.hash = tools
"""


class Listed(Struct):
    """What a list shows of a conversation."""

    key: str
    time: str | None
    model: str | None
    prompt_version: str | None
    user_turns: int
    tool_calls: int
    errors: int
    warnings: int
    unchecked: str | None
    opening: str


def save_conversation(
    store: Store, conversation: Conversation, checked: Checked, *, replaces: str | None = None
) -> tuple[str, Change]:
    """Add it, or update the stored copy that it continues, or that `replaces` names. Returns its key in the store."""
    digests = prefix_digests(conversation.messages)
    lineage = lineage_of(conversation, digests[-1])
    row, shared = _row(conversation, checked)
    row |= {"lineage": lineage, "digest": digests[-1]}
    with store.writing():
        stored = _replaced(store, replaces) if replaces else _stored_copy(store, conversation, lineage, digests)
        if stored and (stored["length"] > row["length"] or stored["fingerprint"] == row["fingerprint"]):
            return stored["key"], "unchanged"
        store.db.conn.executemany("INSERT OR IGNORE INTO shared_texts (hash, text) VALUES (?, ?)", shared.items())
        if stored:
            key, number = stored["key"], stored["number"]
            if (stored["lineage"], stored["digest"]) != (conversation.id, digests[-1]):  # else the words are the same
                search.unindex(store, number, load_conversation(store, key))
                search.index(store, number, conversation)
            update = f"UPDATE conversations SET {' = ?, '.join(row)} = ? WHERE number = ?"
            store.db.execute(update, [*row.values(), number])
        else:
            key = _free_key(store, conversation.id, digests[-1])
            row |= {"key": key, "ingested": now()}
            insert = f"INSERT INTO conversations ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
            search.index(store, store.db.execute(insert, list(row.values())).lastrowid or 0, conversation)
        replace_findings(store, key, checked.findings)
    return key, "updated" if stored else "added"


def key_of_equal(store: Store, conversation: Conversation) -> str | None:
    """Of the stored conversation that differs from it in nothing but its source."""
    digests = prefix_digests(conversation.messages)
    row = _stored_copy(store, conversation, lineage_of(conversation, digests[-1]), digests)
    if row is None or row["digest"] != digests[-1]:
        return None
    stored = load_conversation(store, row["key"])
    return row["key"] if stored == replace(conversation, source=stored.source, assembled_from=()) else None


def lineage_of(conversation: Conversation, digest: str = "") -> str:
    """What stays the same as it grows. One with no id is named after its content, and has only its place."""
    has_no_id = is_named_by(conversation.id, digest or prefix_digests(conversation.messages)[-1])
    return conversation.source if has_no_id else conversation.id


def is_named_by(log_id: str, digest: str) -> bool:
    """Whether the log had no id. One such as `7` may begin its digest by chance."""
    return digest[:DIGEST_ID] == log_id


def save_unreadable(store: Store, record: Unreadable) -> None:
    row = [short_hash(record.source, record.raw), record.source, record.reason, record.raw]
    store.db.execute("INSERT OR IGNORE INTO unreadable (hash, source, reason, raw) VALUES (?, ?, ?, ?)", row)


def load_conversation(store: Store, key: str) -> Conversation:
    row = store.db.execute(f"{_WHOLE} WHERE key = ?", [key]).fetchone()
    if row is None:
        raise ReplayError(f"no conversation {key!r} in {store.path}; `replay list` shows what is there")
    return _whole(*row[1:])


def is_stored(store: Store, key: str) -> bool:
    return store.db.conn.execute("SELECT 1 FROM conversations WHERE key = ?", [key]).fetchone() is not None


def all_conversations(store: Store) -> Iterator[tuple[str, Conversation]]:
    """Each with its key, in the order of ingestion."""
    for key, *row in store.db.execute(f"{_WHOLE} ORDER BY number"):
        yield key, _whole(*row)


def list_conversations(
    store: Store,
    *,
    matching: str = "",
    failing: bool = False,
    keys: Sequence[str] | None = None,
    limit: int = -1,
    offset: int = 0,
) -> list[Listed]:
    """The last ingested first."""
    conditions = ["errors > 0"] if failing else []
    if keys is not None:
        conditions.append("key IN (SELECT value FROM json_each(:keys))")
    if matching:
        conditions.append("number IN (SELECT rowid FROM search WHERE search MATCH :query)")
    rows = store.db.execute(
        f"SELECT {', '.join(Listed.__struct_fields__)} FROM conversations"
        f" WHERE {' AND '.join(conditions) or 1} ORDER BY number DESC LIMIT :limit OFFSET :offset",
        {"query": search.match_query(matching), "keys": json.dumps(keys), "limit": limit, "offset": offset},
    )
    return [Listed(*row) for row in rows]


def _stored_copy(store: Store, conversation: Conversation, lineage: str, digests: list[str]) -> dict[str, Any] | None:
    """The row whose messages begin this conversation, or that this conversation begins."""
    rows = store.db.query(
        "SELECT number, key, lineage, digest, length, fingerprint FROM conversations"
        " WHERE lineage = ? OR key = ? ORDER BY digest = ? DESC, length DESC",
        [lineage, conversation.id, digests[-1]],
    )
    length = len(conversation.messages)
    for row in rows:
        if row["length"] <= length:
            if digests[row["length"]] == row["digest"]:
                return row
        elif prefix_digests(load_conversation(store, row["key"]).messages)[length] == digests[-1]:
            return row
    return None


def _replaced(store: Store, key: str) -> dict[str, Any] | None:
    """With no length, so that a shorter conversation takes its place too."""
    query = "SELECT number, key, lineage, digest, 0 AS length, fingerprint FROM conversations WHERE key = ?"
    return next(store.db.query(query, [key]), None)


def _free_key(store: Store, log_id: str, digest: str) -> str:
    return f"{log_id}~{digest[:8]}" if is_stored(store, log_id) else log_id


def _row(conversation: Conversation, checked: Checked) -> tuple[dict[str, Any], dict[str, str]]:
    """The conversation's columns, and the shared texts that they refer to."""
    messages = conversation.messages
    prompt = conversation.system_prompt
    tools = "" if conversation.tools is None else msgspec.json.encode(conversation.tools).decode()
    hashes = {text: short_hash(text) for text in (prompt, tools) if text}
    own_messages = [replace(messages[0], text=""), *messages[1:]] if prompt else messages
    body = msgspec.json.encode(replace(conversation, messages=own_messages, tools=None, source="", assembled_from=()))
    judged = [(finding.id, finding.kind, finding.severity, finding.reason) for finding in checked.findings]
    errors = sum(finding.severity == "error" for finding in checked.findings)
    row = {
        "length": len(messages),
        "fingerprint": short_hash(body.decode(), *hashes.values(), judged, checked.unchecked),
        "source": conversation.source,
        "model": conversation.model,
        "prompt_version": conversation.prompt_version,
        "time": conversation.time,
        "opening": one_line(next((message.text for message in messages if message.role == "user"), ""), 80),
        "user_turns": checked.user_turns,
        "tool_calls": checked.tool_calls,
        "errors": errors,
        "warnings": len(checked.findings) - errors,
        "unchecked": checked.unchecked,
        "prompt": hashes.get(prompt),
        "tools": hashes.get(tools),
        "body": zlib.compress(body, 1),
    }
    return row, {digest: text for text, digest in hashes.items()}


def _whole(source: str, body: bytes, prompt: str | None, tools: str | None) -> Conversation:
    conversation = msgspec.json.decode(zlib.decompress(body), type=Conversation)
    conversation.source = source
    if prompt:
        conversation.messages[0].text = prompt
    if tools:
        conversation.tools = msgspec.json.decode(tools, type=list[Tool])
    return conversation
