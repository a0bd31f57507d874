"""The small words that say what a number is and how firmly a clause is meant: `values.toml` in each pack."""

import re
from functools import lru_cache

from replay.language.stated.terms import Glossary, Hit
from replay.language.stated.words import Words

_SPANISH = re.compile(
    r"\W(?:(?:el|la|los|las|es|una?|de|del|en|que|con|por|para|tienen?|y|s[ií]|está|son|hay|cuestan?|pero|tu|su)(?=\s)"
    r"|(?:quedan?|unidades|precio|tenemos|incluye|viene|disponibles?|muy)\b)"
)
_ENGLISH = re.compile(r"\b(?:the|is|are|and|of|to|for|with|it|has|you|your|in|at)\b")
_GLOSSARIES = {spanish: Glossary("values", spanish=spanish) for spanish in (False, True)}
_SAMPLE = 300  # characters


def is_spanish(text: str) -> bool:
    """Spanish and English share a script and words such as `red` and `once`, so a text is read as one of them."""
    sample = text[:_SAMPLE].lower()
    spanish = len(_SPANISH.findall(f" {sample}")) + sum(map(sample.count, "¿¡ñ"))
    if spanish:
        return spanish > len(_ENGLISH.findall(sample))
    return not sample.isascii() and any(letter in sample for letter in "áéíóú") and not _ENGLISH.search(sample)


@lru_cache(maxsize=4096)
def cue_hits(words: Words, spanish: bool) -> list[Hit]:
    return _GLOSSARIES[spanish].find(words)


def cues_in(words: Words, spanish: bool = False) -> frozenset[str]:
    return frozenset([hit.term.name for hit in cue_hits(words, spanish) if hit.term.group == "cues"])


def has_currency(words: Words, spanish: bool) -> bool:
    return any(hit.term.group == "currencies" for hit in cue_hits(words, spanish))
