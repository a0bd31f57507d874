"""Put logs into the store, and get them out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from replay.api.checks import CheckOptions, Paths, judge_logs
from replay.checking import Checked, Checker, CheckReport
from replay.conversation import Conversation
from replay.importers import Unreadable, openai_chat
from replay.store import Store
from replay.store.conversations import (
    Change,
    all_conversations,
    list_conversations,
    load_conversation,
    save_conversation,
    save_unreadable,
    with_stored_journal,
)
from replay.store.findings import findings_of, load_finding
from replay.store.parts import save_part

__all__ = [
    "Ingested",
    "Store",
    "export",
    "findings_of",
    "ingest",
    "ingest_conversations",
    "list_conversations",
    "list_unreadable",
    "load_conversation",
    "load_finding",
]

_BATCH = 200  # records in one transaction


class Ingested(Struct):
    report: CheckReport
    keys: list[str]  # in the store, in the order read
    changes: Counter[Change]

    @property
    def all_read(self) -> bool:
        return bool(self.keys) and not self.report.summary.unreadable

    def as_json(self) -> dict[str, Any]:
        return self.report.as_json() | {"stored": dict.fromkeys(("added", "updated", "unchanged"), 0) | self.changes}


def ingest(
    store: Store, paths: Paths, options: CheckOptions | None = None, into: CheckReport | None = None
) -> Ingested:
    options = options or CheckOptions()
    return _save(store, judge_logs(paths, options, _judged), options.checker(), into or CheckReport())


def ingest_conversations(
    store: Store, records: Iterable[Conversation | Unreadable], options: CheckOptions | None = None
) -> Ingested:
    checker = (options or CheckOptions()).checker()
    judged = (record if isinstance(record, Unreadable) else _judged(checker, record) for record in records)
    return _save(store, judged, checker, CheckReport())


def export(store: Store) -> Iterator[dict[str, Any]]:
    """Every stored conversation in OpenAI Chat shape, under the id that its log gave it."""
    return (openai_chat.write(conversation) for _, conversation in all_conversations(store))


def list_unreadable(store: Store, limit: int = -1) -> list[dict[str, str]]:
    """The records that could not be read, the last ingested first, each with its source, reason and text."""
    rows = store.db.execute("SELECT source, reason, raw FROM unreadable ORDER BY rowid DESC LIMIT ?", [limit])
    return [{"source": source, "reason": reason, "raw": raw.decode(errors="replace")} for source, reason, raw in rows]


def _judged(checker: Checker, conversation: Conversation) -> tuple[Conversation, Checked]:
    return conversation, checker.check(conversation)


def _save(
    store: Store, results: Iterator[tuple[Conversation, Checked] | Unreadable], checker: Checker, report: CheckReport
) -> Ingested:
    ingested = Ingested(report, [], Counter())
    just_stored: set[str] = set()
    while batch := list(islice(results, _BATCH)):
        with store.writing():
            for result in batch:
                if isinstance(result, Unreadable):
                    save_unreadable(store, result)
                    report.add(result)
                    continue
                conversation, checked = result
                if journalled := with_stored_journal(store, conversation):
                    conversation, checked = _judged(checker, journalled)
                if conversation.assembled_from:
                    key, change, checked = save_part(store, conversation, checked, checker, just_stored)
                else:
                    key, change = save_conversation(store, conversation, checked)
                report.add(checked)
                just_stored.add(key)
                ingested.keys.append(key)
                ingested.changes[change] += 1
    return ingested
