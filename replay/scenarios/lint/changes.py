"""What may rightly change a value: a call, or the passing of time."""

from bisect import bisect_left
from datetime import timedelta

from replay.language.folding import fold
from replay.language.stated.values import id_key
from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.ledger.facts.records import read_data, read_records
from replay.ledger.fields import spelt_out
from replay.scenarios.lint.facts import Fact
from replay.scenarios.lint.phrases import matches, pattern

_VOLATILE_LIFE = timedelta(minutes=5)
_STEADY_LIFE = timedelta(days=1)
_REACH = 50  # at least this many calls are examined; an earlier one is taken to have changed anything


class _Change:
    def __init__(self, deed: Deed, ledger: Ledger) -> None:
        self.message = deed.message
        result = "" if deed.result is None else ledger.messages[deed.result].text
        self._named = id_key(f"{deed.arguments} {read_data(result)}")
        self._words = spelt_out(f"{deed.call.name} {deed.arguments}")
        self._only_makes = matches("makes_something", spelt_out(deed.call.name))
        self._only_tells = matches("tells_something", spelt_out(deed.call.name))
        self._ids = {key for record in read_records(deed.arguments).tree() for key in record.ids}

    def may_change(self, fact: Fact) -> bool:
        is_named = any(handle in self._named for handle in (*fact.ids, id_key(fact.name)) if handle)
        if _is_volatile(fact):  # a cancelled order puts its items back in stock, and its money on a card
            return is_named or not self._only_tells or fact.field != "stock"
        if fact.field in self._words:
            return is_named or not self._ids
        if self._only_makes:
            return is_named and fact.field != "price"
        return is_named or not self._ids


def last_change(fact: Fact) -> int | None:
    """The message of the last call before the fact that may have changed it."""
    changes = fact.scenario.ledger.book(_changes)
    end = bisect_left(changes, fact.message, key=lambda change: change.message)
    start = max(0, end // _REACH - 1) * _REACH
    beyond = changes[start - 1].message if start else None
    return next((change.message for change in reversed(changes[start:end]) if change.may_change(fact)), beyond)


def time_explains(first: Fact, second: Fact) -> bool:
    is_later = first.scenario is second.scenario and first.message < second.message
    if is_later and _is_volatile(first) and pattern("in_progress").search(fold(str(first.value))):
        return True
    times = first.time, second.time
    if times[0] is None or times[1] is None:
        return False
    return abs(times[0] - times[1]) >= (_VOLATILE_LIFE if _is_volatile(first) else _STEADY_LIFE)


def _is_volatile(fact: Fact) -> bool:
    return matches("volatile_key", fact.field)


def _changes(ledger: Ledger) -> list[_Change]:
    return [_Change(deed, ledger) for deed in ledger.done if deed.action.changes and not deed.failed]
