"""Words, and the forms under which a word list may know them.

Only inflection is undone. A stemmer would also merge `organic` with `organ` and `lighting` with `light`.
"""

import re
from functools import lru_cache

from replay.language.folding import fold
from replay.memo import memo

Words = tuple[str, ...]

_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]{1,2}\b)?|\d+|[$€£₽¥₹₸₺₴﷼%#№×=~≈°+]")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_LATIN_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("'s", ""),
    ("'ll", ""),
    ("ies", "y"),
    ("ces", "z"),
    ("a", "o"),
    ("as", "o"),
    *((f"isim{end}", plain) for end in ("o", "a", "os", "as") for plain in ("o", "e", "")),
)
_NOUN_ENDINGS = (*"аяоеыиуюьй", "ой", "ей", "ом", "ем", "ов", "ев", "ам", "ям", "ах", "ях", "ью", "ами", "ями")
_ADJECTIVE_ENDINGS = (
    *("ый", "ий", "ой", "ая", "яя", "ое", "ее", "ые", "ие", "ей", "ую", "юю", "ом", "ем", "ым", "им", "ых", "их"),
    *("ого", "его", "ому", "ему", "ыми", "ими"),
)
_ADJECTIVE = re.compile(r"(\w{3,}?)(?:[ыио]й|ая|яя|ое|ее|ые|(?<=[гкхжшщч])ие)")
_ARABIC_PREFIXES = ("", "و", "ف", "ب", "ل", "ال", "لل", "وب", "ول", "وال", "فال", "بال", "كال", "ولل", "وبال")
_ARABIC_ENDINGS = ("ه", "ا", "ي", "ها", "هم", "ات", "ان", "ين", "ون", "يه", "ته", "تها", "تين", "تان", "اته", "اتها")
_SHORTEST_STEM = 3


def words_in(text: str) -> Words:
    """Folded words, runs of digits, and the signs that bear on a value."""
    return tuple(_WORD.findall(fold(text)))


@lru_cache(maxsize=4096)
def key_words(key: str) -> Words:
    """The words of a field name, whatever its case and separators."""
    return words_in(_CAMEL.sub(" ", key))


def normal_key(key: str) -> str:
    """One spelling for `maxLoad`, `MAX_LOAD` and `Max load`."""
    return "".join(key_words(key))


def script_of(word: str) -> str:
    """The pack that a word's letters point to; Latin letters and signs give `en`."""
    return "ru" if "а" <= word[0] <= "я" else "ar" if "ء" <= word[0] <= "ي" else "en"


def entry_form(word: str) -> str:
    """The form under which a listed word is filed."""
    script = script_of(word)
    if script == "en" or word.endswith("*"):
        return word
    if script == "ru":
        adjective = _ADJECTIVE.fullmatch(word)
        return f"{adjective[1]}ый" if adjective else next(iter(_without(word, _NOUN_ENDINGS[:10])), word)
    bare = word[2:] if word.startswith("ال") and len(word) > 4 else word
    return next(iter(_without(bare, ("ه",))), bare)


@memo
def forms_of(word: str) -> frozenset[str]:
    """Every entry form that a word of running text may stand for."""
    script = script_of(word)
    if script == "ru":
        adjectives = (f"{stem}ый" for stem in _without(word, _ADJECTIVE_ENDINGS))
        return frozenset([word, *_without(word, _NOUN_ENDINGS), *adjectives])
    if script == "ar":
        stems = [word[len(prefix) :] for prefix in _ARABIC_PREFIXES if _may_drop(prefix, word)]
        return frozenset(form for stem in stems for form in (stem, *_without(stem, _ARABIC_ENDINGS)))
    endings = ((old, new) for old, new in _LATIN_ENDINGS if word.endswith(old) and len(word) - len(old) >= 3)
    return frozenset([word, *(word[: -len(old)] + new for old, new in endings)])


def _may_drop(prefix: str, word: str) -> bool:
    """Two letters are a word after `و` or the article, and seldom after a preposition."""
    shortest = _SHORTEST_STEM if prefix in ("ب", "ل", "ف") else 2
    return not prefix or (word.startswith(prefix) and len(word) - len(prefix) >= shortest)


def _without(word: str, endings: tuple[str, ...]) -> list[str]:
    return [word[: -len(end)] for end in endings if word.endswith(end) and len(word) - len(end) >= _SHORTEST_STEM]
