"""People's names: one invented name for each part, wherever and however that part recurs."""

import re
from collections.abc import Iterator
from itertools import count, product

from replay.language.folding import fold
from replay.privacy.edits import Edit

_WORD = re.compile(r"(?:[^\W\d_]|[\u064b-\u0652])+")
_LOWER_CASE_WORD = re.compile(r"(?<![\w@.])[^\W\d_A-ZА-ЯЁء-ي]+(?![\w@])")
_SYLLABLES = {
    "latin": ("Al Bren Cor Dal El Fen Gar Hal Jor Kel Lor Mar Nor Or Per Ros Tal Ver", "dric vane wick mund"),
    "cyrillic": ("Вел Рад Свет Яр Люб Добр Тих Бор", "омир ослав огор одан"),
    "arabic": ("سر مر نه در زه كن", "وان دان يان مان"),
}
_RUSSIAN_ENDINGS = ("", "а", "у", "е", "ы", "и", "я", "ю", "й", "ь", "ом", "ым", "ем", "ой", "ей")
_ARABIC_PREFIXES = ("و", "ل", "ب", "ف")
_NOT_NAMES = frozenset(
    "mr mrs ms dr sr jr de del la van von der al el bin ibn and the of inc ltd llc co none null unknown guest user"  # noqa: SIM905
    " customer client admin assistant system ооо بن ابو".split()
)
_ALSO_WORDS = frozenset(
    "will may mark bill grant hope price long young white black brown green gray rose page day best love case chase"  # noqa: SIM905
    " post book cash do can so an no he sent вера надежда любовь роман".split()
)
_USED_AS_WORD = re.compile(r" (?:you|i|we|the|it|this|that|as|an?|your|my|\d+)\b", re.IGNORECASE)


class Names:
    def __init__(self) -> None:
        self._invented: dict[str, str] = {}  # by folded part
        self._forms: dict[str, tuple[str, str]] = {}  # folded spelling: its part, and a pattern for the stand-in
        self._words = set(_ALSO_WORDS)
        self._taken: set[str] = set()
        self._supplies = {script: _supply(*syllables) for script, syllables in _SYLLABLES.items()}

    def note_text(self, text: str) -> None:
        """No invented name may equal a word that is already there."""
        self._taken.update(_WORD.findall(fold(text)))

    def note_prose(self, text: str) -> None:
        """A careful writer's lower-case words are ordinary words, even where someone bears one as a name."""
        self._words.update(map(fold, _LOWER_CASE_WORD.findall(text)))

    def add(self, name: str) -> None:
        for part in map(fold, _WORD.findall(name)):
            if len(part) < 2 or part in _NOT_NAMES or part in self._invented:
                continue
            script = "cyrillic" if "а" <= part[0] <= "я" else "arabic" if "ء" <= part[0] <= "ي" else "latin"
            self._invented[part] = next(new for new in self._supplies[script] if fold(new) not in self._taken)
            if script == "cyrillic" and len(stem := part[:-1] if part[-1] in "аяйь" else part) > 2:
                for ending in _RUSSIAN_ENDINGS:
                    self._forms.setdefault(stem + ending, (part, "{}" + ending.strip("йь")))
            elif script == "arabic":
                self._forms.update({prefix + part: (part, prefix + "{}") for prefix in _ARABIC_PREFIXES})
            self._forms[part] = part, "{}а" if script == "cyrillic" and part[-1] in "ая" else "{}"

    def edits(self, text: str) -> Iterator[Edit]:
        """Parts inside identifiers such as `ana_diaz_12` count too."""
        known = [word for word in _WORD.finditer(text) if fold(word[0]) in self._forms] if self._forms else []
        starts, ends = {word.start() for word in known}, {word.end() for word in known}
        for word in known:
            part, pattern = self._forms[fold(word[0])]
            beside_another = word.end() + 1 in starts or word.start() - 1 in ends
            is_word = fold(word[0]) in self._words and (word[0].islower() or _USED_AS_WORD.match(text, word.end()))
            if beside_another or not is_word:
                yield Edit(word.span(), _in_case_of(word[0], pattern.format(self._invented[part])))


def _supply(openings: str, closings: str) -> Iterator[str]:
    first, second = openings.split(), closings.split()
    for length in count(1):
        tails = ["".join(parts) for parts in product(second, repeat=length)]
        for shift, position in product(range(len(tails)), range(len(first))):
            yield first[position] + tails[(shift + position) % len(tails)]


def _in_case_of(original: str, name: str) -> str:
    return name.lower() if original.islower() else name.upper() if original.isupper() else name
