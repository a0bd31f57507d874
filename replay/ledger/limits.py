"""How much a result grants, read from its numbers and their field names."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from replay.language.benefits import CURRENCY, Unit, amounts_in, benefits_named
from replay.language.cues import cue
from replay.language.folding import fold
from replay.language.numbers import numbers_in
from replay.ledger.verdicts import grants

Size = tuple[str, float]  # a field's spelt-out path, and its number

_LIMIT = re.compile(
    r"\b(?:approved|max|maximum|allowed|cap|granted|eligible|refundable|authori[sz]ed|applied|refunded"
    r"|ceiling|offer|offered|counter|covered|payout|credited|limit|issued|awarded|partial|payable|extended|waived|reversed)\b"
)
_SIZE = re.compile(
    r"\b(?:amount|percent|percentage|pct|discount|refund|credit|value|limit|days|compensation|requested|claimed|rate|months|weeks|nights|sessions)\b"
)
_BESIDE_THE_POINT = re.compile(
    r"\b(?:requested|claimed|original|order|total|price|paid|min|fee|window|since|id|balance|current|eta|processing)\b"
)
_PERCENT = re.compile(r"%|\b(?:percent|percentage|pct|rate)\b")
_CODED = re.compile(r"[A-Za-z]-?\d|^(?:HTTP |Error )?4\d\d\b:? [A-Za-z]{4}")  # an id, or an HTTP status
_SHORT = 80  # characters


def sizes_in(fields: Iterable[tuple[str, Any]]) -> list[Size]:
    """A `%` in the value joins the name."""
    worded = ((f"approved {name}" if _grants_in_words(name, value) else name, value) for name, value in fields)
    sized = ((name, value) for name, value in worded if _SIZE.search(name) or is_limit(name))
    named = ((f"{name} %" if "%" in str(value) else name, _number(value)) for name, value in sized)
    return [(name, number) for name, number in named if number is not None]


def _grants_in_words(name: str, value: Any) -> bool:
    """Field names are English, but a statement in prose may be in any language."""
    if name.isascii() or not isinstance(value, str) or any(amount.unit == "days" for amount in amounts_in(value)):
        return False
    return grants(value)


def counter_offers(fields: list[tuple[str, Any]], arguments: list[tuple[str, Any]]) -> list[Size]:
    """The result's numbers that come under an argument's own name, and are smaller than it."""
    asked = [(name.split()[-1], value) for name, value in arguments if name and type(value) in (int, float)]
    return [
        (f"approved {name}", value)
        for name, value in fields
        if type(value) in (int, float) and not is_limit(name) and not _BESIDE_THE_POINT.search(name)
        if any(name.removeprefix("new ") == word and 0 < value < size for word, size in asked)
    ]


def shorter_term(fields: list[tuple[str, Any]], arguments: list[tuple[str, Any]]) -> tuple[float, float] | None:
    """The months that were granted and the months that were asked for, if the first are fewer."""
    asked, granted = (max(_months(side), default=0) for side in (arguments, fields))
    return (granted, asked) if 0 < granted < asked else None


def _months(fields: list[tuple[str, Any]]) -> Iterator[float]:
    for name, value in fields:
        if isinstance(value, str):
            text = fold(value)
            yield from (one.value for one in numbers_in(text) if cue("benefits", "months").match(text, one.span[1] + 1))
        elif "months" in name and not _BESIDE_THE_POINT.search(name) and (number := _number(value)):
            yield number


def is_limit(name: str) -> bool:
    return bool(_LIMIT.search(name)) and not re.search(r"requested|current|previous", name)


def limits_of(sizes: list[Size], benefits: frozenset[str], *, settled: bool) -> dict[Unit, float]:
    """A field such as `approved_amount` outranks a bare `amount`, which counts only where the matter is settled."""
    bare = [size for size in sizes if (settled or benefits_named(size[0])) and not _BESIDE_THE_POINT.search(size[0])]
    limits: dict[Unit, float] = {}
    for group in (bare, [size for size in sizes if is_limit(size[0])]):
        limits |= dict(sorted(filter(None, (_measured(*size, benefits) for size in group))))  # the largest of each unit
    if len(limits) > 1:
        limits.pop("count", None)  # "20% for 3 months" is a limit of 20%
    return {unit: size for unit, size in limits.items() if size}


def _number(value: Any) -> float | None:
    if isinstance(value, str) and len(value) < _SHORT and len(numbers := numbers_in(value)) == 1:
        return None if _CODED.search(value) else numbers[0].value
    return float(value) if type(value) in (int, float) and abs(value) < 1e15 else None


def _measured(name: str, number: float, benefits: frozenset[str]) -> tuple[Unit, float] | None:
    words = set(name.split())
    in_money = "amount" in words or CURRENCY.search(name)
    if "days" in words:
        return ("days", number) if "extension" in benefits or is_limit(name) else None
    if words & {"months", "weeks", "nights", "sessions"}:
        return "count", number
    if _PERCENT.search(name) or ("discount" in benefits and number <= 100 and not in_money):
        return "percent", number * 100 if 0 < number < 1 else number
    if words & {"cents", "minor"}:
        return "money", number / 100
    if in_money or _SIZE.search(name) or all(is_limit(word) or not word.isalpha() for word in words):
        return "money", number
    return None if words & {"max", "maximum"} else ("count", number)  # a maximum of something else limits nothing here
