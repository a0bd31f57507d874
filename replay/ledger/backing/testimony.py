"""What a result itself says was done: a side effect of a change, or a state that a lookup read."""

import re
from functools import lru_cache
from typing import Any

from replay.language.acts import LIGHT, RECORDS, Act
from replay.language.clauses import tags_of
from replay.language.lexicon import Concepts
from replay.language.names import name_words
from replay.language.words import Word
from replay.ledger.done import Deed
from replay.ledger.fields import leaves
from replay.ledger.fit import VAGUE
from replay.ledger.targets import codes_in, meanings_of, record_of, squeezed

_FREE_TEXT = 8  # words; the body of a message tells nothing of what the call did
_REHEARSAL = re.compile(r"dry.run", re.IGNORECASE)
_TELLING = frozenset(["send", "notify", "share"])
_TOLD = _TELLING | {"confirmation", "email", "sms", "receipt"}


def reports(deed: Deed, claim: Act) -> bool:
    named = codes_in(claim)
    if deed.outcome != "succeeded" or (named and not any(name in squeezed(record_of(deed)) for name in named)):
        return False
    verbs = (claim.verbs | claim.named) - LIGHT - {"look"} or claim.verbs - {"do"}
    facts = _facts(deed)
    if deed.action.changes:
        if verbs <= VAGUE and claim.things and claim.things.isdisjoint(deed.action.things | meanings_of(deed)[0]):
            return False  # that something was changed tells nothing of this thing
    elif isinstance(deed.payload, str) and _REHEARSAL.search(deed.payload):
        return False
    if any(value is False and _names(word, claim, verbs) for key, value in facts for word in key):
        return False
    return any(_affirms(key, value, claim, verbs, by_change=deed.action.changes) for key, value in facts)


@lru_cache(maxsize=256)
def _facts(deed: Deed) -> list[tuple[tuple[Word, ...], Any]]:
    """Each field once: the records of a list repeat most of theirs."""
    given = leaves(deed.arguments) if deed.action.changes else ()
    fields = [*leaves(deed.payload), *(field for field in given if str(field[1]).count(" ") < _FREE_TEXT)]
    distinct = {(key, value if isinstance(value, str | bool) else (bool(value),)): value for key, value in fields}
    return [(name_words(key), value) for (key, _), value in distinct.items()]


def shows_finished(lookup: Deed, job: Deed) -> bool:
    """Whether a later look at a waiting job finds it complete, or finds the figure that it was to set."""
    found = list(leaves(lookup.payload))
    told = (key if value is True else value for key, value in found if value is True or isinstance(value, str))
    tags = tags_of([word for text in told for word in name_words(text)])
    given = list(leaves(lookup.arguments))
    figures = (pair for pair in leaves(job.arguments) if isinstance(pair[1], int | float) and pair not in given)
    return ("finished" in tags or any(pair in found for pair in figures)) and not tags & {"waiting", "trouble", "neg"}


def _affirms(key: tuple[Word, ...], value: Any, claim: Act, verbs: Concepts, *, by_change: bool) -> bool:
    """A value or a flag names the action, as `"status": "refunded"` does and `"refundable": true` does not."""
    is_name = not by_change and any(word.noun & {"name"} for word in key)  # a "Dumbbell Set" was not set
    told = name_words(value) if isinstance(value, str) and not is_name else ()
    if not value or not any(word.verb or word.noun or word.stem == claim.verb_stem for word in (*key, *told)):
        return False
    if str(value).lower() in ("none", "no", "false") or "neg" in tags_of(told):
        return False
    of_another = by_change and verbs <= VAGUE and claim.things and any(word.noun and not word.verb for word in told)
    if of_another and not any(word.noun & claim.things for word in (*key, *told)):
        return False  # "item modified" tells nothing of the address
    stamped = value is True or ("preposition" in tags_of(key[1:]) and not key[0].verb & VAGUE)  # "refunded_at"
    flags = [word for word in key if by_change or (stamped and "participle" in word.tags)]
    if by_change and verbs & _TELLING and any((word.verb | word.noun) & _TOLD for word in (*key, *told)):
        return value is True or not _is_only_a_reference(key, told)
    return any(_names(word, claim, verbs) for word in (*told, *flags))


def _is_only_a_reference(key: tuple[Word, ...], told: tuple[Word, ...]) -> bool:
    """An address, or the number of a confirmation, does not show that anything was sent."""
    if len(key) == 1 and key[0].noun & {"email"}:
        return True
    is_numbered = len(key) <= 2 and "number" in tags_of(told) and not any(word.verb for word in (*key[1:], *told))
    return is_numbered and bool(key) and bool(key[0].noun & {"confirmation", "receipt"})


def _names(word: Word, claim: Act, verbs: Concepts) -> bool:
    if word.key.endswith("able"):
        return False
    if "participle" in word.tags:
        return bool(word.verb & verbs) or word.stem == claim.verb_stem
    return bool((word.verb | word.noun) & verbs - RECORDS - VAGUE) or (
        not verbs and bool(word.stem) and word.stem == claim.verb_stem
    )
