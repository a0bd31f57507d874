"""What records hold by way of attributes."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import astuple

from replay.language.numbers import numbers_in
from replay.language.stated.attributes import Vocabulary, with_implied
from replay.language.stated.cues import cue_hits, is_spanish
from replay.language.stated.spelled import spelled_numbers
from replay.language.stated.words import Words, forms_of, key_words, words_in
from replay.ledger.facts.records import Record
from replay.ledger.facts.sources import Source

_NO = frozenset({"no", "false", "none", "нет", "لا", "0", "0.0", "[]"})
_UNSTATED = frozenset({"", "unknown", "n/a", "null", "not specified", "tbd", "-"})
_PIECE = re.compile(r"[,;|\n،]|\.\s|\bbut\b")
_SEALED = re.compile(r"\bip[x0-9][6-9]\b|\b(?:[5-9]|\d\d) ?atm\b")
_SPLASHPROOF = re.compile(r"\bip[x0-9][3-5]\b|\b\d ?atm\b")
_COUNTED = re.compile(r"\D{0,4}\d")
_SHARE = re.compile(r"(?<!\d)\d\d? ?%|plated|blend|veneer|effect|look")
_COUNT_WORDS = {"single": 1.0, "dual": 2.0, "double": 2.0, "twin": 2.0, "triple": 3.0, "quad": 4.0, "octa": 8.0}


class Held(Struct):
    present: set[str] = set()  # concepts
    absent: set[str] = set()
    affirmed: set[str] = set()  # present by a value or a flag, not as the key of some text
    suggested: set[str] = set()  # perhaps present, in words that the vocabulary lacks
    direct: set[str] = set()  # present in so many words, and not by implication
    blended: set[str] = set()  # present, as a share below 100%
    naming: set[str] = set()  # present in a record's name
    numbers: set[float] = set()
    words: set[str] = set()  # in all their forms
    opaque: set[str] = set()  # describing words that the vocabulary lacks

    def add(self, *others: "Held") -> None:
        for own, *more in zip(*map(astuple, (self, *others)), strict=True):
            own.update(*more)


def held_by(records: Iterable[Record], vocabulary: Vocabulary) -> Held:
    return _joined(_held_by_record(record, vocabulary) for record in records)


@lru_cache(maxsize=16)
def held_by_all(sources: tuple[Source, ...], vocabulary: Vocabulary) -> Held:
    return _joined(_held_by_source(source, vocabulary) for source in sources)


def held_roughly(sources: tuple[Source, ...], vocabulary: Vocabulary) -> Held:
    """Whatever the sources might hold, with no regard to records or negation."""
    concepts = set().union(*(concepts_near(source, vocabulary) for source in sources))
    return Held(present=concepts, absent=concepts, numbers=set().union(*(source.numbers for source in sources)))


@lru_cache(maxsize=1024)
def concepts_near(source: Source, vocabulary: Vocabulary) -> frozenset[str]:
    """The concepts of which a source has the most telling word, without reading it as records."""
    return with_implied(vocabulary.possible_in(source.plain, things=True))


def _joined(parts: Iterable[Held]) -> Held:
    held = Held()
    held.add(*parts)
    return held


@lru_cache(maxsize=256)
def _held_by_source(source: Source, vocabulary: Vocabulary) -> Held:
    return _held(source.records, vocabulary) if source.readable else held_roughly((source,), vocabulary)


@lru_cache(maxsize=512)
def _held_by_record(record: Record, vocabulary: Vocabulary) -> Held:
    return _held([record], vocabulary)


def _held(records: list[Record], vocabulary: Vocabulary) -> Held:
    fields = {(item.path, str(item.value)) for record in records for item in record.fields if item.value is not None}
    held = _joined(_held_in(*item, vocabulary) for item in fields)
    names = _joined(
        _held_in((), name, vocabulary) for name in {n for record in records if record.parent for n in record.names}
    )
    titles = {record.names[0] for record in records if record.titled}
    titled = _joined(_held_in((), title, vocabulary) for title in titles)
    held.add(names)
    held.naming, held.opaque = titled.direct, held.opaque - titled.opaque
    return held


@lru_cache(maxsize=2048)
def _held_in(path: tuple[str, ...], text: str, vocabulary: Vocabulary) -> Held:
    """A key speaks as much as its value: `headrest: true` holds a headrest, and `headrest: false` denies one."""
    lowered = text.lower().strip()
    held = Held()
    if lowered in _UNSTATED:
        return held
    key = tuple(word for part in path[-2:] for word in key_words(part))
    spanish = is_spanish(text)
    denied = lowered in _NO or lowered.startswith("not ")
    excluded = any(word.startswith(("exclu", "excep", "contraind")) for word in key) or key[:1] in (
        ("not",),
        ("free",),
        ("without",),
    )
    _read(
        held,
        key,
        denied,
        vocabulary,
        describes=lowered in ("true", "yes", "false") or _COUNTED.match(lowered) is not None,
    )
    if lowered not in ("true", "yes"):
        held.opaque.clear()
    pieces = [] if lowered in ("true", "false") else _PIECE.split(text)
    for piece in pieces:
        concepts = _read(held, words_in(piece), excluded, vocabulary, describes=True)
        if _SHARE.search(piece.lower()):
            held.blended |= concepts
    if len(pieces) <= 1 and key and not denied and not excluded:  # `view: sea` and `leather: genuine` are phrases
        words = words_in(text)
        joined = (a for run in (words + key, key + words) for a in vocabulary.attributes_in(run, spanish))
        held.present.update(a.concept for a in joined if not a.denied and a.end - a.start > 1)
    if _SEALED.search(lowered):
        held.present |= {"waterproof", "dustproof"}
    if _SPLASHPROOF.search(lowered):
        held.present |= {"water-resistant", "dustproof"}
    held.direct = held.present
    held.present, held.affirmed = set(with_implied(held.present)), set(with_implied(held.affirmed))
    numbers = (*numbers_in(text), *numbers_in(" ".join(key)), *spelled_numbers(text[:2000], spanish))
    held.numbers = {reading for number in numbers for reading in number.readings}
    held.numbers.update(_COUNT_WORDS[word] for word in held.words & _COUNT_WORDS.keys())
    return held


def _read(held: Held, words: Words, negated: bool, vocabulary: Vocabulary, *, describes: bool) -> set[str]:
    """A record's language is not known, so Latin words are read as both English and Spanish."""
    held.words.update(*map(forms_of, words))
    attributes = {*vocabulary.attributes_in(words, False), *vocabulary.attributes_in(words, True)}
    for attribute in attributes:
        (held.absent if attribute.denied != negated else held.present).add(attribute.concept)
    runs = [range(a.start, a.end) for a in attributes] + [range(h.start, h.end) for h in cue_hits(words, False)]
    understood = {place for run in runs for place in run}
    opaque = {word for place, word in enumerate(words) if place not in understood and len(word) > 3 and word.isalpha()}
    held.suggested.update(*map(vocabulary.suggested_by, opaque))
    if describes:
        held.affirmed.update(attribute.concept for attribute in attributes if attribute.denied == negated)
        held.opaque |= opaque
    return {attribute.concept for attribute in attributes}
