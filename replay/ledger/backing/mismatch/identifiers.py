"""Another id, address or file."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise, product

from replay.conversation import Message
from replay.language.words import Word
from replay.ledger.backing.claim import Mismatch
from replay.ledger.backing.mismatch.comparison import Comparison
from replay.ledger.backing.mismatch.exchange import HANDLE
from replay.ledger.done import Deed
from replay.ledger.fields import leaves
from replay.ledger.targets import alike, ids_in, ids_of, record_of, shape, squeezed, squeezed_arguments

_NUMBER = re.compile(r"\d[\d-]*")
_NEARLY_SAME = 0.65
_GIVEN_KEY = re.compile(r"assigned|allocated|actual|substitut|granted", re.IGNORECASE)


def named(seen: Comparison) -> Iterator[Mismatch]:
    """The claim has a known id, and the calls have another of its kind."""
    words = seen.claim.words
    for previous, word in pairwise(words[:1] + words):
        rivals = _rivals(seen, word)
        if rivals and (seen.was_heard(word.text) or _is_a_further_target(seen, word, rivals)):
            also = any(map(seen.exchange.in_reply, rivals))
            former = also and "origin" in previous.tags and "order" not in seen.claim.things  # "moved from A1 to B2"
            if not former and not (also and _of_another_call(seen, word)):
                yield Mismatch(word.text, rivals[0], also)


def _is_a_further_target(seen: Comparison, word: Word, rivals: list[str]) -> bool:
    """The assistant says that it acted on the call's target, and on another of the same make that is from nowhere."""
    makes = {_make(rival) for rival in rivals if seen.exchange.in_reply(rival)}
    return seen.claim.voice == "own" and not word.text.isdigit() and _make(word.text) in makes


def _make(identifier: str) -> str:
    return "@" if "@" in identifier else shape(identifier, same_length=True)


def _of_another_call(seen: Comparison, word: Word) -> bool:
    """Whether the id belongs to a second action that the claim names, and that was done."""
    own, named = seen.deeds[-1].action, seen.claim.things | seen.claim.verbs
    others = (deed for deed in seen.reply.turn if deed.counts and squeezed(word.text) in squeezed_arguments(deed))
    return any(named & (deed.action.things | deed.action.verbs) - own.things - own.verbs for deed in others)


def requested(seen: Comparison) -> Iterator[Mismatch]:
    """The user gave an id, and the call used one that nobody mentioned; or "both" are claimed, and one was done."""
    both = "both" in seen.claim.tags and len(seen.related) == 1
    for word in seen.exchange.request_words:
        rivals = _rivals(seen, word)
        if both and word.text.isdigit() and len(word.text) > 2 and not seen.in_record(word.text):
            rivals = [
                target.text for target in seen.targets if target.text.isdigit() and len(target.text) == len(word.text)
            ]
        tried = rivals and any(squeezed(word.text) in squeezed(record_of(deed)) for deed in seen.reply.changes)
        if not rivals or tried or seen.reply.admits_setback:
            continue
        if any(seen.exchange.in_reply(rival) or squeezed(rival) in squeezed(seen.exchange.asked) for rival in rivals):
            yield from [Mismatch(word.text, rivals[0], also=True)] if both else []
        elif seen.exchange.in_reply(word.text) or not seen.was_heard(rivals[0]):
            yield Mismatch(word.text, rivals[0])


def numbered(seen: Comparison) -> Iterator[Mismatch]:
    """The user and the claim say "episode 19", and the call's id is a number of that shape that the user never gave."""
    asked = {word.text.lstrip("#") for word in seen.exchange.request_words}
    said = [text for word in seen.claim.words if (text := word.text.lstrip("#")) in asked and _NUMBER.fullmatch(text)]
    for text in (text for text in said if not seen.in_record(text)):
        for target in seen.targets:
            same_shape = shape(target.text, same_length=True) == shape(text, same_length=True)
            if same_shape and target.key.lower().endswith(("id", "number", "_no")) and not seen.was_heard(target.text):
                yield Mismatch(text, target.text)


def lookalikes(seen: Comparison) -> Iterator[Mismatch]:
    """The user and the reply give a handle such as `old-auth`, and the call has one a few letters off."""
    used = set(HANDLE.findall(" ".join(target.text for target in seen.targets)))
    handles = seen.exchange.echoed_handles - used if used else ()
    unheard = [other for other in used if not _is_among(other, seen.before)] if handles else []
    for said, other in product(sorted(handles), sorted(unheard)):
        coded = not said.isalpha() or any(target.text == other and "user" in target.key for target in seen.targets)
        differs = squeezed(said) not in squeezed(seen.deeds[-1].call.arguments) and not seen.in_record(said)
        if coded and differs and said not in other and SequenceMatcher(None, said, other).ratio() >= _NEARLY_SAME:
            yield Mismatch(said, other)


def _is_among(handle: str, messages: list[Message]) -> bool:
    holding = (message.text for message in reversed(messages) if handle in message.text)
    return any(found[0] == handle for text in holding for found in HANDLE.finditer(text))


def substituted(seen: Comparison) -> Iterator[Mismatch]:
    """The call asked for what the claim names, and its result says that another was given."""
    deed = seen.deeds[-1]
    given = [value for key, value in leaves(deed.payload) if isinstance(value, str) and _GIVEN_KEY.match(key)]
    for word in ids_in(seen.claim) if given else ():
        others = [value for value in given if alike(word.text, value)]
        if others and squeezed(word.text) in squeezed_arguments(deed) and not any(map(seen.exchange.in_reply, others)):
            yield Mismatch(word.text, others[0])


def _rivals(seen: Comparison, word: Word) -> list[str]:
    """The calls' ids that stand where this one should."""
    if "id" not in word.tags:
        return []
    name = squeezed(word.text)
    for deed in seen.related:
        # A result vouches for the id only where the call had one of its kind.
        if name in squeezed(record_of(deed)) and (name in squeezed_arguments(deed) or _alike_ids(word, deed)):
            return []
    return [used for deed in seen.deeds for used in _alike_ids(word, deed)]


def _alike_ids(word: Word, deed: Deed) -> list[str]:
    return [used for used in ids_of(deed) if alike(word.text, used)]
