"""Get at values in records whose shape is not certain."""

import json
import warnings
from typing import Any

import msgspec

Data = dict[str, Any]

# What reading a record of an unexpected shape raises.
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)

_LONGEST_LITERAL = 200_000  # characters; Python's parser needs some hundred bytes for each


def first(record: Any, *keys: str) -> Any:
    """The value of the first key that has one. Dumped models hold every key, mostly null."""
    if isinstance(record, dict):
        for key in keys:
            value = record.get(key)
            if value is not None and value != "":
                return value
    return None


def misshape(error: Exception) -> str:
    """One of `MISSHAPEN`, in words for the owner of the log."""
    if isinstance(error, KeyError):
        return f"the field {error} is missing"
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return str(error) if isinstance(error, ValueError) else f"a field is not of the type that the format has ({error})"


def inside(record: Any, *path: str) -> Data:
    """The object at the end of a path of keys, or an empty one."""
    for key in path:
        record = record.get(key) if isinstance(record, dict) else None
    return record if isinstance(record, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None or value == "" else [value]


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False, default=str)


def as_data(value: Any) -> Any:
    """Unwrap JSON or a Python literal from text, however often it was quoted. Other values come back as they are."""
    while isinstance(value, str) and value.lstrip()[:1] in ("{", "[", '"'):
        try:
            value = load_json(value)
        except (ValueError, RecursionError):
            return _literal(value)
    return value


def load_json(written: str | bytes) -> Any:
    try:
        return msgspec.json.decode(written)
    except (msgspec.DecodeError, UnicodeEncodeError):  # the faster, but takes no NaN, byte-order mark or lone surrogate
        text = written if isinstance(written, str) else written.decode("utf-8-sig")
    return without_surrogates(json.loads(text), text)


def without_surrogates(value: Any, written: str) -> Any:
    """A lone surrogate can be neither printed nor stored, so it becomes `?`."""
    if "\\ud" in written or "\\uD" in written:
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    return value


def present(**fields: Any) -> Data:
    return {key: value for key, value in fields.items() if value is not None}


def _literal(text: str) -> Any:
    import ast

    if len(text) > _LONGEST_LITERAL:
        return text
    try:
        with warnings.catch_warnings(action="ignore"):
            return load_json(json.dumps(ast.literal_eval(text.strip())))
    except (*MISSHAPEN, SyntaxError, MemoryError):
        return text
