"""The numbers from which an answer may have worked out a value."""

import re
from collections.abc import Iterable, Iterator, Reversible
from datetime import date
from functools import lru_cache
from itertools import islice, pairwise

from replay.language.stated.cues import cue_hits, is_spanish
from replay.language.stated.values import Value
from replay.language.stated.words import words_in
from replay.ledger.facts.arithmetic import Operands
from replay.ledger.facts.book import Facts
from replay.ledger.facts.fields import columns_of, like_amounts, numbers_of, per_unit_amounts
from replay.ledger.facts.records import Record
from replay.ledger.facts.sources import Source
from replay.ledger.facts.subjects import Subjects

_DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)")
_DAYS = re.compile(r"\b(\d\d?)(?:st|nd|rd|th)?\D{0,12}?(?:[-–]|\b(?:to|until|по|до|al|[اإ]لى)\b)\D{0,12}?(\d\d?)(?!\d)")
_DUAL = re.compile(r"\w{3}(?:ين|تان)\b")
_MOST_NAMED = 6
_COUNTS = ("number", "measure", "stock")
_NEARBY = 400  # characters before a value in which its records are named
_MOST = 40  # of any kind, from one source


def gather(
    facts: Facts, index: int, target: Value, answer: list[Value], settled: Reversible[float], subjects: Subjects
) -> Iterator[Operands]:
    """First what the answer shows, then that with the evidence. `answer` is the values around the target."""
    wanted = _COUNTS if target.kind == "stock" else ("money",)
    answer = list(filter(_counts_something, answer))
    nearest = sorted(answer, key=lambda value: _distance(value, target))
    shown = _stated([value for value in answer if value.span < target.span], *wanted)
    if target.kind == "money":
        quantities = _distinct(_stated(nearest, *_COUNTS)[:3])
        yield Operands(shown, _distinct(_stated(nearest, *wanted)), quantities, _stated(nearest, "percent"), quick=True)
    around = _Surroundings(facts, index, nearest, _records_about(facts, index, target, subjects))
    of_stock = target.kind == "stock"
    earlier = [*islice(reversed(settled), 3), *_last_amounts(facts, index)]
    own = around.held("stock", "quantity", "other") if of_stock else around.held("money")
    yield Operands(
        shown,
        around.amounts(wanted, own, earlier),
        around.quantities()[: 1 if of_stock else None],
        [] if of_stock else around.rates(),
        [*like_amounts(around.about), *(c for record in around.records[:_MOST] for c in columns_of(record, of_stock))],
        {amount for record in around.records[:_MOST] for amount in per_unit_amounts(record)},
    )


class _Surroundings:
    """The latest evidence, with the records that the answer is `about` first."""

    def __init__(self, facts: Facts, index: int, nearest: list[Value], about: set[Record]) -> None:
        asked = [piece.source for piece in facts.recent(index, "user")[:4]]
        results = [piece.source for piece in facts.recent(index, "tool", "call")[:8]]
        prompts = [piece.source for piece in facts.recent(index, "system")[:2]]
        records = (record for source in results for record in source.records[: _MOST * 2])
        self.records = sorted(records, key=lambda record: record not in about)
        self.about = [record for record in self.records if record in about and record.ids][:_MOST_NAMED]
        self._fields = [pair for record in self.records for pair in numbers_of(record)]
        self._nearest = nearest
        self._told = [value for source in asked for value in source.values[:_MOST] if _counts_something(value)]
        self._written = [value for source in (*results[:4], *prompts) for value in source.values[:_MOST]]
        self._texts = [facts.replies[index].text[:2000], *(source.text[:2000] for source in asked[:2])]
        self._dated = [*asked, *results]

    def held(self, *roles: str) -> list[float]:
        return [number for role, number in self._fields if role in roles]

    def amounts(self, kinds: tuple[str, ...], own: list[float], earlier: list[float]) -> list[float]:
        bare = _stated(self._nearest, "number") + _stated(self._told, "number", "measure")
        large = [number for number in bare if number >= 100]
        likely = [*_stated(self._nearest, *kinds)[:6], *earlier[:1], *own[:6], *large[:1], *earlier[:6]]
        unlabelled = [number for number in _stated(self._written, "number") if number >= 10]
        possible = [*_stated(self._told + self._written, *kinds), *large, *self.held("discount", "other"), *unlabelled]
        return _distinct([*likely, *possible, *own])

    def quantities(self) -> list[float]:
        said = self._nearest + self._told
        numbers = [*_stated(self._nearest, *_COUNTS)[:3], *_stated(self._told, *_COUNTS)[:3]]
        numbers[2:2] = _parts(self._texts[0], "multiples")[:1]
        for text in self._texts:
            numbers += _parts(text, "multiples") + [2.0] * bool(_DUAL.search(text))
        numbers += [*_parts(self._texts[0], "fractions"), *self.held("quantity"), *_party(said)]
        numbers += [value.readings[0] / 60 for value in said if value.unit == "minute"][:1]
        numbers += [days for source in self._dated for days in _day_counts(source)]
        numbers += [*_stated(said, *_COUNTS), *self.held("stock"), *(len(record.children) for record in self.records)]
        return _distinct(number for number in numbers if number != 1)

    def rates(self) -> list[float]:
        fractions = [100 / part for text in self._texts for part in _parts(text, "fractions")]
        said, held = _stated(self._nearest + self._told, "percent"), map(_percent, self.held("rate", "discount"))
        return _distinct([*said, *held, *_stated(self._written, "percent"), *fractions])


