"""Find the terms of the language packs in a run of words.

A pack file is `[group]` tables of `name = "phrase, phrase"`. A phrase matches in any inflection; a word that ends
in `*` matches whatever begins so, and one that ends in `!` matches only itself. The longest phrase at a place wins.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from replay.language.identify import read_toml
from replay.language.stated.words import Words, entry_form, forms_of, script_of, words_in
from replay.lazy import lazy
from replay.memo import memo


class Term(NamedTuple):
    group: str
    name: str


class Hit(Struct, frozen=True, gc=False):
    term: Term
    start: int  # in words
    end: int


_Entry = tuple[Words, Term]  # a phrase's words after the first, and its term
_LONGEST_PREFIX = 16
_BEGINNING = 5  # letters


class _Opening(NamedTuple):
    """The phrases that may begin with one word."""

    alone: list[Term]
    longer: list[_Entry]  # longest first
    seconds: frozenset[str]


class _Index:
    def __init__(self, listed: Iterable[tuple[Term, str]]) -> None:
        self._entries: dict[str, list[_Entry]] = defaultdict(list)
        self.hints: dict[str, list[Term]] = defaultdict(list)
        for term, phrase in listed:
            if keys := [key for written in phrase.split() for key in _entry_keys(written)]:
                self._entries[keys[0]].append((tuple(keys[1:]), term))
                self.hints[max(keys, key=len)].append(term)

    @lazy
    def by_beginning(self) -> dict[str, set[Term]]:
        found = defaultdict(set)
        for first, entries in self._entries.items():
            for rest, term in entries:
                for word in (first, *rest):
                    found[word.rstrip("*!")[:_BEGINNING].removesuffix("s")].add(term)
        return dict(found)

    def beginning_with(self, word: str) -> list[_Entry]:
        return [entry for key in _keys(word) if key in self._entries for entry in self._entries[key]]


def phrases(listed: str) -> list[str]:
    return [phrase.strip() for phrase in listed.split(",") if phrase.strip()]


class Glossary:
    """One topic of the packs. A pack is loaded when a word in its script is first met."""

    def __init__(self, topic: str, *, spanish: bool, extra: Iterable[tuple[Term, str]] = ()) -> None:
        self._topic = topic
        self._spanish = spanish
        self._extra = _Index(extra)
        self._starting = memo(self._look_up)

    def find(self, words: Words) -> list[Hit]:
        hits: list[Hit] = []
        reached = 0
        for start, opening in enumerate(map(self._starting, words)):
            if opening is None or start < reached:
                continue
            terms, end = opening.alone, start + 1
            if end < len(words) and opening.seconds and not opening.seconds.isdisjoint(_keys(words[end])):
                fitting = [(rest, term) for rest, term in opening.longer if _continues(words, end, rest)]
                if fitting:
                    longest = len(fitting[0][0])
                    terms, end = [term for rest, term in fitting if len(rest) == longest], end + longest
            for term in terms:
                hits.append(Hit(term, start, end))
                reached = end
        return hits

    def hinted_by(self, word: str) -> set[Term]:
        """The terms with a phrase whose longest word this is: all that a text could hold, without reading it."""
        script = script_of(word)
        packs = [self._extra, self._pack(script), *([self._pack("es")] if script == "en" and self._spanish else [])]
        return {term for pack in packs for key in _keys(word) for term in pack.hints.get(key, ())}

    def sharing(self, word: str) -> set[Term]:
        """The terms with an English phrase in which some word begins as this one does."""
        return self._pack("en").by_beginning.get(word[:_BEGINNING].removesuffix("s"), set())

    def _look_up(self, word: str) -> _Opening | None:
        if word.isdigit() and len(word) > 3:
            return None
        script = script_of(word)
        found = self._pack(script).beginning_with(word)
        if script == "en" and self._spanish:
            spanish = self._pack("es").beginning_with(word)
            found = spanish if any(not rest for rest, _ in spanish) else spanish + found
        entries = sorted({*found, *self._extra.beginning_with(word)}, key=lambda entry: (-len(entry[0]), entry))
        longer = [entry for entry in entries if entry[0]]
        alone = [term for rest, term in entries if not rest]
        return _Opening(alone, longer, frozenset(rest[0] for rest, _ in longer)) if entries else None

    def _pack(self, language: str) -> _Index:
        return _load(language, self._topic)


@cache
def _load(language: str, topic: str) -> _Index:
    pack = read_toml(language, f"{topic}.toml")
    named = ((Term(group, name), listed) for group, terms in pack.items() for name, listed in terms.items())
    return _Index((term, phrase) for term, listed in named for phrase in phrases(listed))


def _entry_keys(written: str) -> list[str]:
    words = words_in(written)
    if words and written[-1] in "*!":
        return [*map(entry_form, words[:-1]), words[-1] + written[-1]]
    return list(map(entry_form, words))


@memo
def _keys(word: str) -> frozenset[str]:
    forms = forms_of(word)
    stems = forms if script_of(word) == "ar" else (word,)
    beginnings = {stem[:size] + "*" for stem in stems for size in range(3, min(len(stem), _LONGEST_PREFIX) + 1)}
    return forms | beginnings | {word + "!", word.removeprefix("و") + "!"}


def _continues(words: Words, start: int, keys: Words) -> bool:
    return start + len(keys) <= len(words) and all(key in _keys(words[place]) for place, key in enumerate(keys, start))
