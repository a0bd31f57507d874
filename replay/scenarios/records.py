"""Records in tool results and catalogues: what identifies each, and which of them are products."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from replay.language.numbers import numbers_in
from replay.ledger.fields import spelt_out

Record = dict[str, Any]

_PRODUCT_IDS = ("sku", "артикул", "product id", "item id", "product code", "id", "code", "код", "código")
_NAMES = ("name", "product name", "title", "product", "item", "название", "наименование", "nombre")
_PRICES = ("price", "unit price", "list price", "price usd", "price eur", "cost", "цена", "precio")
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?[eE][+-]\d{1,2}")  # as spreadsheets write it
_ONLY_A_NUMBER = re.compile(r"\D{0,4}\d[\d\s.,]*\D{0,5}")


class Product(Struct, frozen=True):
    record: Record
    sku: str
    name: str
    price: float
    price_key: str
    currency: str


def read_product(record: Record) -> Product | None:
    """A record with an id and a price."""
    id_key, price_key = key_among(record, _PRODUCT_IDS), key_among(record, _PRICES)
    prices = readings(record[price_key]) if price_key else ()
    if id_key is None or price_key is None or len(prices) != 1 or not 0 < prices[0] < 1e12:
        return None
    name_key, currency_key = key_among(record, _NAMES), key_among(record, ("currency", "валюта", "moneda"))
    currency = str(record[currency_key]) if currency_key else ""
    return Product(record, str(record[id_key]), str(record[name_key or id_key]), prices[0], price_key, currency)


def name_of(record: Record) -> str | None:
    return str(record[key]) if (key := key_among(record, _NAMES)) else None


def key_among(record: Record, names: tuple[str, ...]) -> str | None:
    """The key with the earliest of `names`, in any spelling, that has a plain value."""
    keys = {spelt_out(key): key for key in reversed(record) if is_scalar(record[key])}
    return next((keys[name] for name in names if name in keys), None)


def is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float) and value != ""


def readings(value: Any) -> tuple[float, ...]:
    """What a number, or a text such as `$1,250.00`, may mean."""
    if isinstance(value, str) and _EXPONENT.fullmatch(value):
        return (float(value),)
    if isinstance(value, str):
        found = numbers_in(value) if _ONLY_A_NUMBER.fullmatch(value) else []
        sign = -1 if value.lstrip().startswith("-") else 1
        return tuple(sign * reading for reading in found[0].readings) if len(found) == 1 else ()
    return (value,) if type(value) in (int, float) else ()


def records_in(data: Any) -> Iterator[Record]:
    """Every object in `data`, at any depth."""
    waiting = [data]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            yield item
        if isinstance(item, dict | list):
            waiting.extend(reversed(item.values() if isinstance(item, dict) else item))
