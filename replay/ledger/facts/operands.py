"""The numbers from which an answer may have worked out a value."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Reversible
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import islice, pairwise
from typing import Literal

from replay.language.stated.cues import cue_hits, cues_in, is_spanish
from replay.language.stated.values import Value
from replay.language.stated.words import key_words, words_in
from replay.ledger.facts.arithmetic import Operands
from replay.ledger.facts.book import Facts
from replay.ledger.facts.records import Field, Record
from replay.ledger.facts.sources import Source, number_of
from replay.ledger.facts.subjects import Subjects

Role = Literal["money", "stock", "quantity", "rate", "discount", "other"]

_QUANTITY_KEY = re.compile(r"\b(?:qty|quantity|count|nights|days|months|guests|passengers|tickets|hours|used|term)\b")
_STOCK_KEY = re.compile(r"\b(?:stock|avail\w*|hand|reserved|left|remaining|inventory|units|seats|free|qty|quantity)\b")
_RATE_KEY = re.compile(
    r"\b(?:pct|percent\w*|vat|tax|cashback|discount|apr|apy|interest|off|скидка|ндс|iva|descuento)\b"
)
_PERCENT_KEY = re.compile(r"pct|percent|apr|apy")  # without it, a discount or tax may be an amount too
_MONEY_KEY = re.compile(r"\b(?:usd|eur|rub|aed|sar|gbp|mxn|egp|cents|unit|each|rate|nightly|daily|monthly|per|limit)\b")
_OTHER_KEY = re.compile(r"\b(?:id|zip|year|code|number|no|phone|status|kg|g|cm|mm|mg|ml|gb|rating|four|sku|floor)\b")
_PER_UNIT_KEY = re.compile(r"each$|per_?(?:day|night|piece|item|unit)|daily|nightly")
_DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)")
_DAYS = re.compile(r"\b(\d\d?)(?:st|nd|rd|th)?\D{0,12}?(?:[-–]|\b(?:to|until|по|до|al|[اإ]لى)\b)\D{0,12}?(\d\d?)(?!\d)")
_DUAL = re.compile(r"\w{3}(?:ين|تان)\b")
_NEARBY = 400  # characters before a value in which its records are named
_MOST = 40  # of any kind, from one source


@lru_cache(maxsize=4096)
def role_of(path: tuple[str, ...]) -> Role:
    """What a numeric field is, by its name."""
    for key in reversed(path):
        words = key_words(key)
        name, cues = " ".join(words), cues_in(words, True)
        if _RATE_KEY.search(name) and "amount" not in words:
            return "rate" if _PERCENT_KEY.search(name) else "discount"
        if cues & {"price", "total"} or _MONEY_KEY.search(name):
            return "money"
        if _STOCK_KEY.search(name) or "stock" in cues:
            return "stock"
        if _QUANTITY_KEY.search(name):
            return "quantity"
        if _OTHER_KEY.search(name):
            break
    return "other"


def gather(
    facts: Facts, index: int, target: Value, answer: list[Value], settled: Reversible[float], subjects: Subjects
) -> Iterator[Operands]:
    """First what the answer shows, then that with the evidence. `answer` is the values around the target."""
    wanted = ("stock", "number", "measure") if target.kind == "stock" else ("money",)
    answer = [value for value in answer if value.unit or not value.cues & {"name", "ordinal"}]
    nearest = sorted(answer, key=lambda value: _distance(value, target))
    shown = stated([value for value in answer if value.span < target.span], *wanted)
    counts = ("number", "measure", "stock")
    if target.kind == "money":
        quantities = _distinct(stated(nearest, *counts)[:3])
        yield Operands(shown, _distinct(stated(nearest, *wanted)), quantities, stated(nearest, "percent"), quick=True)
    nearby = facts.replies[index].text[max(0, target.span[0] - _NEARBY) : target.span[1] + _NEARBY // 4]
    about = (
        subjects.family(subjects.named_in(f"{facts.question(index)} {nearby}")[:_MOST])
        if not facts.crowded(index)
        else set(subjects.identified_in(nearby))
    )
    earlier = [*islice(reversed(settled), 3), *_last_amounts(facts, index)]
    asked = [piece.source for piece in facts.recent(index, "user")[:4]]
    results = [piece.source for piece in facts.recent(index, "tool", "call")[:8]]
    prompts = [piece.source for piece in facts.recent(index, "system")[:2]]
    records = sorted((r for source in results for r in source.records[: _MOST * 2]), key=lambda r: r not in about)
    fields = [pair for record in records for pair in _roles(record)]
    told = [value for source in asked for value in source.values[:_MOST] if value.unit or "ordinal" not in value.cues]
    written = [value for source in (*results[:4], *prompts) for value in source.values[:_MOST]]

    def held(*roles: str) -> list[float]:
        return [number for role, number in fields if role in roles]

    texts = [facts.replies[index].text[:2000], *(source.text[:2000] for source in asked[:2])]
    own = held("stock", "quantity", "other") if target.kind == "stock" else held("money")
    big = [number for number in stated(nearest, "number") + stated(told, "number", "measure") if number >= 100]
    rest = [
        *earlier[:6],
        *stated(told + written, *wanted),
        *big,
        *held("rate", "other"),
        *(n for n in stated(written, "number") if n >= 10),
    ]
    operands = Operands(
        shown=shown,
        amounts=_distinct([*stated(nearest, *wanted)[:6], *earlier[:1], *own[:6], *big[:1], *rest, *own]),
        quantities=_distinct(
            number
            for number in (
                *stated(nearest, *counts)[:3],
                *stated(told, *counts)[:3],
                *(
                    multiple
                    for text in texts
                    for multiple in _parts(text, "multiples") + [2.0] * bool(_DUAL.search(text))
                ),
                *held("quantity"),
                *_party(nearest + told),
                *(span for source in (*asked, *results) for span in _day_counts(source)),
                *stated(nearest + told, *counts),
                *held("stock"),
                *(float(len(record.children)) for record in records),
            )
            if number != 1
        ),
        rates=_distinct(
            [
                *stated(nearest + told, "percent"),
                *map(_percent, held("rate", "discount")),
                *stated(written, "percent"),
                *(100 / part for text in texts for part in _parts(text, "fractions")),
            ]
        ),
        per_unit={record_number for record in records[:_MOST] for record_number in _per_unit(record)},
        columns=[column for record in records[:_MOST] for column in _columns(record, target.kind == "stock")],
    )
    yield replace(operands, rates=[], quantities=operands.quantities[:1]) if target.kind == "stock" else operands


def stated(values: list[Value], *kinds: str) -> list[float]:
    return [value.readings[0] for value in values if value.kind in kinds]


def _last_amounts(facts: Facts, index: int) -> list[float]:
    """Those of the answer before, newest first, where they are in the evidence."""
    earlier = next(
        (
            facts.replies[i]
            for i in range(index - 1, max(0, index - 12), -1)
            if i in facts.replies and facts.replies[i].figures
        ),
        None,
    )
    amounts = (
        stated([value for span in earlier.sentences[-30:] for value in earlier.values(span)], "money")
        if earlier
        else []
    )
    unsourced = facts.unsourced(amounts, index)
    return [amount for amount in reversed(amounts) if amount not in unsourced]


def _party(values: list[Value]) -> list[float]:
    """`Two adults and a child` are three."""
    people = [value.readings[0] for value in values if value.unit == "person"][:2]
    return [people[0] + 1, sum(people)] if people else []


def _distance(value: Value, target: Value) -> int:
    """Operands come before their result more often than after it."""
    gap = value.span[0] - target.span[0]
    return -gap if gap < 0 else gap * 3


def _numeric(record: Record) -> Iterator[tuple[Field, float]]:
    for field in record.fields[:_MOST]:
        if (number := number_of(field)) and field.value not in record.names:
            minor = field.path and key_words(field.path[-1])[-1:] in (("cents",), ("minor",), ("kopecks",))
            yield field, number / 100 if minor else number


@lru_cache(maxsize=1024)
def _roles(record: Record) -> list[tuple[Role, float]]:
    return [(_role(field, number), number) for field, number in _numeric(record)]


def _role(field: Field, number: float) -> Role:
    role = "rate" if isinstance(field.value, str) and "%" in field.value else role_of(field.path)
    return "money" if role == "discount" and number >= 100 else role


def _per_unit(record: Record) -> Iterator[float]:
    return (number for field, number in _numeric(record) if field.path and _PER_UNIT_KEY.search(field.path[-1].lower()))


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


@lru_cache(maxsize=1024)
def _columns(record: Record, of_stock: bool) -> list[list[float]]:
    """A field down a list of records, the same times each one's quantity, and the like fields of one record."""
    wanted = ("stock", "quantity", "other") if of_stock else ("money",)
    plain: dict[tuple[str, ...], list[float]] = defaultdict(list)
    extended: dict[tuple[str, ...], list[float]] = defaultdict(list)
    for child in record.children[:_MOST]:
        numeric = list(_numeric(child))
        quantity = next((n for field, n in numeric if _QUANTITY_KEY.search(" ".join(field.path[-1:]).lower())), 1)
        for field, number in numeric:
            if role_of(field.path) in wanted:
                plain[field.path].append(number)
                extended[field.path].append(number * quantity)
    columns = [column for path, column in extended.items() if column != plain[path] and not of_stock]
    own = [number for field, number in _numeric(record) if role_of(field.path) in wanted]
    return [column for column in (*columns, *plain.values(), own if len(own) > 2 else []) if len(column) > 1]
