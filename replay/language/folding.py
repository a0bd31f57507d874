"""One spelling for text that differs only in case, accents, vowel marks or digit script."""

import unicodedata

_VARIANTS = {"ё": "е", "ى": "ي", "ة": "ه", "أ": "ا", "إ": "ا", "آ": "ا", "ٱ": "ا", "ؤ": "و", "ئ": "ي"}
_ACCENTS = dict(zip("áéíóúüàèìòù", "aeiouuaeiou", strict=True))
_PUNCTUATION = {"’": "'", "‘": "'", "ʼ": "'", "،": ",", "؟": "?", "؛": ";", "٫": ".", "٬": ",", "٪": "%"}
_DIGITS = {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}
_ARABIC_MARKS = [chr(code) for code in range(0x610, 0x700) if unicodedata.category(chr(code)) == "Mn"]
_TABLE = str.maketrans(_VARIANTS | _ACCENTS | _PUNCTUATION | _DIGITS | dict.fromkeys([*_ARABIC_MARKS, "ـ", "\u0301"]))
_SPELLING = {code: spelling for code, spelling in _TABLE.items() if chr(code) not in _ACCENTS}


def spell(text: str) -> str:
    """Like `fold`, but Latin accents stay, since they tell tenses apart: `cancelo`, `canceló`."""
    return text.lower() if text.isascii() else text.lower().translate(_SPELLING)


def fold(text: str) -> str:
    """The result may be shorter than the text, so offsets do not carry over."""
    return text.lower() if text.isascii() else text.lower().translate(_TABLE)