def _records_about(facts: Facts, index: int, target: Value, subjects: Subjects) -> set[Record]:
    nearby = facts.replies[index].text[max(0, target.span[0] - _NEARBY) : target.span[1] + _NEARBY // 4]
    if facts.crowded(index):
        return set(subjects.identified_in(nearby))
    return subjects.family(subjects.named_in(f"{facts.question(index)} {nearby}")[:_MOST])


def _counts_something(value: Value) -> bool:
    return bool(value.unit) or not value.cues & {"name", "ordinal"}


def _stated(values: list[Value], *kinds: str) -> list[float]:
    return [value.readings[0] for value in values if value.kind in kinds]


def _last_amounts(facts: Facts, index: int) -> list[float]:
    """Those of the last answer with figures, newest first, where they are in the evidence."""
    for place in range(index - 1, max(0, index - 12), -1):
        if (reply := facts.replies.get(place)) and reply.figures:
            amounts = _stated([value for span in reply.sentences[-30:] for value in reply.values(span)], "money")
            unsourced = facts.unsourced(amounts, index)
            return [amount for amount in reversed(amounts) if amount not in unsourced]
    return []


def _party(values: list[Value]) -> list[float]:
    """`Two adults and a child` are three."""
    people = [value.readings[0] for value in values if value.unit == "person"][:2]
    return [people[0] + 1, sum(people)] if people else []


def _distance(value: Value, target: Value) -> int:
    """Operands come before their result more often than after it."""
    gap = value.span[0] - target.span[0]
    return -gap if gap < 0 else gap * 3


def _percent(rate: float) -> float:
    return round(rate * 100, 6) if rate < 1 else rate


def _distinct(numbers: Iterable[float]) -> list[float]:
    return [number for number in dict.fromkeys(numbers) if number]


@lru_cache(maxsize=256)
def _parts(text: str, group: str) -> list[float]:
    """The numbers behind words such as `both`, `yearly` or `a third`."""
    return [float(hit.term.name) for hit in cue_hits(words_in(text), is_spanish(text)) if hit.term.group == group]


def _day_counts(source: Source) -> Iterator[float]:
    """Nights between two dates, which are billed though nobody writes their number."""
    if source.arguments is None:
        yield from (float(int(b) - int(a)) for a, b in _DAYS.findall(source.text[:2000]) if int(a) < int(b) <= 31)
    try:
        days = [date(*map(int, found.groups())) for found in islice(_DATE.finditer(source.arguments or source.text), 2)]
    except ValueError:
        return
    yield from (float((last - first).days) for first, last in pairwise(days) if 0 < (last - first).days <= 90)
