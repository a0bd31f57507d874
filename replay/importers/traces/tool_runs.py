"""Join tool spans to the calls that the model made. Often only the span says that a call failed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable

from msgspec.structs import replace

from replay.conversation import Call, Exchange, Message, exchanges
from replay.importers.timeline import Entry, Run
from replay.importers.times import iso_time
from replay.importers.traces.steps import Step

_KEYS: tuple[Callable[[Call], Hashable], ...] = (
    lambda call: call.id and (call.id, call.name),
    lambda call: call.id,
    Call.signature,
    lambda call: call.name,  # a decorator may see the arguments by position, or with their defaults
)


def join_tool_runs(entries: list[Entry], steps: list[Step]) -> tuple[list[Entry], list[Run]]:
    """The transcript with the spans' outcomes and its missing results, and the runs that answer no call in it."""
    made = exchanges([entry.message for entry in entries])
    joined: dict[int, Step] = {}  # by position in `made`
    for key in _KEYS:
        steps = _join(entries, made, steps, key, joined)
    added: defaultdict[int, list[Entry]] = defaultdict(list)
    for position, step in sorted(joined.items()):
        exchange, result = made[position], _result(step)
        if exchange.result is None:
            answer = replace(result, call_id=exchange.call.id, name=exchange.call.name)
            added[exchange.message].append(Entry(step.start, answer))
        else:
            seen = entries[exchange.result].message
            seen.mark, seen.text, seen.time = seen.mark or result.mark, seen.text or result.text, result.time
    whole = [each for index, entry in enumerate(entries) for each in (entry, *added.get(index, ()))]
    return whole, [Run(step.start, step.call, _result(step)) for step in steps]


def _join(
    entries: list[Entry],
    made: list[Exchange],
    steps: list[Step],
    key: Callable[[Call], Hashable],
    joined: dict[int, Step],
) -> list[Step]:
    """Give each step to a call with its key, in the last reply before it that has one. Returns the other steps."""
    replies: defaultdict[Hashable, defaultdict[float, list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, exchange in enumerate(made):
        if found := key(exchange.call):
            replies[found][entries[exchange.message].when].append(position)
    times = {found: sorted(by_time) for found, by_time in replies.items()}
    left = []
    for step in steps:
        found = key(step.call)
        place = bisect_right(times.get(found, []), step.start)
        # Clocks of two processes differ, so a call's id outweighs the time.
        usable = found in times and (place or key in _KEYS[:2])
        calls = replies[found][times[found][max(place - 1, 0)]] if usable else []
        retried = (p for p in calls if key is not _KEYS[-1] and _result(joined[p]).mark == "error")
        chosen = next((p for p in calls if p not in joined), None)
        chosen = next(retried, None) if chosen is None else chosen
        if chosen is None:
            left.append(step)
        else:
            joined[chosen] = step
    return left


def _result(step: Step) -> Message:
    return replace(step.result or Message("tool"), time=iso_time(step.end or step.start))
