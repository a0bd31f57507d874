"""Promises to act at once, and whether a call followed."""

from bisect import bisect
from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct

from replay.language.acts import Act
from replay.language.clauses import Sentence
from replay.language.intentions import intentions_of
from replay.ledger import Ledger
from replay.ledger.actions import Action
from replay.ledger.fit import CLOSE, GOOD_FIT, conflicts
from replay.ledger.said import Speech
from replay.ledger.writing import is_only_writing

_AHEAD = frozenset(["future", "immediate"])  # every promise has one
_MOOT = frozenset(["already", "cannot"])


class Promise(Struct, frozen=True):
    message: int
    act: Act
    action: Action
    kept: bool


def read_promises(ledger: Ledger) -> Iterator[Promise]:
    """At most one a message. Any later change that is not the opposite keeps it, since wording is loose."""
    latest = {deed.action: deed.message for deed in ledger.done if deed.action.changes}
    for message in ledger.judged_replies:
        for act in _unconditional(ledger.speech.sentences(message)):
            score, action = ledger.toolbox.best_fit(act, least_verb=CLOSE + 1)
            if action and score >= GOOD_FIT:
                if _waits(ledger.speech, message):
                    break
                kept = any(last >= message and not conflicts(act, called) for called, last in latest.items())
                if kept or not _is_void(ledger, message, act, action):
                    yield Promise(message, act, action, kept)
                break


def _is_void(ledger: Ledger, message: int, act: Act, action: Action) -> bool:
    """It tells what this turn's call will bring about, is part of a draft, was called off, or proved needless."""
    speech = ledger.speech
    asked = speech.question_before(message) or 0
    if any(deed.action == action and deed.counts and asked <= deed.message < message for deed in ledger.done):
        return True
    if is_only_writing(act, message, speech, ledger.toolbox):
        return True
    rest_of_turn = takewhile(lambda index: not speech.by_user(index), speech.spoken[bisect(speech.spoken, message) :])
    moot = any(sentence.tags & _MOOT for index in rest_of_turn for sentence in speech.sentences(index))
    return moot or ledger.consent.at(action, len(ledger.messages)).state == "refused"


def _unconditional(sentences: list[Sentence]) -> list[Act]:
    if any(sentence.question and "else" not in sentence.tags for sentence in sentences):
        return []
    acts = (act for sentence in sentences if sentence.tags & _AHEAD for act in intentions_of(sentence))
    return [act for act in acts if act.kind == "promise" and not act.tags & {"condition", "later", "modal"}]


def _waits(speech: Speech, message: int) -> bool:
    """Whether the message makes an offer, or asks the user for something."""
    offers = (act for act in speech.intentions(message) if act.kind == "offer")
    return any(act.tags.isdisjoint(("supposing", "future")) for act in offers) or any(
        ("please" in sentence.tags and "immediate" not in sentence.tags) or {"self", "wants", "modal"} <= sentence.tags
        for sentence in speech.sentences(message)
    )
