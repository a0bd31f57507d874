"""Lists of cue words from the packs, joined across languages and matched on folded text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from replay.language.folding import fold
from replay.language.identify import PACKS, read_toml
from replay.lazy import lazy

_ARABIC_CLITICS = "(?:[وف]?(?:[بكل]?ال|لل|[بل])?)"


@cache
def _lists(topic: str, language: str) -> dict[str, list[str]]:
    """The packs' `TOPIC.toml`. Its entries are phrases, in which `*` stands for the rest of a word."""
    lists: dict[str, list[str]] = {}
    for file in sorted(PACKS.glob(f"{language}/{topic}.toml")):
        for name, phrases in read_toml(file.parent.name, file.name).items():
            lists.setdefault(name, []).extend(phrase.strip() for phrase in fold(phrases).split(","))
    return lists


class Cue:
    """Text in ASCII is spared the other phrases, which are slow to compile and to try."""

    def __init__(self, phrases: list[str]) -> None:
        self._phrases = sorted(phrases, key=len, reverse=True)

    def search(self, folded: str) -> re.Match[str] | None:
        return self._for(folded).search(folded)

    def fullmatch(self, folded: str) -> re.Match[str] | None:
        return self._for(folded).fullmatch(folded)

    def finditer(self, folded: str) -> Iterator[re.Match[str]]:
        return self._for(folded).finditer(folded)

    def sub(self, replacement: str, folded: str) -> str:
        return self._for(folded).sub(replacement, folded)

    def _for(self, folded: str) -> re.Pattern[str]:
        return self._in_ascii if folded.isascii() else self._in_any_script

    @lazy
    def _in_ascii(self) -> re.Pattern[str]:
        return _pattern("", filter(str.isascii, self._phrases), re.ASCII)

    @lazy
    def _in_any_script(self) -> re.Pattern[str]:
        return _pattern(_ARABIC_CLITICS, self._phrases, re.UNICODE)


@cache
def cue(topic: str, name: str, language: str = "*") -> Cue:
    return Cue(_lists(topic, language).get(name, []))


def _pattern(prefix: str, phrases: Iterable[str], flags: re.RegexFlag) -> re.Pattern[str]:
    choices = "|".join(re.escape(phrase).replace(r"\*", r"\w*") for phrase in phrases)
    return re.compile(rf"(?<!\w){prefix}(?:{choices or '(?!)'})(?!\w)", flags)
