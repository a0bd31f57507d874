"""Lists of cue words from the packs, joined across languages and matched on folded text."""

import re
from functools import cache

from replay.language.folding import fold
from replay.language.identify import PACKS, read_toml

_ARABIC_CLITICS = "(?:[وف]?(?:[بكل]?ال|لل|[بل])?)"


@cache
def _lists(topic: str, language: str) -> dict[str, list[str]]:
    """The packs' `TOPIC.toml`. Its entries are phrases, in which `*` stands for the rest of a word."""
    lists: dict[str, list[str]] = {}
    for file in sorted(PACKS.glob(f"{language}/{topic}.toml")):
        for name, phrases in read_toml(file.parent.name, file.name).items():
            lists.setdefault(name, []).extend(phrase.strip() for phrase in fold(phrases).split(","))
    return lists


@cache
def cue(topic: str, name: str, language: str = "*") -> re.Pattern[str]:
    phrases = sorted(_lists(topic, language).get(name, []), key=len, reverse=True)
    choices = "|".join(re.escape(phrase).replace(r"\*", r"\w*") for phrase in phrases)
    return re.compile(rf"(?<!\w){_ARABIC_CLITICS}(?:{choices or '(?!)'})(?!\w)")
