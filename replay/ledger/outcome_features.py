"""A result as the outcome classifier sees it: its keys and words, and how they relate to the call."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

from replay.language.names import name_words
from replay.language.words import Word
from replay.ledger.actions import Action
from replay.ledger.fields import leaves
from replay.ledger.fit import VAGUE, kin

_FIELDS = 10
_WORDS = 30
_FREE_TEXT = 3  # words


def outcome_features(fields: Any, arguments: Any, action: Action) -> set[str]:
    given = {key.lower(): str(value).lower() for key, value in leaves(arguments)}
    found = list(islice(leaves(fields), _FIELDS))
    features = {f"fields {min(len(found), 6)}"}
    for position, (key, value) in enumerate(found):
        features.update(_field(key, value, given, action, first=position == 0))
    return features


def _field(key: str, value: Any, given: dict[str, str], action: Action, *, first: bool) -> Iterator[str]:
    text = str(value).lower()
    named = name_words(key)
    kind = "echo" if isinstance(value, str) and text in given.values() else _kind(value)
    role = _role(named, action)
    yield from (f"{role}={kind}", f"{role}={kind} first {first}", f"{key.lower()}={kind}")
    yield from (f"key {word.stem or word.key}={kind}" for word in named)
    if key.lower() in given:
        yield f"argument {'kept' if given[key.lower()] == text else 'differs'} {kind}"
    if kind == "text":
        words = name_words(value)[:_WORDS]
        place = "prose" if len(words) > _FREE_TEXT or not key else role
        yield from (f"{place} {feature}" for feature in _wording(words, action))
        yield from (f"any {word.stem or word.key}" for word in words)


def _wording(words: tuple[Word, ...], action: Action) -> Iterator[str]:
    spellings = ["0" if word.tags & {"id", "number"} else word.key for word in words]
    forms = [_relation(word, action) or spelling for word, spelling in zip(words, spellings, strict=True)]
    for sequence in (spellings, forms):
        yield from sequence
        yield from map(" ".join, pairwise(["^", *sequence, "$"]))
    yield from (f"tag {tag}" for word in words for tag in word.tags)
    yield from (f"opens {form}" for form in forms[:4])
    yield from (f"code {word.key[0]}xx" for word in words[:3] if re.fullmatch(r"[2-5]\d\d", word.key))
    yield from (f"…{word.key[-3:]}" for word in words[:2] if word.stem)


def _kind(value: Any) -> str:
    if isinstance(value, str):
        return "text" if value else "empty"
    return str(value) if value is None or isinstance(value, bool) else "number" if value else "zero"


def _role(named: tuple[Word, ...], action: Action) -> str:
    """What a field tells of: the call's own effect, its state, an id, or something else."""
    last = named[-1].key if named else ""
    if last in ("status", "state", "result", "outcome", "stage"):
        return "state" if len(named) == 1 else f"state of {_relation(named[0], action) or 'another'}"
    relations = [relation for word in named if (relation := _relation(word, action))]
    return "id" if last in ("id", "ref", "no", "number") else relations[0] if relations else "field"


def _relation(word: Word, action: Action) -> str:
    form = "DONE" if word.tags & {"participle", "result"} else "DOING" if "gerund" in word.tags else "NAME"
    if word.stem in action.name_stems or (word.verb | word.noun) & action.verbs - VAGUE:
        return f"OWN-{form}"
    if form == "NAME":
        return "OWN-THING" if word.noun & action.things else ""
    return f"AKIN-{form}" if word.verb & kin(action.verbs) else f"OTHER-{form}"
