"""A word's dictionary form and grammatical form: from a pack's affix tables, or from pymorphy3 for Russian."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec import Struct

from replay.language.folding import fold, spell
from replay.language.lexicon import NONE, Concepts, Lexicon


class Reading(Struct, frozen=True):
    lemma: str
    tags: frozenset[str] = frozenset()
    verb: Concepts = NONE  # what it means as a verb
    noun: Concepts = NONE


class _Form(Struct, frozen=True):
    tags: frozenset[str]
    part: str
    prefixes: list[str]
    restore: list[str]  # letters that the prefix took the place of
    endings: list[str]  # letters that the suffix took the place of
    doubles: bool


class Affixes:
    """Reads a word as prefix + stem + suffix + enclitic, where the stem leads to an entry of the lexicon."""

    def __init__(self, grammar: dict[str, Any], lexicon: Lexicon) -> None:
        self._parts = lexicon.parts
        self._phrase_heads = {
            part: {entry.partition("_")[0] for entry in entries if "_" in entry}
            for part, entries in self._parts.items()
        }
        self._enclitics = ["", *spell(grammar.get("enclitics", "")).split()]
        self._stems: dict[str, str] = grammar.get("stems", {})
        self._guesses = [(tag, re.compile(pattern)) for tag, pattern in grammar.get("guesses", {}).items()]
        self._irregular = {
            spell(form): (fold(lemma), frozenset(tags.split()))
            for tags, pairs in grammar.get("irregular", {}).items()
            for form, _, lemma in (pair.partition(":") for pair in pairs.split())
        }
        self._forms: dict[str, list[_Form]] = defaultdict(list)
        for form in grammar["forms"]:
            tags, part = frozenset(form["tags"].split()), form.get("part", "verb")
            prefixes, restore = _affixes(form.get("prefixes", "")), _affixes(form.get("restore", ""))
            for suffix, endings in form.get("suffixes", {"": ""}).items():
                self._forms[suffix].append(_Form(tags, part, prefixes, restore, _affixes(endings), "doubles" in form))

    def read(self, word: str) -> Reading | None:
        """The readings that explain most of the word by the stem, merged."""
        found = list(self._readings(word))
        if word in self._irregular:
            lemma, tags = self._irregular[word]
            plain = [reading for reading in found if reading[1] == word]  # "set" is a base form too
            found = [(len(word), lemma, tags, "verb"), *plain]
        if not found:
            return None
        longest = max((length for length, _, _, part in found if part != "noun"), default=0)
        best = [reading for reading in found if reading[0] == longest or reading[3] == "noun"]
        verb, noun = NONE, NONE
        for _, lemma, _, part in best:
            if part == "noun":
                noun |= self._parts[part].get(lemma, NONE)
            else:
                verb |= self._parts[part].get(lemma, NONE)
        lemma = next((lemma for _, lemma, _, part in best if part == "verb"), best[0][1])
        return Reading(lemma, frozenset().union(*(tags for _, _, tags, _ in best)), verb, noun)

    def guess(self, word: str) -> Reading:
        """The form of a word that is in no list."""
        tag = next((tag for tag, pattern in self._guesses if pattern.fullmatch(word)), None)
        return Reading(fold(word), frozenset(tag.split() if tag else []))

    def _readings(self, word: str) -> Iterator[tuple[int, str, frozenset[str], str]]:
        for enclitic in self._enclitics:
            if word.endswith(enclitic):
                bare = fold(word[: -len(enclitic)]) if enclitic else word
                for cut in range(max(2, len(bare) - 6), len(bare) + 1):
                    for form in self._forms.get(bare[cut:], ()):
                        yield from self._stems_of(fold(bare[:cut]), form)

    def _stems_of(self, front: str, form: _Form) -> Iterator[tuple[int, str, frozenset[str], str]]:
        entries, heads = self._parts[form.part], self._phrase_heads[form.part]
        for prefix in form.prefixes:
            if not front.startswith(prefix) or len(front) - len(prefix) < 2:
                continue
            written = front[len(prefix) :]
            stem = self._stems.get(written, written)
            lemmas = [start + stem + ending for start in form.restore for ending in form.endings]
            if form.doubles and stem[-1] == stem[-2]:
                lemmas.append(stem[:-1])
            for lemma in lemmas:
                if lemma in entries or lemma in heads:
                    yield len(written), lemma, form.tags, form.part


class Pymorphy:
    """Russian, where aspect and tense tell a result from a plan."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def read(self, word: str) -> Reading | None:
        parses = self._analyser.parse(word)
        likely = [parse for parse in parses if parse.score * 4 >= parses[0].score]
        verb, noun = NONE, NONE
        tags: set[str] = set()
        for parse in likely:
            lemma = fold(parse.normal_form)
            form = _russian_form(parse.tag)
            if form == "imperfect" and not parse.is_known:
                form = "did"  # the aspect of a coinage such as "задеплоил" is a guess
            tags.update(form.split())
            if form and form != "noun":
                verb |= self._lexicon.look_up("verb", lemma) or self._lexicon.look_up("verb", lemma.removesuffix("ся"))
                noun |= self._lexicon.parts["noun"].get(f"{lemma[:6]}*", NONE)
            else:  # a noun for an action shares the verb's stem
                noun |= self._lexicon.look_up("noun", lemma) | (self._lexicon.look_up("verb", lemma) - {"look", "do"})
        return Reading(fold(likely[0].normal_form), frozenset(tags), verb, noun)

    def guess(self, word: str) -> Reading:
        return Reading(word)

    @cached_property
    def _analyser(self) -> Any:
        from pymorphy3 import MorphAnalyzer

        return MorphAnalyzer()


def _russian_form(tag: Any) -> str:
    if tag.POS == "PRTS":
        return "result" if tag.aspect == "perf" else "present"
    if tag.POS == "INFN" or tag.mood == "impr":
        return "base directive" if tag.involvement != "incl" else "base"
    if tag.POS != "VERB":
        return "noun" if tag.POS == "NOUN" else ""
    if tag.tense == "past":
        if tag.aspect != "perf":
            return "imperfect"
        return "past" if tag.transitivity != "tran" else "did impersonal" if tag.number == "plur" else "did"
    own = "self " if tag.person == "1per" else ""
    return own + ("base future" if tag.tense == "futr" else "present")


def _affixes(listed: str) -> list[str]:
    """A dash stands for no affix."""
    return ["" if affix == "-" else affix for affix in listed.split()] or [""]
