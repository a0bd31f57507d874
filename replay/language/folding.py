"""One spelling for text that differs only in case, accents, vowel marks or digit script."""

import re
import unicodedata
from collections.abc import Callable, Mapping

_VARIANTS = {"ё": "е", "ى": "ي", "ة": "ه", "أ": "ا", "إ": "ا", "آ": "ا", "ٱ": "ا", "ؤ": "و", "ئ": "ي"}
_ACCENTS = dict(zip("áéíóúüàèìòù", "aeiouuaeiou", strict=True))
_PUNCTUATION = {"’": "'", "‘": "'", "ʼ": "'", "،": ",", "؟": "?", "؛": ";", "٫": ".", "٬": ",", "٪": "%"}
_DIGITS = {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}
_ARABIC_MARKS = [chr(code) for code in range(0x610, 0x700) if unicodedata.category(chr(code)) == "Mn"]
_SPELLING = _VARIANTS | _PUNCTUATION | _DIGITS | dict.fromkeys([*_ARABIC_MARKS, "ـ", "\u0301"], "")


def _replacing(table: Mapping[str, str]) -> Callable[[str], str]:
    """Most characters stay, and then this is several times as fast as `str.translate`."""
    pattern = re.compile(f"[{''.join(table)}]")
    return lambda text: pattern.sub(lambda found: table[found[0]], text)


_respelt, _folded = _replacing(_SPELLING), _replacing(_SPELLING | _ACCENTS)


def composed(text: str) -> str:
    """Each letter and its accent as one character. Some systems write them apart."""
    return unicodedata.normalize("NFC", text)


def spell(text: str) -> str:
    """Like `fold`, but Latin accents stay, since they tell tenses apart: `cancelo`, `canceló`."""
    return text.lower() if text.isascii() else _respelt(composed(text).lower())


def fold(text: str) -> str:
    """The result may be shorter than the text, so offsets do not carry over."""
    return text.lower() if text.isascii() else _folded(composed(text).lower())
