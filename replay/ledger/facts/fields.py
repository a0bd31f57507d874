"""What the numeric fields of a record are, by their names: money, stock, quantities and rates."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import Literal

from replay.language.stated.cues import cues_in
from replay.language.stated.words import key_words
from replay.ledger.facts.records import Field, Record
from replay.ledger.facts.sources import number_of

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
_MOST = 40  # fields or children of one record


@lru_cache(maxsize=4096)
def _role_of(path: tuple[str, ...]) -> Role:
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


def _numeric(record: Record) -> Iterator[tuple[Field, float]]:
    for field in record.fields[:_MOST]:
        if (number := number_of(field)) and field.value not in record.names:
            minor = field.path and key_words(field.path[-1])[-1:] in (("cents",), ("minor",), ("kopecks",))
            if _may_be_minor(field, record):
                yield Field((*field.path, "cents"), field.value), number / 100
            yield field, number / 100 if minor else number


def _may_be_minor(field: Field, record: Record) -> bool:
    """Payment services write `"amount": 1899, "currency": "usd"` for $18.99."""
    if type(field.value) is not int or field.value < 100 or not field.path or "amount" not in field.path[-1].lower():
        return False
    currencies = (str(other.value) for other in record.fields[:_MOST] if other.path[-1:] == ("currency",))
    return "cents" not in field.path[-1].lower() and any(map(str.islower, currencies))


@lru_cache(maxsize=1024)
def numbers_of(record: Record) -> list[tuple[Role, float]]:
    return [(_role(field, number), number) for field, number in _numeric(record)]


def _role(field: Field, number: float) -> Role:
    role = "rate" if isinstance(field.value, str) and "%" in field.value else _role_of(field.path)
    return "money" if role == "discount" and number >= 100 else role


def like_amounts(records: list[Record]) -> Iterator[list[float]]:
    """One price field of each two records, such as the economy fares of two legs."""
    prices = [{f.path: n for f, n in _numeric(record) if _role_of(f.path) == "money"} for record in records]
    for first, second in combinations(prices, 2):
        yield from ([amount, second[path]] for path, amount in first.items() if path in second and len(first) > 1)


def per_unit_amounts(record: Record) -> Iterator[float]:
    return (number for field, number in _numeric(record) if field.path and _PER_UNIT_KEY.search(field.path[-1].lower()))


@lru_cache(maxsize=1024)
def columns_of(record: Record, of_stock: bool) -> list[list[float]]:
    """A field down a list of records, the same times each one's quantity, and the like fields of one record."""
    wanted = ("stock", "quantity", "other") if of_stock else ("money",)
    plain: dict[tuple[str, ...], list[float]] = defaultdict(list)
    extended: dict[tuple[str, ...], list[float]] = defaultdict(list)
    for child in record.children[:_MOST]:
        numeric = list(_numeric(child))
        quantity = next((n for field, n in numeric if _QUANTITY_KEY.search(" ".join(field.path[-1:]).lower())), 1)
        for field, number in numeric:
            if _role_of(field.path) in wanted:
                plain[field.path].append(number)
                extended[field.path].append(number * quantity)
    columns = [column for path, column in extended.items() if column != plain[path] and not of_stock]
    own = [number for field, number in _numeric(record) if _role_of(field.path) in wanted]
    return [column for column in (*columns, *plain.values(), own if len(own) > 2 else []) if len(column) > 1]
