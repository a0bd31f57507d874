"""Numbers written in words."""

import re

from replay.language.numbers import Number
from replay.language.stated.cues import cue_hits
from replay.language.stated.words import words_in
from replay.memo import memo

_WORD = re.compile(r"(?:[^\W\d_]|[\u064b-\u0652])+")
_JOINER = re.compile(r"[ -]|\s(?:and|y|و)\s")


def spelled_numbers(text: str, spanish: bool) -> list[Number]:
    """Runs such as `two hundred and five`. A lone `one` is more often a pronoun or an article, and is left out."""
    if not may_spell_a_number(text):
        return []
    runs: list[tuple[int, int, list[int]]] = []
    for found in _WORD.finditer(text):
        hits = cue_hits(words_in(found[0]), spanish or found[0].lower() != "once")
        if parts := [int(hit.term.name) for hit in hits if hit.term.group == "numbers"][:1]:
            if runs and _JOINER.fullmatch(text, runs[-1][1], found.start()) and max(runs[-1][2][-1], *parts) >= 10:
                start, _, earlier = runs.pop()
                runs.append((start, found.end(), earlier + parts))
            else:
                runs.append((found.start(), found.end(), parts))
    return [Number((start, end), (_total(parts),), 1) for start, end, parts in runs if parts != [1]]


def may_spell_a_number(text: str) -> bool:
    return any(map(_has_number_word, text.split()))


@memo
def _has_number_word(written: str) -> bool:
    hits = (hit for word in words_in(written) if word.isalpha() for hit in cue_hits((word,), word != "once"))
    return any(hit.term.group == "numbers" and hit.term.name != "1" for hit in hits)


def _total(parts: list[int]) -> float:
    thousands = rest = 0
    for part in parts[:8]:
        if part == 1000:
            thousands, rest = thousands + max(rest, 1) * part, 0
        elif part > 1000:
            thousands += part
        else:
            rest = rest * part if part == 100 and 0 < rest < 20 else rest + part
    return float(thousands + rest)
