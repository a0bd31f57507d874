"""Promises to act at once, and whether a call followed."""

from collections.abc import Iterator

from msgspec import Struct

from replay.language.acts import Act
from replay.ledger import Ledger
from replay.ledger.actions import Action
from replay.ledger.fit import CLOSE, GOOD_FIT, conflicts


class Promise(Struct, frozen=True):
    message: int
    act: Act
    action: Action
    kept: bool


def read_promises(ledger: Ledger) -> Iterator[Promise]:
    """At most one a message. Any later change that is not the opposite keeps it, since wording is loose."""
    latest = {deed.action: deed.message for deed in ledger.done if deed.action.changes}
    for message in ledger.judged_replies:
        for act in _unconditional(ledger, message):
            score, action = ledger.toolbox.best_fit(act, least_verb=CLOSE + 1)
            if action and score >= GOOD_FIT:
                kept = any(last >= message and not conflicts(act, called) for called, last in latest.items())
                if kept or ledger.consent.at(action, len(ledger.messages)).state != "refused":
                    yield Promise(message, act, action, kept)
                break


def _unconditional(ledger: Ledger, message: int) -> list[Act]:
    sentences = ledger.speech.sentences(message)
    if any(sentence.question and "else" not in sentence.tags for sentence in sentences):
        return []
    if not any(sentence.tags & {"future", "immediate"} for sentence in sentences):
        return []
    acts = ledger.speech.intentions(message)
    waits = any(act.kind == "offer" and "supposing" not in act.tags and "future" not in act.tags for act in acts)
    waits = waits or any("please" in sentence.tags and "immediate" not in sentence.tags for sentence in sentences)
    promises = (act for act in acts if act.kind == "promise" and not act.tags & {"condition", "later", "modal"})
    return [] if waits else list(promises)
