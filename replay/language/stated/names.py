"""Keys by which a name is recognised in another inflection, script or language."""

import re
from functools import lru_cache

from replay.language.stated.attributes import concept_of
from replay.language.stated.cues import cues_in
from replay.language.stated.words import entry_form, forms_of, script_of

_DIGRAPHS = re.compile("sh|ch|kh|gh|th|dh|ph|zh|ck|c(?=[eiy])|x")
_DIGRAPH_SOUNDS = {"sh": "s", "ch": "s", "kh": "h", "gh": "k", "th": "t", "dh": "d", "ph": "f", "zh": "k", "x": "ks"}
_SOUNDS = {
    "b": "pбпب",
    "f": "vвфفڤ",
    "k": "cqgjгкжقكجغگ",
    "s": "zсзшщчцسصشزظ",
    "t": "тتطث",
    "d": "дدضذ",
    "h": "хهحخ",
    "l": "лل",
    "m": "мم",
    "n": "нن",
    "r": "рر",
    "": "aeiouywаеиоуыэюяйьъاويعء'",
}
_CONSONANTS = str.maketrans({letter: sound for sound, letters in _SOUNDS.items() for letter in letters})
_SCRIPTS = ("en", "ru", "ar")
_FILLERS = frozenset({"link", "is", "filler"})


@lru_cache(maxsize=4096)
def name_keys(word: str) -> frozenset[str]:
    """The keys under which a word of a record's name is filed; none for a word that names nothing."""
    if word.isdigit():
        return frozenset([word.lstrip("0")]) - {""}
    if len(word) < 2 or (len(word) < 5 and word != "plus" and cues_in((word,), True) & _FILLERS):
        return frozenset()
    heard = {f"{script}~{sound}" for sound in _sounds(word) for script in _SCRIPTS if script != script_of(word)}
    stems = forms_of(word) if script_of(word) == "en" else {word, entry_form(word)}
    return frozenset({*stems, *heard, *concept_of(word)})


@lru_cache(maxsize=16384)
def mention_keys(word: str) -> frozenset[str]:
    """The keys that a word of running text may answer to."""
    if word.isdigit():
        return frozenset([word.lstrip("0")])
    forms = forms_of(word)
    if cues_in((word,), True):
        return forms | concept_of(word)
    heard = {f"{script_of(word)}~{sound}" for form in forms for sound in _sounds(form)}
    return forms | heard | concept_of(word)


def _sounds(word: str) -> list[str]:
    """The consonants, which survive transliteration: `Sahm` and `سهم` both give `shm`."""
    plain = _DIGRAPHS.sub(lambda found: _DIGRAPH_SOUNDS.get(found[0], "k" if found[0] == "ck" else "s"), word)
    sound = re.sub(r"(.)\1+", r"\1", plain.translate(_CONSONANTS))
    if len(sound) < 2 or len(word) < 3:
        return []
    return [sound, *(sound[:gap] + sound[gap + 1 :] for gap in range(1, len(sound)) if 5 < len(sound) < 12)]
