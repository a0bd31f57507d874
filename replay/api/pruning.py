"""Delete conversations with everything that was made from them, so that their text is gone from the file."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from replay.errors import ReplayError
from replay.importers.envelope import CONVERSATION_KEYS
from replay.importers.piles import grouped
from replay.importers.reading import STANDARD_INPUT
from replay.importers.times import read_time
from replay.importers.traces.dialects import read_step
from replay.importers.traces.grouping import Grouping, Tree
from replay.importers.traces.ties import name_tie
from replay.importers.values import MISSHAPEN
from replay.store import Store, spans
from replay.store.conversations import load_conversation
from replay.store.deleting import compact, delete_conversation

__all__ = ["Store", "compact", "cutoff", "prune"]

_AGE = re.compile(r"(\d+)\s*(h|hours?|d|days?|w|weeks?)", re.IGNORECASE)
_HOURS = {"h": 1, "d": 24, "w": 7 * 24}
_NAMED = "|".join(key.removesuffix("_id") for key in CONVERSATION_KEYS if key.endswith("_id"))
_ID_KEY = rf'"(?:id|(?:{_NAMED})(?:[_.]?id)?)"\s*:\s*'
_HAS_AN_ID = re.compile(rf'\s*\{{[^\[{{]*?{_ID_KEY}(?:"[^"]*"|\d+)\s*,'.encode(), re.IGNORECASE)
_COUNTED = {
    "conversations": "conversations",
    "findings": "findings",
    "labels": "labels",
    "runs": "runs",
    "replayed_turns": "replayed_turns",
    "cached_replies": "replies",
    "spans": "spans",
    "unreadable_records": "unreadable",
}


def cutoff(written: str) -> datetime:
    """From an age such as `30d`, or a date."""
    try:
        if age := _AGE.fullmatch(written.strip()):
            return datetime.now(UTC) - timedelta(hours=int(age[1]) * _HOURS[age[2][0].lower()])
        if not re.match(r"\d{4}-\d\d-\d\d", written.strip()):
            raise ValueError(written)
        return read_time(written)
    except (ValueError, OverflowError) as error:
        raise ReplayError(f"{written!r} is neither an age (12h, 30d, 8w) nor a date (2026-01-31)") from error


def prune(
    store: Store, keys: Sequence[str] = (), before: datetime | None = None, *, dry_run: bool = False
) -> dict[str, int]:
    """Delete the named conversations, and whatever is from `before`. Returns how many of each thing went."""
    with store.writing():
        had = _counts(store)
        named = [(key, load_conversation(store, key)) for key in dict.fromkeys(keys)]  # a misspelt key deletes nothing
        for _, conversation in named:
            _delete_unreadable(store, conversation.id, conversation.source)
        doomed = {*keys, *(_ended_before(store, before) if before else ())}
        _delete_spans(store, doomed)
        for key in doomed:
            delete_conversation(store, key)
        if before:
            _delete_ownerless(store, before)
        deleted = {name: had[name] - left for name, left in _counts(store).items()}
        if dry_run:
            store.db.conn.rollback()
    if any(deleted.values()) and not dry_run:
        compact(store)
    return deleted


def _counts(store: Store) -> dict[str, int]:
    return {name: store.db.table(table).count for name, table in _COUNTED.items()}


def _ended_before(store: Store, before: datetime) -> Iterator[str]:
    """By its last message, or else its beginning, or else its ingestion."""
    moment = before.astimezone(UTC).isoformat()
    begun = store.db.execute("SELECT key FROM conversations WHERE coalesce(time, ingested) < ?", [moment]).fetchall()
    for (key,) in begun:
        if all(message.time < moment for message in load_conversation(store, key).messages if message.time):
            yield key


def _delete_spans(store: Store, keys: set[str]) -> None:
    listed = "SELECT DISTINCT bundle FROM bundle_conversations WHERE key IN (SELECT value FROM json_each(?))"
    named = (spans.tied_bundle(store, name_tie(key).own) for key in keys)  # they may have made no conversation yet
    numbers = {number for (number,) in store.db.execute(listed, [json.dumps(list(keys))])}.union(filter(None, named))
    for number in sorted(numbers):
        bundle = spans.load_bundle(store, number)
        kept = _spans_of(bundle, {revision.id for revision in bundle.stored if revision.key not in keys})
        doomed = [span for span in bundle.spans() if (span.trace, span.id) not in kept]
        spans.delete_spans(store, doomed)
        sources = json.dumps([span.source for span in doomed])
        store.db.execute("DELETE FROM unreadable WHERE source IN (SELECT value FROM json_each(?))", [sources])
        if not kept:
            store.db.execute("DELETE FROM bundles WHERE number = ?", [number])


def _spans_of(bundle: spans.Bundle, conversations: set[str]) -> set[tuple[str, str]]:
    """One trace may serve several conversations."""
    steps = []
    for span in bundle.spans() if conversations else ():
        with suppress(*MISSHAPEN):
            steps.append(read_step(span))
    grouping = Grouping()
    for trace in grouped(steps, lambda step: step.trace):
        grouping.add(Tree(trace))
    own = (group for group in grouping.conversations() if (group[0].conversation or group[0].trace) in conversations)
    return {(step.trace, step.id) for group in own for step in group}


def _delete_unreadable(store: Store, conversation_id: str, source: str) -> None:
    """Those from its line of the log, such as a copy that was cut short, and those that have its id as a value."""
    spellings = "|".join({re.escape(json.dumps(conversation_id, ensure_ascii=plain)[1:-1]) for plain in (True, False)})
    as_value = re.compile(rf"""(?:^|["',;|\t])(?:{spellings})(?:$|["',;|\t\r\\])""".encode(), re.MULTILINE)
    as_number = re.compile(rf"{_ID_KEY}(?:{spellings})(?![\w.])".encode(), re.IGNORECASE)

    def is_its(place: str, raw: bytes) -> bool:
        is_of_another_pipe = place.startswith(STANDARD_INPUT) and _HAS_AN_ID.match(raw)
        return bool((place == source and not is_of_another_pipe) or as_value.search(raw) or as_number.search(raw))

    rows = store.db.execute("SELECT hash, source, raw FROM unreadable")
    doomed = [(digest,) for digest, place, raw in rows if is_its(place, raw)]
    store.db.conn.executemany("DELETE FROM unreadable WHERE hash = ?", doomed)


def _delete_ownerless(store: Store, before: datetime) -> None:
    """What belongs to no stored conversation goes by the time when it was stored."""
    execute, moment = store.db.conn.execute, before.astimezone(UTC).isoformat()
    execute("DELETE FROM unreadable WHERE ingested < ?", [moment])
    execute("DELETE FROM replies WHERE conversation IS NULL AND created < ?", [moment])
    execute(
        "DELETE FROM bundles WHERE number NOT IN (SELECT bundle FROM bundle_conversations)"
        " AND NOT EXISTS (SELECT 1 FROM spans WHERE bundle = number AND received >= ?)",
        [before.timestamp()],
    )
