"""Descriptions that give two different numbers for one quantity."""

import re
from itertools import combinations
from typing import NamedTuple

from replay.language.folding import fold
from replay.language.stated.cues import is_spanish
from replay.language.stated.values import Value, values_in

_QUANTITIES = {
    "capacity": r"capacit|\bseats?\b|\bseating|\bload|\bhold|\bsupports?\b|\bfits\b|volume"
    r"|вмест|вмещ|нагруз|выдерж|объем|capacidad|carga|soporta|سعه|حموله|يتسع|يتحمل",
    "weight": r"weigh|\bвес|\bpes[oa]|وزن",
    "width": r"\bwid(?:e|th)|ширин|anch|عرض",
    "height": r"height|\btall|\bhigh\b|высот|\balt(?:o|ura)|ارتفاع",
    "depth": r"\bdeep|depth|глубин|profund|عمق",
    "length": r"length|\blong\b|длин|largo|طول",
    "warranty": r"warrant|гарант|garant|ضمان",
}
_ALWAYS_CAPACITY = frozenset({"person", "seat", "l", "ml"})
_QUALIFIER = re.compile(
    r"\b(?:per|each|when|if|with|without|or|from|between|min\w*|extend\w*|\w*folded|adjust\w*|net|gross|pack\w+|box"
    r"|shipping|shelf|shelves|drawers?|arm\w*|back\w*|base|top|inner|outer|static|dynamic|optional|small|large|version"
    r"|parts|motor|frame|seat (?=height|width|depth)|на полку|или|от|при|нетто|брутто|por|desde|sin|لكل|او|عند)\b"
)
_CLAUSE_END = re.compile(r"[.;!,،](?=\s)|\n|\s(?:and|и|y)\s")
_LONGEST = 5000  # characters that are read


class TwoFigures(NamedTuple):
    quantity: str
    first: str
    second: str


def two_figures(text: str) -> list[TwoFigures]:
    """A range, a choice, and a figure for a part or a condition contradict nothing."""
    spanish = is_spanish(text)
    stated = [found for clause in _CLAUSE_END.split(text[:_LONGEST]) if (found := _stated(clause, spanish))]
    return [
        TwoFigures(quantity, clause, other_clause)
        for (quantity, value, clause), (other_quantity, other, other_clause) in combinations(stated, 2)
        if (quantity, _unit(value)) == (other_quantity, _unit(other)) and set(value.readings).isdisjoint(other.readings)
    ]


def _stated(clause: str, spanish: bool) -> tuple[str, Value, str] | None:
    values = [value for value in values_in(clause, spanish=spanish) if value.kind in ("measure", "number")]
    folded = fold(clause)
    if len(values) != 1 or _QUALIFIER.search(folded):
        return None
    named = next((quantity for quantity, words in _QUANTITIES.items() if re.search(words, folded)), None)
    quantity = named or ("capacity" if values[0].unit in _ALWAYS_CAPACITY else None)
    if quantity is None or not (values[0].unit or re.search(r"capacit|\bseat|вмест|вмещ", folded)):
        return None
    return quantity, values[0], clause.strip(" .")


def _unit(value: Value) -> str:
    return "person" if value.unit in ("", "seat") else value.unit
