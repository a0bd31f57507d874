"""Find the plain arithmetic that gives a stated value.

Enough operations on enough numbers give any value. So candidates come simplest first, and the search stops once so
many have fallen near the target that the next hit would mean little.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations, islice, permutations, product
from math import floor, log10
from typing import Any

from replay.language.numbers import format_number

Candidate = tuple[float, str, tuple[Any, ...]]  # the result, a format, and its numbers or nested candidates

_CHANCE = 0.12  # the share of the values near the target that the search may cover
_REACH = 60  # amounts
_MOST_COLUMNS = 18
_CENT = 0.011
_ROUNDING_RISK = 0.03  # about the share of wrong values that rounded candidates may explain
_CLOSE = 0.15
_FEWEST_TRIES = 14
_MOST_STEPS = 3000
_MOST_AMOUNTS = 200
_FEW_AMOUNTS = 16  # that are all tried in pairs


@dataclass
class Operands:
    """Each list has the likeliest first."""

    shown: list[float] = field(default_factory=list)  # amounts in the same answer, in their order
    amounts: list[float] = field(default_factory=list)
    quantities: list[float] = field(default_factory=list)
    rates: list[float] = field(default_factory=list)  # in percent
    columns: list[list[float]] = field(default_factory=list)  # amounts that belong together, such as an order's lines
    per_unit: set[float] = field(default_factory=set)  # amounts that are due for each day or piece
    quick: bool = False  # only what the answer itself shows


@dataclass(frozen=True)
class Search:
    derivation: str | None
    thorough: bool = True  # whether the amounts were few enough to try them all
    possible: bool = False  # where none fits: whether a search too wide to trust would find one
    nearest: str | None = None  # where none fits: an early candidate that comes close


def derive(target: float, tolerance: float, operands: Operands, *, simple: bool = False) -> Search:
    """`simple` allows one operation only."""
    grain = max(_grain(target), tolerance * 2)
    allowed = max(_FEWEST_TRIES, _CHANCE * 1.5 * target / grain)
    low, high = target / 2, target * 2
    near: set[float] = set()
    closest, miss = None, target * _CLOSE
    candidates = chain(_sums(operands), _one_step(operands, 6)) if simple else _candidates(operands)
    for candidate in islice(candidates, _MOST_STEPS):
        result = abs(candidate[0])
        if low <= result <= high:
            rounding_is_safe = len(near) * tolerance <= target * _ROUNDING_RISK
            if abs(result - target) <= (tolerance if rounding_is_safe else min(tolerance, _CENT)):
                return Search(_equation(candidate))
            if len(near) < _FEWEST_TRIES and abs(result - target) < miss:
                closest, miss = candidate, abs(result - target) / 2  # a later one must be much closer
            near.add(result // grain)
            if len(near) > allowed:
                break
    thorough = len(operands.amounts) <= _FEW_AMOUNTS
    possible = not thorough and _within_reach(target, tolerance, operands.amounts)
    return Search(None, thorough, possible, _equation(closest) if closest else None)


def _within_reach(target: float, tolerance: float, amounts: list[float]) -> bool:
    """Whether any two of many amounts, or two or three of one, give it. That proves nothing, but forbids a charge."""
    few = amounts[:_REACH]
    results = chain((pair[0] for pair in _pairs(few)), (a * factor for a in few for factor in (2, 3, 1 / 2, 1 / 3)))
    return any(abs(result - target) <= tolerance for result in results)


def derive_rate(target: float, tolerance: float, operands: Operands) -> Search:
    for part, whole in permutations(operands.amounts[:5], 2):
        if any(abs(share * 100 - target) <= tolerance for share in (part / whole, abs(1 - part / whole))):
            return Search(f"{format_number(part)} against {format_number(whole)} = {format_number(target)}%")
    for first, second in permutations(operands.rates[:4], 2):
        for result, sign in ((first + second, "+"), (first - second, "−")):
            if abs(result - target) <= tolerance:
                return Search(f"{format_number(first)}% {sign} {format_number(second)}% = {format_number(target)}%")
    return Search(None)


def _grain(target: float) -> float:
    """How far apart lie the values that are as round as the target."""
    if target != int(target) or target < 1:
        return 0.01
    digits = str(int(target))
    return float(10 ** max(0, min(len(digits) - len(digits.rstrip("0")), floor(log10(target)) - 1)))


def _equation(candidate: Candidate) -> str:
    return f"{_written(candidate)} = {format_number(round(abs(candidate[0]), 2))}"


def _written(candidate: Candidate) -> str:
    _, form, parts = candidate
    written = form.format(*(_written(part) if isinstance(part, tuple) else format_number(part) for part in parts))
    return re.sub(r"\(([\d,.]+)\)", r"\1", written)


def _sum(amounts: Sequence[float]) -> Candidate:
    return sum(amounts), " + ".join(["{}"] * len(amounts)), tuple(amounts)


def _mean(amounts: Sequence[float]) -> Candidate:
    return sum(amounts) / len(amounts), "({}) / {}", (_sum(amounts), len(amounts))


def _candidates(operands: Operands) -> Iterator[Candidate]:
    amounts, quantities, rates = operands.amounts, operands.quantities[:5], operands.rates[:3]
    sums = list(_sums(operands))
    yield from _one_step(operands, 3)
    yield from sums
    yield from ((total[0] - paid, "{} − {}", (total, paid)) for total in sums[:4] for paid in operands.shown[-1:])
    yield from _one_step(operands, 7)
    bases = [*_products(amounts[:4], quantities[:3]), *sums[:6], *_pairs(amounts[:4])]
    yield from (result for base in bases for result in _with_rates(base, rates))
    yield from ((a / q, "{} / {}", (a, q)) for a in amounts[:3] for q in quantities)
    yield from _two_steps(amounts[:4], quantities[:3], sums, operands.per_unit)
    yield from (_mean(column) for column in operands.columns[:2] if len(column) <= 50)
    yield from _one_step(operands, 16)
    yield from ((a / q, "{} / {}", (a, q)) for a in amounts[:4] for q in quantities)
    yield from (_sum(three) for three in combinations(amounts[:7], 3))
    yield from (pair for a in amounts[:2] for b in amounts[16:_MOST_AMOUNTS] for pair in _pairs([a, b]))
    yield from _two_steps(amounts[:7], quantities, sums, operands.per_unit)
    yield from _long_chains(amounts[:5], quantities[:4], rates)


def _one_step(operands: Operands, width: int) -> Iterator[Candidate]:
    amounts = operands.amounts[:width]
    yield from _products(amounts, operands.quantities[: min(width, 6)])
    yield from _pairs(amounts)
    for amount in amounts:
        yield from _with_rates((amount, "{}", (amount,)), operands.rates[:3])


def _products(amounts: list[float], quantities: list[float]) -> Iterator[Candidate]:
    return ((q * a, "{} × {}", (q, a)) for q in quantities for a in amounts)


def _pairs(amounts: list[float]) -> Iterator[Candidate]:
    for a, b in combinations(amounts, 2):
        yield a + b, "{} + {}", (a, b)
        yield abs(a - b), "{} − {}", (max(a, b), min(a, b))


def _sums(operands: Operands) -> Iterator[Candidate]:
    """Runs of the amounts shown, and whole columns."""
    shown = operands.shown[-12:]
    yield from (_sum(shown[start:]) for start in range(len(shown) - 2, -1, -1))
    yield from (_sum(column) for column in operands.columns[:_MOST_COLUMNS] if 1 < len(column) <= 50)
    yield from (_sum(shown[start:end]) for end in range(len(shown) - 1, 2, -1) for start in range(end - 2))


def _with_rates(base: Candidate, rates: list[float]) -> Iterator[Candidate]:
    for rate in rates:
        share = rate / 100
        yield base[0] * (1 + share), "({}) + {}%", (base, rate)
        yield base[0] * (1 - share), "({}) − {}%", (base, rate)
        yield base[0] * share, "{1}% of ({0})", (base, rate)
    for off, on in permutations(rates, 2):
        yield base[0] * (1 - off / 100) * (1 + on / 100), "(({}) − {}%) + {}%", (base, off, on)


def _two_steps(
    amounts: list[float], quantities: list[float], sums: list[Candidate], per_unit: set[float]
) -> Iterator[Candidate]:
    for q, (a, b) in product(quantities, permutations(amounts, 2)):
        if not per_unit.issuperset((a, b)):
            yield q * a + b, "{} × {} + {}", (q, a, b)
            yield q * a - b, "{} × {} − {}", (q, a, b)
        if a > b:
            yield q * (a + b), "{} × ({} + {})", (q, a, b)
            yield q * (a - b), "{} × ({} − {})", (q, a, b)
    for (p, q), (a, b) in product(combinations(quantities, 2), permutations(amounts, 2)):
        yield p * a + q * b, "{} × {} + {} × {}", (p, a, q, b)
    yield from ((p * q * a, "{} × {} × {}", (p, q, a)) for p, q in combinations(quantities, 2) for a in amounts)
    for total in sums[:8]:
        yield from ((q * total[0], "{} × ({})", (q, total)) for q in quantities)
        yield from ((total[0] + a, "{} + {}", (total, a)) for a in amounts if a not in total[2] or a not in per_unit)
        yield from ((total[0] - a, "{} − {}", (total, a)) for a in amounts)
    for a, b, c in permutations(amounts[:5], 3):
        if a > b:
            yield a + b - c, "{} + {} − {}", (a, b, c)


def _long_chains(amounts: list[float], quantities: list[float], rates: list[float]) -> Iterator[Candidate]:
    yield from ((a / 2, "{} / 2", (a,)) for a in amounts[:2])
    for (whole, part), (a, b) in product(permutations(quantities, 2), permutations(amounts[:3], 2)):
        if whole > part and a < b:  # some months at an introductory price, and the rest at the full one
            yield part * a + (whole - part) * b, "{} × {} + {} × {}", (part, a, whole - part, b)
    for a, rate in product(amounts, rates):
        yield a / (1 + rate / 100), "{} before {}%", (a, rate)
        yield a - a / (1 + rate / 100), "the {1}% within {0}", (a, rate)
        yield a * rate / 1200, "{1}% of {0} / 12", (a, rate)
    for base in [*((a, "{}", (a,)) for a in amounts), *_products(amounts, quantities)]:
        for taxed in _with_rates(base, rates):
            yield from ((taxed[0] + fee, "{} + {}", (taxed, fee)) for fee in amounts if fee not in base[2])
    for base in _two_steps(amounts[:4], quantities[:3], [], set()):
        yield from _with_rates(base, rates)
        yield from ((base[0] + fee, "{} + {}", (base, fee)) for fee in amounts if fee not in base[2])
    yield from ((a / q * p, "{} / {} × {}", (a, q, p)) for a in amounts[:3] for p, q in permutations(quantities, 2))
    yield from ((a * b, "{} × {}", (a, b)) for a, b in combinations(amounts, 2))
    yield from ((a / b, "{} / {}", (a, b)) for a, b in permutations(amounts, 2) if b)
    yield from ((pair[0] / q, "({}) / {}", (pair, q)) for pair in _pairs(amounts) for q in quantities)
