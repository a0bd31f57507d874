"""Whether the user's message, as a whole, is a yes or a no."""

from typing import Literal

from replay.language.acts import Act
from replay.language.clauses import tags_of
from replay.language.lexicon import NONE
from replay.ledger.fit import kin
from replay.ledger.said import Speech

Stance = Literal["accept", "decline", "neither"]

_BRIEF = 120  # characters; in a longer message, a "yes" stands whatever follows it


def stance_of(speech: Speech, index: int, offers: list[Act]) -> Stance:
    """The last word counts, but it takes a plain no to undo a yes. With no offer open, it takes plainer words."""
    acts = speech.wishes(index)
    brief = len(speech.text(index)) < _BRIEF
    firm = [n for n, act in enumerate(acts) if act.kind == "assent" and act.tags & {"yes", "go"}]
    if any("go" in acts[n].tags for n in firm):
        return "accept"
    against = [n for n, act in enumerate(acts) if act.kind == "reluctance" or _refuses_unnamed(act)]
    orders = [n for n, act in enumerate(acts) if _orders(act, offers)] if offers and brief else []
    if against and max(firm + orders, default=-1) < against[-1]:
        plain = any(acts[n].kind == "refusal" or acts[n].tags & {"later", "no"} for n in against)
        if not firm or (plain and brief):
            return "decline" if offers or (brief and _calls_off(speech, index, against)) else "neither"
    if firm and (offers or len(acts) <= len(firm) + 1 or (brief and firm[-1] >= len(acts) - 2)):
        return "accept"
    if brief and not orders and _demurs(speech, index, offers):
        return "decline"
    agreeable = ("assent", "request") if offers else ()
    return "accept" if any(act.kind in agreeable or "relents" in act.tags for act in acts) else "neither"


def _orders(act: Act, offers: list[Act]) -> bool:
    """An imperative such as "book it", in the offer's verb, a like one, or one that no list has."""
    if act.kind != "request" or act.tags & {"self", "demurs", "later"}:
        return False
    if not act.verbs:
        return "directive" in act.words[0].tags and not act.words[0].verb
    offered = NONE.union(*[offer.verbs for offer in offers]) - {"do", "confirm"}
    return "base" in tags_of(act.words[:2]) and (not offered or bool(act.verbs & (kin(offered) | {"do"})))


def _demurs(speech: Speech, index: int, offers: list[Act]) -> bool:
    """A short answer to one yes-or-no offer has no yes, and tells of a preference, a cost or a plan of its own."""
    reply = speech.reply_before(index)
    if reply is None or not offers or any(act.tags & {"or", "wh"} for act in offers):
        return False
    sentences = speech.sentences(reply)
    if len(offers) > 2 or (offers[-1].span < sentences[-1].span and len(sentences) > 3):
        return False
    clauses = [clause for sentence in speech.sentences(index) for clause in sentence.clauses if not clause.question]
    tags = frozenset[str]().union(*[clause.tags for clause in clauses])
    if tags & {"approving", "chooses"} or any(act.verbs & offers[-1].verbs for act in speech.wishes(index)):
        return False
    postpones = any(act.verbs == {"move"} for act in speech.wishes(index)) and "move" not in offers[-1].verbs
    return postpones or bool(tags & {"demurs", "neg"}) or any({"self", "future"} <= clause.tags for clause in clauses)


def _refuses_unnamed(act: Act) -> bool:
    return act.kind == "refusal" and (not act.specific or act.voice == "keep") and not act.tags & {"id", "else"}


def _calls_off(speech: Speech, index: int, against: list[int]) -> bool:
    """ "Never mind" takes a request back. A lone "no" may only answer a question."""
    acts = speech.wishes(index)
    if index == speech.spoken[0] or any(act.kind == "request" and act.specific for act in acts):
        return False
    set_phrase = any("_" in word.key and word.tags & {"no", "later"} for n in against for word in acts[n].words)
    return set_phrase or any(acts[n].kind == "refusal" for n in against)
