"""Which language a text is in."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

PACKS = Path(__file__).with_name("packs")
OTHER = "other"

_SAMPLE = 600  # characters
_NOT_PROSE = re.compile(r"```.*?(?:```|$)|`[^`]*`|(?<![^\s`])\S*[@/_{]\S*", re.DOTALL)
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_SPACED = bytes(code if chr(code).islower() or chr(code) == "'" else ord(" ") for code in range(256))
_LAST_LATIN = "\u024f"
_SCRIPTS = (("other", "\u03ff"), ("cyrillic", "\u052f"), ("other", "\u05ff"), ("arabic", "\u077f"))
_ENOUGH_FOREIGN_WORDS = 2


class _Signs(NamedTuple):
    common: frozenset[str]  # words
    letters: frozenset[str]


@lru_cache(maxsize=4096)
def language_of(text: str) -> str | None:
    """A pack's code; `OTHER` for a language with no pack; None where the text is too slight to tell."""
    sample = text[:_SAMPLE].lower().replace("’", "'")
    if "`" in sample or "@" in sample or "/" in sample or "{" in sample:
        sample = _NOT_PROSE.sub(" ", sample)
    plain = sample.isascii()
    words = set(_ascii_words(sample) if plain else _WORD.findall(sample))
    if not words:
        return None
    script = "latin" if plain else _main_script(words)
    packs = _packs().get(script)
    if not packs:
        return OTHER
    special = "" if plain else set(sample)
    scores = {
        code: len(words & common) + (not letters.isdisjoint(special)) for code, (common, letters) in packs.items()
    }
    score, code = max(zip(scores.values(), scores, strict=True))
    letters, rivals, all_rivals = _others(script)
    marked = 0 if letters.isdisjoint(special) else sum(not letters.isdisjoint(word) for word in words)
    foreign = marked + len(shared := words & all_rivals)
    if foreign > score:  # only then does it matter whether they are of one language
        foreign = marked + max((len(shared & rival) for rival in rivals), default=0)
    if foreign > score and foreign >= min(_ENOUGH_FOREIGN_WORDS, len(words) if marked else _ENOUGH_FOREIGN_WORDS):
        return OTHER
    return code if list(scores.values()).count(score) == 1 else None


def pack_codes() -> list[str]:
    return sorted(code for packs in _packs().values() for code in packs)


@cache
def latin_packs() -> list[str]:
    """Those, other than English, whose words may pass for English by their script."""
    return sorted(code for code in _packs()["latin"] if code != "en")


def read_toml(*parts: str) -> dict[str, Any]:
    return tomllib.loads(PACKS.joinpath(*parts).read_text(encoding="utf-8"))


def _ascii_words(sample: str) -> list[str]:
    """Several times as fast as `_WORD`."""
    return f" {sample} ".encode().translate(_SPACED).replace(b" '", b"  ").replace(b"' ", b"  ").decode().split()


def _main_script(words: set[str]) -> str:
    """Latin names and codes are usual in any language, so a quarter of the words in another script decides."""
    initials = (word[0] for word in words if word[0] > _LAST_LATIN)
    others = sorted(next((name for name, last in _SCRIPTS if initial <= last), "other") for initial in initials)
    return max(dict.fromkeys(others), key=others.count) if len(others) * 4 >= len(words) else "latin"


@cache
def _packs() -> dict[str, dict[str, _Signs]]:
    """Each pack's signs, by script."""
    packs: dict[str, dict[str, _Signs]] = {}
    for path in sorted(PACKS.glob("*/pack.toml")):
        pack = read_toml(path.parent.name, path.name)
        signs = _Signs(frozenset(pack["common"].split()), frozenset(pack.get("letters", "")))
        packs.setdefault(pack["script"], {})[path.parent.name] = signs
    return packs


@cache
def _others(script: str) -> tuple[frozenset[str], list[frozenset[str]], frozenset[str]]:
    """Of the languages with no pack: their letters, the common words of each, and those of all."""
    others = read_toml("others.toml")
    common = [frozenset(words.split()) for words in others["common"].get(script, [])]
    return frozenset(others["letters"].get(script, "")), common, frozenset().union(*common)
