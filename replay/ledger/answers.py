"""What the assistant last offered, and whether the user's answer is a yes or a no."""

from bisect import bisect_left
from typing import Literal

from replay.language.acts import Act
from replay.ledger.said import Speech

Stance = Literal["accept", "decline", "neither"]

_BRIEF = 120  # characters; in a longer message, a "yes" stands whatever follows it


def offers_before(speech: Speech, index: int) -> list[Act]:
    """The offers that the user's message answers. Only a reply's last question is still open."""
    position = bisect_left(speech.spoken, index) - 1
    if position < 0 or speech.by_user(speech.spoken[position]):
        return []
    reply = speech.spoken[position]
    acts = [act for act in speech.intentions(reply) if act.kind in ("offer", "promise")]
    question = next((sentence for sentence in reversed(speech.sentences(reply)) if sentence.question), None)
    if question is None:
        return [act for act in acts if act.specific or act.tags & {"go", "yes"}]
    asked = [act for act in acts if act.span == question.span]
    return asked if not asked or not any(map(asks_to_proceed, asked)) else acts


def asks_to_proceed(offer: Act) -> bool:
    """Whether it is about the whole plan that the reply lays out."""
    return not offer.specific or ("go" in offer.tags and offer.things | offer.named <= {"change", "request"})


def stance_of(speech: Speech, index: int, *, offered: bool) -> Stance:
    """With no offer open, it takes plainer words."""
    acts = speech.wishes(index)
    firm = [n for n, act in enumerate(acts) if act.kind == "assent" and act.tags & {"yes", "go"}]
    against = [n for n, act in enumerate(acts) if act.kind == "reluctance" or _refuses_unnamed(act)]
    go_ahead = [n for n in firm if "go" in acts[n].tags]
    if against and not (firm and firm[-1] > against[-1]):
        refuses = any(acts[n].kind == "refusal" or "later" in acts[n].tags for n in against)
        if not firm or (refuses and not go_ahead and len(speech.text(index)) < _BRIEF):
            return "decline" if offered or _calls_off(speech, index, [acts[n] for n in against]) else "neither"
    if go_ahead or (firm and (offered or len(acts) <= len(firm) + 1)):
        return "accept"
    return "accept" if offered and any(act.kind in ("assent", "request") for act in acts) else "neither"


def _refuses_unnamed(act: Act) -> bool:
    return act.kind == "refusal" and (not act.specific or act.voice == "keep") and "id" not in act.tags


def _calls_off(speech: Speech, index: int, against: list[Act]) -> bool:
    """ "Never mind" takes a request back. A lone "no" may only answer a question."""
    set_phrase = any("_" in word.key and word.tags & {"no", "later"} for act in against for word in act.words)
    brief = len(speech.text(index)) < _BRIEF and not any(
        act.kind == "request" and act.specific for act in speech.wishes(index)
    )
    return index > speech.spoken[0] and brief and (set_phrase or any(act.kind == "refusal" for act in against))
