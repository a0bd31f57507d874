"""Text to tagged words. A word is analysed once, in the language that its script and its message suggest."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, compress
from typing import NamedTuple

import Stemmer
from msgspec import Struct
from msgspec.structs import replace

from replay.language.folding import composed, fold, spell
from replay.language.identify import read_toml
from replay.language.lexicon import NONE, Concepts, lexicon, one_copy
from replay.language.morphology import Affixes, Pymorphy, Reading

Tags = frozenset[str]

_LETTER = r"\w\u0610-\u061a\u064b-\u065f\u0670\u0301"
_TOKEN = re.compile(
    r"(?:[وبلف]|ال)ـ?(?=[\dA-Za-z#])|"  # an Arabic clitic on a number or a Latin word
    rf"#?[{_LETTER}]+(?:(?:[-.@/'’+]|(?<=\d)[,:٫٬](?=\d))[{_LETTER}]+)*|[,;:()|&?¿—–،؛؟→✅✔✓☑👍👎❌]"
)
_DASH = re.compile(" -(?= )")  # the one token that depends on the spaces around it
_IDENTIFIER = re.compile(
    r"(?=.*\d)(?:#.*|[^\W\d].*|\d+[^\W\d]+\d.*|\d[A-Z0-9]{5}|\d{1,3}[A-Z]|\d{4,})|.+@.+|[A-Z]{6}|[A-Z]\w\w+-[A-Z]\w*|.*\w[/_]\w.*|\w{2,}\.[a-z]{1,4}"
)
_PUNCTUATION = {
    ",": "comma",
    "(": "comma",
    ")": "comma",
    "|": "comma",
    "?": "comma",
    "¿": "comma asks",
    "→": "preposition",
}
_BREAKS = ";:—–-"
_FUNCTION = frozenset(
    ["that", "self", "you", "be", "perfect", "neg", "determiner", "preposition", "pronoun", "and", "or", "but"]
)
_VERB_FORMS = frozenset(
    ["base", "directive", "present", "gerund", "participle", "past", "did", "result", "future", "self"]
)
_STOPS_PARTICLE = frozenset(["preposition", "comma", "break", "and", "but", "be"])
_INHERITED = frozenset(["neg", "self", "wants", "be", "determiner", "now", "fresh", "already", "asks", "able"])
_REMEMBERED_WORDS = 80_000
_CLITICS = re.compile("^[ولب](?:ال)?")
_FATHA = "\u064e"  # the vowel mark on a joined conjunction
_LONGEST_WORD = 80
_PARTICLE_REACH = 5  # "turn [the hall lights] off"


class Word(Struct, frozen=True, cache_hash=True, gc=False):
    text: str  # as written; a numeral in digits
    key: str  # normalised, without a conjunction joined to it
    lemma: str
    stem: str  # empty on a word with no content of its own
    tags: Tags
    verb: Concepts = NONE  # what it means as a verb
    noun: Concepts = NONE


class _Phrase(Struct, frozen=True, cache_hash=True):
    keys: tuple[str, ...]
    tags: Tags = frozenset()  # a set phrase has these; a phrase of the lexicon inflects like its first word
    verb: Concepts = NONE
    noun: Concepts = NONE


class _Opening(NamedTuple):
    """Of a word that may begin a phrase."""

    seconds: frozenset[str]
    splits: bool  # whether it is a verb whose particle may stand apart


class _Chunks(dict[str, tuple[Word, ...]]):
    """The words of what stands between two spaces. To look them up is several times as fast as to match them."""

    def __init__(self, words: "Vocabulary") -> None:
        self._words = words

    def __missing__(self, chunk: str) -> tuple[Word, ...]:
        words = tuple(map(self._words.__getitem__, _TOKEN.findall(composed(chunk))))
        if len(chunk) <= _LONGEST_WORD:
            self[chunk] = words
        return words


class Vocabulary(dict[str, Word]):
    """One language's words, by their spelling."""

    def __init__(self, code: str) -> None:
        self.code = code
        self._chunks = _Chunks(self)
        self._openers: dict[Word, _Opening] = {}
        grammar = read_toml(code, "grammar.toml")
        self._latin = read_toml(code, "pack.toml")["script"] == "latin"
        self._stemmer = Stemmer.Stemmer(grammar["stemmer"])
        self._conjunctions = tuple(grammar.get("conjunctions", "").split())
        self._passive = re.compile(grammar.get("passive_spelling", "(?!)"))
        self._morphology = Pymorphy(lexicon(code)) if "analyser" in grammar else Affixes(grammar, lexicon(code))
        self._classes: dict[str, Tags] = {}
        for tag, members in grammar["classes"].items():
            for member in spell(members).split():
                self._classes[member] = self._classes.get(member, NONE) | {tag}
        self.months = {name: n for n, names in enumerate(grammar.get("months", []), 1) for name in spell(names).split()}
        self._classes |= {name: self._classes.get(name, NONE) | {"month"} for name in self.months}
        numerals = enumerate(grammar.get("numerals", []), 2)
        self._numerals = {
            spelling: str(value) for value, spellings in numerals for spelling in spell(spellings).split()
        }
        self._phrases: dict[str, dict[str, list[_Phrase]]] = defaultdict(dict)  # by first word, then by second
        for phrase in sorted(self._all_phrases(), key=lambda phrase: -len(phrase.keys)):
            self._phrases[phrase.keys[0]].setdefault(phrase.keys[1], []).append(phrase)

    def __missing__(self, token: str) -> Word:
        word = self._analyse(token)
        word = self[token] = replace(word, tags=one_copy(word.tags), verb=one_copy(word.verb), noun=one_copy(word.noun))
        if tables := [self._phrases[head] for head in (word.key, word.lemma) if head in self._phrases]:
            seconds = NONE.union(*tables)
            splits = not word.tags.isdisjoint(_VERB_FORMS) and any(
                "particle" in self._classes.get(second, NONE) for second in seconds
            )
            self._openers[word] = _Opening(seconds, splits)
        return word

    def tokens(self, text: str) -> list[Word]:
        # Never within a text, where equal tokens must be one object whatever was read before.
        if len(self) + len(self._chunks) > _REMEMBERED_WORDS:
            self.clear()
            self._chunks.clear()
            self._openers.clear()
        if " - " not in text:
            return self._words_of(text)
        first, *others = _DASH.split(text)
        return [*self._words_of(first), *(word for part in others for word in (self["-"], *self._words_of(part)))]

    def _words_of(self, text: str) -> list[Word]:
        return list(chain.from_iterable(map(self._chunks.__getitem__, text.split())))

    def read(self, text: str) -> list[Word]:
        """The words, with each phrase as one."""
        words = self.tokens(text)
        read: list[Word] = []
        openers, resume = self._openers, 0
        for position in compress(range(len(words) - 1), map(openers.__contains__, words)):
            word, second = words[position], words[position + 1]
            seconds, splits = openers[word]
            continues = second.key in seconds or second.lemma in seconds
            if position >= resume and (continues or (splits and any(_particles(words, position)))):
                phrase, end = self._phrase_at(words, position)
                if phrase is not word:
                    read += [*words[resume:position], phrase]
                    resume = max(end, position + 1)
        return read + words[resume:] if read else words

    def _phrase_at(self, words: list[Word], position: int) -> tuple[Word, int]:
        first, second = words[position], words[position + 1]
        for head in (first.key,) if first.key == first.lemma else (first.key, first.lemma):
            table = self._phrases.get(head)
            for phrase in (table and (table.get(second.key) or table.get(second.lemma))) or ():
                end = position + len(phrase.keys)
                if end <= len(words) and _fits(phrase, parts := words[position:end]):
                    return replace(_joined(phrase, *parts)), end  # a copy, as acts tell their words by identity
        if not table or first.tags.isdisjoint(_VERB_FORMS):
            return first, 0
        for particle in _particles(words, position):
            for phrase in table.get(particle.key, ()):
                if phrase.verb and not phrase.tags and len(phrase.keys) == 2:
                    return replace(_joined(phrase, first)), 0
        return first, 0

    def _all_phrases(self) -> list[_Phrase]:
        verbs, nouns = lexicon(self.code).parts["verb"], lexicon(self.code).parts["noun"]
        phrases = []
        for member, tags in self._classes.items():
            if "_" in member:
                keys = tuple(member.split("_"))
                inherited = [self._classes.get(key, NONE) & _INHERITED for key in keys if "filler" not in tags]
                phrases.append(_Phrase(keys, tags.union(*inherited), verbs.get(fold(member), NONE)))
        compounds = sorted(entry for entry in verbs.keys() | nouns.keys() if "_" in entry)
        return phrases + [_Phrase(tuple(e.split("_")), NONE, verbs.get(e, NONE), nouns.get(e, NONE)) for e in compounds]

    def _analyse(self, token: str) -> Word:
        key = spell(token)
        if key in _PUNCTUATION or key in _BREAKS:
            return Word(token, key, key, "", frozenset(_PUNCTUATION.get(key, "break").split()))
        if len(key) > _LONGEST_WORD or (key not in self._classes and _IDENTIFIER.fullmatch(token)):
            return Word(token, key, key, "", frozenset(["id", "number"] if key.isdigit() else ["id"]))
        if numeral := self._numerals.get(key) or self._numerals.get(_CLITICS.sub("", key)):
            return Word(numeral, key, key, "", self._classes.get(key, NONE) | {"number"})
        if key[0].isdigit():
            return Word(token, key, key, "", frozenset(["number"]))
        if key.isascii() and not self._latin and key not in self._classes:  # an English term among other script
            foreign = vocabulary("en")[token]
            return Word(token, key, key, foreign.stem, frozenset(["noun"]), NONE, foreign.noun or foreign.verb)
        tags = {"capital"} if token[0].isupper() else set()
        reading = self._morphology.read(key)
        if reading is None and key not in self._classes and key.startswith(self._conjunctions):
            joined = self._morphology.read(key[1:])
            if joined or key[1:] in self._classes or key[1:] in self._phrases:
                key, reading = key[1:], joined
                tags.add("joined")
        tags |= self._classes.get(key, NONE)
        if key.endswith("'s") and key not in self._classes:
            tags.add("possessive")
        if "month" in tags and "modal" in tags:  # May, may
            tags -= {"modal", "asks"} if "capital" in tags else {"month"}
        if tags & _FUNCTION or (reading is None and key in self._classes and not tags & {"trouble", "dated"}):
            reading = Reading(reading.lemma if reading else key)
        reading = reading or self._morphology.guess(key)
        passive = self._passive.fullmatch(token[1:].lstrip(_FATHA) if "joined" in tags else token)
        tags |= {"result"} if passive and reading.verb and "directive" not in reading.tags else reading.tags
        content = reading.verb or reading.noun or key not in self._classes
        stem = self._stemmer.stemWord(fold(key)) if content else ""
        return Word(token, key, reading.lemma, stem, frozenset(tags), reading.verb, reading.noun)


def _fits(phrase: _Phrase, parts: list[Word]) -> bool:
    for key, part in zip(phrase.keys, parts, strict=True):
        if key != part.key and (phrase.tags or key != part.lemma):
            return False
    return True


@lru_cache(maxsize=4096)
def _joined(phrase: _Phrase, *parts: Word) -> Word:
    text, key, joined = " ".join(part.text for part in parts), "_".join(phrase.keys), parts[0].tags & {"joined"}
    if phrase.tags:
        return Word(text, key, key, "", one_copy(phrase.tags | joined), phrase.verb)
    forms = parts[0].tags & _VERB_FORMS if phrase.verb else {"noun"}
    return Word(text, key, key, parts[0].stem, one_copy(joined | forms), phrase.verb, phrase.noun)


def _particles(words: list[Word], verb: int) -> Iterator[Word]:
    for word in words[verb + 1 : verb + 1 + _PARTICLE_REACH]:
        if "particle" in word.tags:
            yield word
        if not word.tags.isdisjoint(_STOPS_PARTICLE):
            return


@cache
def vocabulary(code: str) -> Vocabulary:
    return Vocabulary(code)
