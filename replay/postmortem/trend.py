"""The rate of a fault over time, and the version at which it began."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from math import prod

from msgspec import Struct

from replay.compare.statistics import Rate
from replay.postmortem.survey import Observed, Version, affected_rate, cohorts

_MOST_PERIODS = 31
_MOST_SERIES = 5
_A_MONDAY = datetime(2001, 1, 1, tzinfo=UTC)
_HOURS = {"1 hour": 1, "6 hours": 6, "1 day": 24, "3 days": 72, "1 week": 168}
_ENOUGH_FOR_A_RATE = 5  # conversations in the average period
_CHANCE_LIMIT = 0.05


class Trend(Struct):
    step: str
    periods: list[str]  # where each begins
    series: dict[str, list[Rate]]  # by version, a rate for each period


class Onset(Struct):
    version: Version  # of the first affected conversation
    introduced: datetime
    first_seen: datetime
    previous: Version | None  # what ran just before it
    before: Rate  # in the conversations before it was introduced
    since: Rate  # in its own
    older_affected: int  # later conversations of the versions that ran before it
    chance: float  # that every case would fall on its side if the version made no difference
    examples: tuple[str, str] | None  # a conversation of each version
    undated_affected: int  # conversations of other versions, which may be older

    @property
    def is_clear(self) -> bool:
        return self.chance < _CHANCE_LIMIT and not self.older_affected and not self.undated_affected


def trend(observed: list[Observed]) -> Trend | None:
    dated = [(seen.time, seen) for seen in observed if seen.time]
    if not dated:
        return None
    name, step = _step(dated[-1][0] - dated[0][0], len(dated))
    first, last = ((time - _A_MONDAY) // step for time in (dated[0][0], dated[-1][0]))
    ranked = sorted(cohorts(observed), key=lambda cohort: (-cohort.affected.count, -cohort.affected.total))
    named = {cohort.version for cohort in ranked[:_MOST_SERIES]}
    cells: dict[str, dict[int, list[Observed]]] = defaultdict(lambda: defaultdict(list))
    for time, seen in dated:
        cells[str(seen.version) if seen.version in named else "other versions"][(time - _A_MONDAY) // step].append(seen)
    numbers = range(first, last + 1)
    layout = "%Y-%m-%d" if step.days else "%Y-%m-%d %H:%M"
    return Trend(
        name,
        [(_A_MONDAY + number * step).strftime(layout) for number in numbers],
        {label: [affected_rate(row[number]) for number in numbers] for label, row in cells.items()},
    )


def onset(observed: list[Observed]) -> Onset | None:
    dated = [(seen.time, seen) for seen in observed if seen.time]
    cases = [(time, seen.version) for time, seen in dated if seen.findings]
    if not cases:
        return None
    first_seen, version = cases[0]
    position = next(position for position, (_, seen) in enumerate(dated) if seen.version == version)
    introduced, newcomer = dated[position]
    earlier = [seen for _, seen in dated[:position]]
    before, since = affected_rate(earlier), affected_rate([seen for _, seen in dated if seen.version == version])
    # Fisher's exact test, one-sided, which is this product when one side has no cases.
    chance = prod((since.total - drawn) / (since.total + before.total - drawn) for drawn in range(since.count))
    previous, examples = (earlier[-1].version, (earlier[-1].key, newcomer.key)) if earlier else (None, None)
    older = {seen.version for seen in earlier}
    older_affected = sum(case in older for _, case in cases)
    undated = sum(seen.time is None and seen.version != version for seen in observed if seen.findings)
    return Onset(version, introduced, first_seen, previous, before, since, older_affected, chance, examples, undated)


def _step(span: timedelta, conversations: int) -> tuple[str, timedelta]:
    """The finest period that keeps the chart readable and its rates from resting on a conversation or two."""
    most = max(2, min(_MOST_PERIODS, conversations // _ENOUGH_FOR_A_RATE))
    weeks = span.days // 7 // most + 1
    fitting = (
        (name, timedelta(hours=hours)) for name, hours in _HOURS.items() if span <= timedelta(hours=hours * most)
    )
    return next(fitting, (f"{weeks} weeks", timedelta(weeks=weeks)))
