"""What the assistant last offered, and whether the user's answer is a yes or a no."""

from bisect import bisect_left
from typing import Literal

from replay.language.acts import Act
from replay.language.clauses import tags_of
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
    still_open = [
        act for act in acts if act.span >= question.span and (act.span == question.span or "confirm" in act.verbs)
    ]
    return acts if any(map(asks_to_proceed, still_open)) else still_open


def asks_to_proceed(offer: Act) -> bool:
    """Whether it is about the whole plan that the reply lays out."""
    if "go" in offer.tags or "confirm" in offer.verbs:
        return offer.things | offer.named <= {"change", "request"} and offer.verbs <= {"do", "confirm"}
    return (
        not offer.specific
        and len(offer.objects) <= 1
        and not any(word.verb == {"look"} for word in offer.objects if "wants" not in word.tags)
    )


def stance_of(speech: Speech, index: int, *, offered: bool) -> Stance:
    """The last word counts, but it takes a plain no to undo a yes. With no offer open, it takes plainer words."""
    acts = speech.wishes(index)
    brief = len(speech.text(index)) < _BRIEF
    firm = [n for n, act in enumerate(acts) if act.kind == "assent" and act.tags & {"yes", "go"}]
    against = [n for n, act in enumerate(acts) if act.kind == "reluctance" or _refuses_unnamed(act)]
    go_ahead = [n for n in firm if "go" in acts[n].tags]
    orders = [n for n, act in enumerate(acts) if _orders(act)] if offered and brief else []
    if against and not go_ahead and max(firm + orders, default=-1) < against[-1]:
        plain = any(acts[n].kind == "refusal" or acts[n].tags & {"later", "no"} for n in against)
        if not firm or (plain and brief):
            return "decline" if offered or _calls_off(speech, index, [acts[n] for n in against]) else "neither"
    if go_ahead or (firm and (offered or len(acts) <= len(firm) + 1 or (brief and firm[-1] >= len(acts) - 2))):
        return "accept"
    if offered and brief and not orders and _demurs(speech, index):
        return "decline"
    agreeable = ("assent", "request") if offered else ()
    return "accept" if any(act.kind in agreeable or "relents" in act.tags for act in acts) else "neither"


def _orders(act: Act) -> bool:
    """An imperative such as "book it", whatever its verb."""
    if act.kind != "request" or act.tags & {"self", "demurs", "later"}:
        return False
    opening = act.words[0]
    return bool(act.verbs - {"grant"} and "base" in tags_of(act.words[:3])) or (
        "directive" in opening.tags and not opening.verb
    )


def _demurs(speech: Speech, index: int) -> bool:
    """An answer with no yes, that tells of a preference, a cost, a later time or the user's own plan."""
    clauses = [clause for sentence in speech.sentences(index) for clause in sentence.clauses if not clause.question]
    return any(clause.tags & {"demurs", "neg"} or {"self", "future"} <= clause.tags for clause in clauses)


def _refuses_unnamed(act: Act) -> bool:
    return act.kind == "refusal" and (not act.specific or act.voice == "keep") and "id" not in act.tags


def _calls_off(speech: Speech, index: int, against: list[Act]) -> bool:
    """ "Never mind" takes a request back. A lone "no" may only answer a question."""
    set_phrase = any("_" in word.key and word.tags & {"no", "later"} for act in against for word in act.words)
    brief = len(speech.text(index)) < _BRIEF and not any(
        act.kind == "request" and act.specific for act in speech.wishes(index)
    )
    return index > speech.spoken[0] and brief and (set_phrase or any(act.kind == "refusal" for act in against))
