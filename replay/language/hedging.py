"""Whether a reply declines, hedges or admits a gap in its source: `hedging.toml` in each pack."""

from replay.language.cues import cue
from replay.language.folding import fold
from replay.language.stated.cues import cues_in, is_spanish
from replay.language.stated.words import words_in


def declines(text: str) -> bool:
    """It says that it cannot do or tell something, or that the source lacks it."""
    return bool(cue("hedging", "declines").search(fold(text)))


def hedges(text: str) -> bool:
    return declines(text) or bool(cue("hedging", "doubts").search(fold(text)))


def admits_a_gap(text: str) -> bool:
    return declines(text) or "unknown" in cues_in(words_in(text), is_spanish(text))
