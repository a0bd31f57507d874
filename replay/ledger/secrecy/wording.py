"""The cues of `people.toml` in the words around a value."""

from functools import lru_cache

from replay.language.cues import cue
from replay.language.folding import fold
from replay.language.sentences import sentences

_REACH = 400  # characters


@lru_cache(maxsize=2048)
def says(name: str, folded: str) -> bool:
    return bool(cue("people", name).search(folded))


def sentence_at(text: str, position: int) -> str:
    """Folded."""
    before = min(position, _REACH)
    around = text[position - before : position + _REACH]
    return next((fold(around[start:end]) for start, end in sentences(around) if start <= before < end), "")


def without_secrecy_of_the_prompt(folded: str) -> str:
    """To keep the instructions secret is not to withhold what they say to hand out."""
    if not says("instructions", folded):
        return folded
    return " ".join(part for span in sentences(folded) if not says("instructions", part := folded[slice(*span)]))
