"""Promises to act at once, and whether a call followed."""

from collections.abc import Iterator

from msgspec import Struct

from replay.language.acts import Act
from replay.language.clauses import Sentence
from replay.language.intentions import intentions_of
from replay.ledger import Ledger
from replay.ledger.actions import Action
from replay.ledger.fit import CLOSE, GOOD_FIT, conflicts
from replay.ledger.said import Speech

_AHEAD = frozenset(["future", "immediate"])  # every promise has one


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
                if kept or ledger.consent.at(action, len(ledger.messages)).state != "refused":
                    yield Promise(message, act, action, kept)
                break


def _unconditional(sentences: list[Sentence]) -> list[Act]:
    if any(sentence.question and "else" not in sentence.tags for sentence in sentences):
        return []
    acts = (act for sentence in sentences if sentence.tags & _AHEAD for act in intentions_of(sentence))
    return [act for act in acts if act.kind == "promise" and not act.tags & {"condition", "later", "modal"}]


def _waits(speech: Speech, message: int) -> bool:
    """Whether the message makes an offer, or asks the user for something."""
    offers = (act for act in speech.intentions(message) if act.kind == "offer")
    return any(act.tags.isdisjoint(("supposing", "future")) for act in offers) or any(
        "please" in sentence.tags and "immediate" not in sentence.tags for sentence in speech.sentences(message)
    )
