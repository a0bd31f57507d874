"""Put logs into the store, and get them out."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from replay.api.checks import CheckOptions, Paths, judge_logs
from replay.api.receipts import Ingested, Judged, Receipt
from replay.checking import Checker, CheckReport
from replay.conversation import Conversation
from replay.importers import Unreadable, openai_chat
from replay.store import Store
from replay.store.conversations import all_conversations, list_conversations, load_conversation
from replay.store.findings import findings_of, load_finding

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


def ingest(
    store: Store, paths: Paths, options: CheckOptions | None = None, into: CheckReport | None = None
) -> Ingested:
    options = options or CheckOptions()
    return _save(Receipt(store, options.checker().check, into), judge_logs(paths, options, _judged))


def ingest_new(store: Store, paths: Paths, options: CheckOptions | None = None) -> Ingested:
    """What the store holds already is not checked again. It is among the keys, and not in the report."""
    options = options or CheckOptions()
    receipt = Receipt(store, options.checker().check)
    held: list[str | None] = []  # the key of each conversation that was read, if the store had it

    def is_new(record: Conversation | Unreadable) -> bool:
        if isinstance(record, Unreadable):
            return True
        held.append(receipt.held_as(record))
        return held[-1] is None

    ingested = _save(receipt, judge_logs(paths, options, _judged, is_new))
    new = iter(ingested.keys)
    ingested.keys = [next(new) if key is None else key for key in held]
    return ingested


def ingest_conversations(
    store: Store, records: Iterable[Conversation | Unreadable], options: CheckOptions | None = None
) -> Ingested:
    checker = (options or CheckOptions()).checker()
    judged = (record if isinstance(record, Unreadable) else _judged(checker, record) for record in records)
    return _save(Receipt(store, checker.check), judged)


def export(store: Store) -> Iterator[dict[str, Any]]:
    """Every stored conversation in OpenAI Chat shape, under the id that its log gave it."""
    return (openai_chat.write(conversation) for _, conversation in all_conversations(store))


def list_unreadable(store: Store, limit: int = -1) -> list[dict[str, str]]:
    """The records that could not be read, the last ingested first, each with its source, reason and text."""
    rows = store.db.execute("SELECT source, reason, raw FROM unreadable ORDER BY rowid DESC LIMIT ?", [limit])
    return [{"source": source, "reason": reason, "raw": raw.decode(errors="replace")} for source, reason, raw in rows]


def _judged(checker: Checker, conversation: Conversation) -> Judged:
    return conversation, checker.check(conversation)


def _save(receipt: Receipt, results: Iterator[Judged | Unreadable]) -> Ingested:
    while batch := list(islice(results, _BATCH)):
        with receipt.store.writing():
            for result in batch:
                receipt.add(result)
    return receipt.ingested
