"""What a number is, by the words on either side of it."""

import re
from functools import lru_cache
from typing import Literal

from replay.language.stated.cues import cue_hits, cues_in
from replay.language.stated.words import words_in

Kind = Literal["money", "stock", "percent", "measure", "id", "number"]

_NEAR = re.compile(r"[^,،;:.!?؟()|\n—–]*")


@lru_cache(maxsize=4096)
def classify(before: str, after: str, follows: bool, crowded: bool, spanish: bool) -> tuple[Kind, str, frozenset[str]]:
    """`follows` and `crowded` say that another number comes before, or close after, and may own a currency sign."""
    sign, cues = read_before(before, spanish)
    near = _NEAR.match(after.replace(".", " ", 1) if re.match(r" ?\w{1,2}\.\w", after) else after)
    words = words_in(near[0] if near else "")[:5]
    hits = cue_hits(words, spanish)
    first = {hit.term.group: hit.term.name for hit in hits if hit.start == 0}
    later = cues_in(words, spanish)
    if ("percent" in later and words[0] == "%") or first.get("cues") == "percent":
        return "percent", "%", cues | later
    if sign and not (follows and before[-1:].isspace() and len(words_in(before)) == 1):
        return "money", sign, cues
    if "currencies" in first and not (crowded and after[0].isspace() and not after[-1].isspace()):
        return "money", first["currencies"], cues
    unit = first.get("units", "")
    if unit == "abstract":
        return "number", "", cues
    if (unit in ("gb", "minute") and "stock" in later) or (unit in ("gb", "minute", "sqm") and "stock" in cues):
        return "stock", unit, cues
    if unit and unit not in ("piece", "seat", "room"):
        return "measure", unit, cues
    ends = not words or first.get("cues") in ("link", "stock")
    if not unit and ("ordinal" in cues or "month" in cues_in(words[:3], spanish)):
        return "number", "", cues | {"ordinal"}
    if "holds" in cues and not unit:
        return "measure", "person", cues
    if "stock" in later or "stock" in cues or ("have" in cues and (unit == "piece" or not words)):
        return ("money" if "price" in cues and ends else "stock"), unit or ("piece" if ends else ""), cues
    if ends and cues & {"price", "total"} and "ordinal" not in cues and "×" not in after[:3]:
        return "money", "", cues
    return ("measure" if unit in ("seat", "room") else "number"), unit, cues


@lru_cache(maxsize=4096)
def read_before(text: str, spanish: bool) -> tuple[str, frozenset[str]]:
    """The currency that stands right before a value, and the cues of its last few words."""
    words = words_in(re.split(r"[,،;.!?؟|\n]\s|\0", text)[-1])[-5:]
    hits = cue_hits(words, spanish)
    signs = [hit.term.name for hit in hits if hit.term.group == "currencies" and hit.end == len(words)]
    last = len(words) - bool(signs)
    cues = {hit.term.name for hit in hits if hit.term.group == "cues"}
    adjacent = {hit.term.name for hit in hits if hit.end >= last}
    cues -= {"bound", "holds", "per", "have"} - adjacent
    if adjacent & {"month", "variant"}:
        cues.add("ordinal")
    if "identifier" in adjacent or ("identifier" in cues and "is" in adjacent):
        cues.add("label")
    is_sign = signs and len(words[-1]) <= (3 if words[-1].isascii() else 1)  # `$` and `AED` lead; `руб` follows
    return (signs[0] if is_sign else ""), frozenset(cues)
