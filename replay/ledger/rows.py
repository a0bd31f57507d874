"""Product rows as a catalogue or a tool writes them, for the checks that must be exact about a field's path."""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import isclose
from typing import Any, Literal

from replay.importers.values import as_data
from replay.language.folding import fold
from replay.language.numbers import numbers_in
from replay.language.stated.words import normal_key, words_in

Row = dict[str, Any]
Path = tuple[str, ...]
State = Literal["known", "absent", "not_applicable", "not_in_source"]

SKU_KEYS = ("sku", "variantsku", "productsku", "skuid", "skucode", "артикул", "رمزالمنتج", "productcode", "itemcode")
_ID_KEYS = (
    *SKU_KEYS,
    *("itemid", "productid", "itemno", "itemnumber", "partnumber", "article", "mpn", "id", "code", "код", "codigo"),
    *("referencia", "الرمز"),
)
NAME_KEYS = ("name", "productname", "title", "название", "наименование", "nombre", "الاسم")
_YES = frozenset({"true", "yes", "y", "да", "истина", "si", "verdadero", "نعم"})
_NO = frozenset({"false", "no", "none", "нет", "ложь", "falso", "لا", "لا يوجد"})
_NOT_APPLICABLE = frozenset({"n/a", "not applicable", "not_applicable", "неприменимо", "no aplica", "لا ينطبق"})
_UNSTATED = frozenset(
    {"", "-", "–", "—", "?", "null", "nan", "unknown", "not specified", "not_in_source", "tbd", "tba", "#n/a"}
    | {"нет данных", "не указано", "неизвестно", "desconocido", "sin datos", "غير معروف", "غير محدد"}
)
_QUANTITY = re.compile(r"[^\d\s]{0,3} ?\d[\d\s.,٬٫]*(?P<unit>\D{0,8})")
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?[eE][+-]\d{1,2}")  # as spreadsheets write it
_DEEPEST = 12


def key_among(row: Row, names: tuple[str, ...]) -> str | None:
    """The key that is the earliest of `names`, in any spelling."""
    return _key_among(tuple(row), names)


def sku_column(keys: Any) -> str | None:
    return _key_among(tuple(keys), _ID_KEYS)


def sku_key(sku: Any) -> str:
    """One spelling for `CH-210`, `ch210` and `CH 210`. `A-11` and `A1-1` stay apart."""
    return " ".join(words_in(str(sku))) if isinstance(sku, str | int | float) else ""


def rows_in(data: Any, depth: int = _DEEPEST) -> Iterator[tuple[str, Row]]:
    """Each object that has an id, or is filed under one, with that id; the whole before its parts."""
    if isinstance(data, str) and data[:2] in ('{"', "[{"):
        data = as_data(data)
    if depth and isinstance(data, list):
        for item in data:
            yield from rows_in(item, depth - 1)
    elif depth and isinstance(data, dict):
        ids = [data[key] for key in data if normal_key(key) in _ID_KEYS and sku_key(data[key])]
        yield from ((str(each), data) for each in ids)
        columns, cells = data.get("columns"), data.get("rows", data.get("data"))
        if isinstance(columns, list) and isinstance(cells, list):
            named = [dict(zip(map(str, columns), row, strict=False)) for row in cells if isinstance(row, list)]
            yield from rows_in(named, depth - 1)
        for key, value in data.items():
            if isinstance(value, dict) and not ids and any(map(str.isdigit, key)):
                yield key, value
            yield from rows_in(value, depth - 1)


def fields_of(row: Row, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """A row's leaves. A list is one leaf, unless it holds names with values, which are fields."""
    for key, value in row.items():
        inner = as_mapping(value)
        if inner and len(path) < _DEEPEST:
            yield from fields_of(inner, (*path, key))
        else:
            yield (*path, key), value


def as_mapping(value: Any) -> Row | None:
    """An object, one written into a cell as JSON, or `[{"name": "back", "value": "mesh"}]`."""
    if isinstance(value, str) and value[:1] in ("{", "["):
        value = as_data(value)
    if isinstance(value, list) and value and all(isinstance(item, dict) and "value" in item for item in value):
        names = [item.get("name") or item.get("key") or item.get("label") for item in value]
        return {str(name): item["value"] for name, item in zip(names, value, strict=True)} if all(names) else None
    return value if isinstance(value, dict) else None


def state_of(value: Any) -> State:
    """Zero is a value. An empty list or object says nothing."""
    if isinstance(value, str):
        return _state_of_text(value) if len(value) <= 16 else "known" if value.strip() else "not_in_source"
    return "absent" if value is False else "not_in_source" if value in (None, [], {}) or value != value else "known"


def readings(value: Any) -> tuple[float, ...]:
    """What a number, or a text such as `$1,250.00` or `120 kg`, may mean."""
    if not isinstance(value, str):
        return (value,) if type(value) in (int, float) and abs(value) < 1e300 else ()
    if _EXPONENT.fullmatch(value):
        return (float(value),)
    found = numbers_in(value) if _QUANTITY.fullmatch(value.strip()) else []
    sign = -1 if value.lstrip().startswith("-") else 1
    return tuple(sign * reading for reading in found[0].readings) if len(found) == 1 else ()


def same_value(first: Any, second: Any) -> bool:
    """Equal but for spelling: case, spaces, a number's format, a unit that only one names, the order of a list."""
    if isinstance(first, list) or isinstance(second, list):
        ours, theirs = items_of(first), items_of(second)
        return all(any(same_value(a, b) for b in theirs) for a in ours) and len(ours) == len(theirs)
    flags = flag_of(first), flag_of(second)
    if isinstance(first, bool) or isinstance(second, bool) or None not in flags:
        return flags[0] == flags[1]
    if (ours_read := readings(first)) and (theirs_read := readings(second)):
        units = {unit_of(first), unit_of(second)} - {""}
        return len(units) < 2 and any(isclose(a, b, rel_tol=1e-9) for a in ours_read for b in theirs_read)
    return fold(str(first)).split() == fold(str(second)).split()


def items_of(value: Any) -> list[Any]:
    """A list, or one that is written into a cell."""
    value = as_data(value)
    if isinstance(value, str):
        return [item.strip() for item in re.split(r"[;|،]|,(?!\d)", value)]
    return value if isinstance(value, list) else [value]


def flag_of(value: Any) -> bool | None:
    text = "" if value is None else fold(str(value)).strip()
    return True if text in _YES or text == "1" else False if text in _NO or text == "0" else None


def unit_of(value: Any) -> str:
    found = _QUANTITY.fullmatch(value.strip()) if isinstance(value, str) else None
    return fold(found["unit"]).strip(" .") if found else ""


@lru_cache(maxsize=4096)
def _state_of_text(text: str) -> State:
    folded = fold(text).strip()
    if folded in _UNSTATED:
        return "not_in_source"
    return "not_applicable" if folded in _NOT_APPLICABLE else "absent" if folded in _NO else "known"


@lru_cache(maxsize=1024)
def _key_among(keys: tuple[str, ...], names: tuple[str, ...]) -> str | None:
    spelt = {normal_key(key): key for key in reversed(keys)}
    return next((spelt[name] for name in names if name in spelt), None)
