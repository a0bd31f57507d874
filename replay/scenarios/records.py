"""Records in tool results and catalogues: what identifies each, and which of them are products."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from replay.ledger.fields import spelt_out
from replay.ledger.rows import readings

Record = dict[str, Any]

_PRODUCT_IDS = ("sku", "артикул", "product id", "item id", "product code", "id", "code", "код", "código")
_NAMES = ("name", "product name", "title", "product", "item", "название", "наименование", "nombre")
_PRICES = ("price", "unit price", "list price", "price usd", "price eur", "cost", "цена", "precio")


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


def records_in(data: Any) -> Iterator[Record]:
    """Every object in `data`, at any depth."""
    waiting = [data]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            yield item
        if isinstance(item, dict | list):
            waiting.extend(reversed(item.values() if isinstance(item, dict) else item))
