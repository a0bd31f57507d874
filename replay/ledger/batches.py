"""One call on several items, of which the result says that some failed."""

import re
from functools import lru_cache
from typing import Any

from replay.language.names import name_words
from replay.ledger import outcome_words as words
from replay.ledger.actions import Action
from replay.ledger.done import Deed
from replay.ledger.fields import leaves
from replay.ledger.outcomes import parsed_outcome
from replay.ledger.targets import squeezed, targets_of

_ROWS = 50
_UNDONE = re.compile(r"skipped|not_?[a-z]+ed|not_?found|failed|rejected", re.IGNORECASE)


@lru_cache(maxsize=256)
def failed_items(deed: Deed) -> list[str]:
    """The items among its arguments that failed, squeezed; none unless others did not."""
    listed = (item.strip() for target in targets_of(deed) for item in target.text.split(","))
    items = list(dict.fromkeys(squeezed(item) for item in listed if len(item) > 2 and " " not in item))
    failing = squeezed(_failing_part(deed.payload, deed.action)) if len(items) > 1 else ""
    failed = [item for item in items if item in failing]
    return failed if len(failed) < len(items) else []


@lru_cache(maxsize=256)
def left_out(deed: Deed) -> list[str]:
    """What the result itself lists as not done, beside what was: the call need not have named them."""
    lists = deed.payload.items() if isinstance(deed.payload, dict) else ()
    parts = {str(key): rows for key, rows in lists if rows and isinstance(rows, list)}
    undone = [rows for key, rows in parts.items() if _UNDONE.fullmatch(key)]
    firsts = (next(leaves(row), ("", ""))[1] for rows in undone for row in rows[:_ROWS])
    return [name for first in firsts if len(name := squeezed(str(first))) > 1] if len(undone) < len(parts) else []


def _failing_part(payload: Any, action: Action) -> str:
    """Empty unless the result has another part, which tells of successes."""
    if isinstance(payload, str):
        tally = words.TALLY.search(payload.lower())
        return payload[tally.end() :] if tally else ""
    if isinstance(payload, list):
        rows = [row for row in payload[:_ROWS] if isinstance(row, dict)]
        failed = [row for row in rows if parsed_outcome(row, action) == "failed"]
        return str(failed) if len(failed) < len(rows) else ""
    if not isinstance(payload, dict):
        return ""
    parts = {str(key).lower(): value for key, value in payload.items() if value and type(value) in (list, int)}
    if failures := [value for key, value in parts.items() if words.ERROR_KEY.fullmatch(key)]:
        return str(failures) if any(_counts_successes(key, value) for key, value in parts.items()) else ""
    return " ".join(_failing_part(rows, action) for rows in parts.values())


def _counts_successes(key: str, value: Any) -> bool:
    """As `"sent": 2` and `"ok": [...]` do, and `"status": 422` does not."""
    is_done = isinstance(value, list) or any("participle" in word.tags for word in name_words(key))
    return is_done and key != "requested" and not words.ERROR_KEY.fullmatch(key)
