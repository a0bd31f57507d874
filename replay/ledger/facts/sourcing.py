"""Whether a stated number is one that the evidence has, perhaps rounded or in another unit."""

from replay.language.stated.values import Value
from replay.ledger.facts.book import Facts

_CENT = 0.011


def in_sources(facts: Facts, index: int, value: Value) -> bool:
    number = value.readings[0]
    scales = {"money": (0.01, 0.001) if value.unit == "cent" else (100,), "percent": (0.01,)}.get(value.kind, ())
    forms = [*value.readings, *(round(number * scale, 6) for scale in scales)]
    if len(facts.unsourced(forms, index)) < len(set(forms)):
        return True
    if any(not piece.source.spelled.isdisjoint(forms) for piece in facts.recent(index, "user")[:6]):
        return True
    if value.kind == "stock" and any(number in piece.source.counts for piece in facts.recent(index, "tool")):
        return True
    slack = max(tolerance(value), 0.999 if value.step == 1 and number >= 100 else 0)  # cents may just be dropped
    if slack > _CENT:
        sources = [piece.source for piece in facts.recent(index, "tool", "user", "system")]
        rounded = "about" in value.cues or value.step > 1
        if any(
            abs(held - number) <= slack
            for source in sources
            for held in (source.numbers if rounded else source.fractions)
        ):
            return True
    return number in facts.tool_notes.numbers


def tolerance(value: Value) -> float:
    """Rounding to the last digit written; further where the text says `about`."""
    number = value.readings[0]
    if "about" in value.cues:
        digits = str(int(number))
        roundness = 10 ** (len(digits) - len(digits.rstrip("0")))
        return float(max(value.step, min(roundness, number * 0.06), number * 0.01))
    return value.step * (0.5 if value.step >= 0.1 else 1.001)
