"""Product characteristics as concepts that all four languages share: `attributes.toml` in each pack."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files

from msgspec import Struct

from replay.language.stated.cues import cue_hits, is_spanish
from replay.language.stated.terms import Glossary, Hit, Term, phrases
from replay.language.stated.words import Words, key_words, normal_key, words_in
from replay.memo import memo

OwnWords = tuple[tuple[str, tuple[str, ...]], ...]  # a contract's concepts, each with its phrases

UNCHECKED_GROUPS = frozenset({"things", "neutral"})  # words for naming and translating, which claim nothing
_NEGATION_REACH = 4  # words
_LONGEST_CLAUSE = 200  # words; a longer run is data, with no grammar to read
_WITHOUT = ("без", "бес", "нетокс", "невозвр", "non", "un", "decaf", "descaf")


class Attribute(Struct, frozen=True):
    concept: str
    group: str
    start: int  # in words
    end: int
    senses: frozenset[str]  # every concept that these words may mean
    denied: bool  # after a negation or an `if`
    firmly: bool  # denied by the words right beside it
    incidental: bool  # part of the customer's situation, perhaps: `for your garden`


class Vocabulary:
    """The packs' attribute words, with those of a contract."""

    def __init__(self, own: OwnWords = ()) -> None:
        spellings = ((name, phrase) for name, listed in own for phrase in (" ".join(key_words(name)), *listed))
        extra = [(Term("contract", normal_key(name)), phrase) for name, phrase in spellings]
        self._glossaries = {es: Glossary("attributes", spanish=es, extra=extra) for es in (False, True)}
        self._terms = memo(self._glossaries[True].hinted_by)
        self._hints = memo(self._hinted_by)

    def attributes_in(self, words: Words, spanish: bool) -> list[Attribute]:
        hits = [hit for hit in self._glossaries[spanish].find(words) if hit.term.group != "neutral"]
        if not hits:
            return []
        inside = {place for hit in hits for place in range(hit.start, hit.end)}
        cues = [cue for cue in cue_hits(words, spanish) if cue.start not in inside]
        senses = defaultdict(set)
        for hit in hits:
            senses[hit.start].add(hit.term.name)
        if len(words) > _LONGEST_CLAUSE:
            cues = []
        return [_attribute(hit, frozenset(senses[hit.start]), words, cues, inside) for hit in hits]

    def stated_in(self, text: str) -> set[str]:
        """The concepts that would be claims, whether affirmed or denied."""
        hits = self._glossaries[is_spanish(text)].find(words_in(text))
        return {hit.term.name for hit in hits if hit.term.group not in UNCHECKED_GROUPS}

    def suggested_by(self, word: str) -> set[str]:
        """The concepts that a word which is no term may be hinting at: `cover` at a case, as in `rain cover`."""
        return {term.name for term in self._glossaries[False].sharing(word)}

    def possible_in(self, text: str, *, things: bool = False) -> frozenset[str]:
        """A quick superset of `stated_in`."""
        return frozenset().union(*[hints[things] for hints in filter(None, map(self._hints, text.split()))])

    def _hinted_by(self, written: str) -> tuple[frozenset[str], frozenset[str]] | None:
        terms = {term for word in words_in(written) if not word.isdigit() for term in self._terms(word)}
        checked = frozenset(term.name for term in terms if term.group not in UNCHECKED_GROUPS)
        return (checked, frozenset(term.name for term in terms)) if terms else None


def _attribute(hit: Hit, senses: frozenset[str], words: Words, cues: list[Hit], inside: set[int]) -> Attribute:
    ingredient = hit.term.group in ("contents", "terms")
    denied = firmly = ingredient and words[hit.start].startswith(_WITHOUT)
    incidental = False
    for cue in cues:
        name, before, after = cue.term.name, hit.start - cue.end, cue.start - hit.end
        if name == "condition" and before >= 0:
            denied = True
        elif name == "negation" and before >= 0:
            denied = True
            firmly = firmly or (before <= 2 and inside.isdisjoint(range(cue.end, hit.start)))
        elif 0 <= after <= _NEGATION_REACH and (name == "absent" or (name == "negation" and cue.end == len(words))):
            denied, firmly = True, firmly or after == 0 or len(inside) == hit.end - hit.start
        elif name == "free" and after in (0, 2) and ingredient:
            denied = firmly = True
        elif name == "own" and 0 <= before <= 2:
            incidental = True
    return Attribute(hit.term.name, hit.term.group, hit.start, hit.end, senses, denied, firmly, incidental)


@lru_cache(maxsize=16)
def vocabulary(own: OwnWords = ()) -> Vocabulary:
    return Vocabulary(own)


@lru_cache(maxsize=16384)
def concept_of(word: str) -> frozenset[str]:
    """What one word means, in a form that no word has."""
    found = (attribute for es in (False, True) for attribute in vocabulary().attributes_in((word,), es))
    return frozenset(f"={attribute.concept}" for attribute in found)


def with_implied(concepts: Iterable[str]) -> frozenset[str]:
    """Oak is wood, and what is waterproof is water-resistant."""
    direct = frozenset(concepts)
    return direct.union(*(_implications().get(concept, ()) for concept in direct))


@cache
def _implications() -> Mapping[str, list[str]]:
    listed = tomllib.loads((files("replay.language.stated") / "implications.toml").read_text("utf-8"))
    return {concept: phrases(implied) for concept, implied in listed.items()}
