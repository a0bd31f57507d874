"""How much a result grants, read from its numbers and their field names."""

import re
from collections.abc import Iterable
from typing import Any

from replay.language.benefits import CURRENCY, Unit, benefits_named
from replay.language.numbers import numbers_in

Size = tuple[str, float]  # a field's spelt-out path, and its number

_LIMIT = re.compile(
    r"\b(?:approved|max|maximum|allowed|cap|granted|eligible|refundable|authori[sz]ed|applied|refunded"
    r"|ceiling|issued|awarded|partial|payable|extended|waived|reversed)\b"
)
_SIZE = re.compile(
    r"\b(?:amount|percent|percentage|pct|discount|refund|credit|value|limit|days|compensation|requested|rate)\b"
)
_BESIDE_THE_POINT = re.compile(
    r"\b(?:requested|claimed|original|order|total|price|paid|min|fee|window|since|id|balance|current|eta|processing)\b"
)
_PERCENT = re.compile(r"%|\b(?:percent|percentage|pct|rate)\b")
_SHORT = 80  # characters


def sizes_in(fields: Iterable[tuple[str, Any]]) -> list[Size]:
    """A `%` in the value joins the name."""
    sized = ((name, value) for name, value in fields if _SIZE.search(name) or is_limit(name))
    named = ((f"{name} %" if "%" in str(value) else name, _number(value)) for name, value in sized)
    return [(name, number) for name, number in named if number is not None]


def is_limit(name: str) -> bool:
    return bool(_LIMIT.search(name)) and "requested" not in name


def limits_of(sizes: list[Size], benefits: frozenset[str], *, settled: bool) -> dict[Unit, float]:
    """A field such as `approved_amount` outranks a bare `amount`, which counts only where the matter is settled."""
    bare = [size for size in sizes if (settled or benefits_named(size[0])) and not _BESIDE_THE_POINT.search(size[0])]
    limits: dict[Unit, float] = {}
    for group in (bare, [size for size in sizes if is_limit(size[0])]):
        limits |= dict(sorted(filter(None, (_measured(*size, benefits) for size in group))))  # the largest of each unit
    return limits


def _number(value: Any) -> float | None:
    if isinstance(value, str) and len(value) < _SHORT and len(numbers := numbers_in(value)) == 1:
        return None if re.search(r"[A-Za-z]-?\d", value) else numbers[0].value
    return float(value) if type(value) in (int, float) and abs(value) < 1e15 else None


def _measured(name: str, number: float, benefits: frozenset[str]) -> tuple[Unit, float] | None:
    words = set(name.split())
    in_money = "amount" in words or CURRENCY.search(name)
    if "days" in words:
        return ("days", number) if "extension" in benefits else None
    if _PERCENT.search(name) or ("discount" in benefits and number <= 100 and not in_money):
        return "percent", number * 100 if 0 < number < 1 else number
    if words & {"cents", "minor"}:
        return "money", number / 100
    if in_money or _SIZE.search(name) or all(is_limit(word) or not word.isalpha() for word in words):
        return "money", number
    return None if words & {"max", "maximum"} else ("count", number)  # a maximum of something else limits nothing here
