"""A yes or no that names no action is about the assistant's last offer."""

import re
from itertools import dropwhile, islice

from replay.language.acts import Act
from replay.ledger.consent.case import Case, Consent
from replay.ledger.consent.scope import covers, nothing_asked, same_target, supplies_value
from replay.ledger.consent.stance import Stance, stance_of
from replay.ledger.done import Deed
from replay.ledger.fit import CLOSE, DISTURBING, ENDING, GOOD_FIT, SAME, VAGUE, fit, object_fit, verb_fit
from replay.ledger.said import Speech
from replay.ledger.targets import echoes, ids_in, ids_of, squeezed

_HOUR = re.compile(r"(?<![\d:])(\d\d?)(?=:\d\d| ?[ap]m\b)", re.IGNORECASE)
_REACH = 4  # words from "before" or "instead of" to the action that is taken for granted


def answer_in(case: Case, index: int) -> Consent | None:
    offers, stance = case.book.answer(index)
    if stance == "neither":
        return None
    offer = next((act for act in offers if _offers_action(case, act)), None)
    if stance == "accept" and offer and _withdraws(case, index):
        return Consent("refused", index, act=offer)
    if stance == "accept":
        return Consent("granted", index, act=offer) if _accepts(case, index, offer, offers) else None
    if _lets_go(case, index):
        return Consent("granted", index, act=offer)
    if _is_beside_the_point(case, index):
        return None
    if _amends(case, index) or (_on_another_target(case, offers) and not _reply_names_target(case, index)):
        return None
    declined = (offer and _declines_offer(case, index, offer, offers)) or _declines_unplaced(case, index, offers)
    return Consent("refused", index, act=offer or next(reversed(offers), None)) if declined else None


def _on_another_target(case: Case, offers: list[Act]) -> bool:
    if case.deed and _at_another_hour(offers, case.deed):
        return True
    named = [act for act in offers if ids_in(act)]
    return bool(named) and not any(same_target(act, case.deed) for act in named)


def _at_another_hour(offers: list[Act], deed: Deed) -> bool:
    offered, used = (
        {int(hour) % 12 for hour in _HOUR.findall(text)}
        for text in (" ".join(act.text for act in offers), deed.call.arguments)
    )
    return bool(offered and used) and offered.isdisjoint(used)


def _reply_names_target(case: Case, index: int) -> bool:
    reply = case.book.speech.reply_before(index)
    text = "" if reply is None else squeezed(case.book.speech.text(reply))
    return case.deed is not None and any(squeezed(name) in text for name in ids_of(case.deed))


def _withdraws(case: Case, index: int) -> bool:
    """A bare "I changed my mind", from a user who had asked for it and never said no."""
    acts = case.book.speech.wishes(index)
    only_relents = all("relents" in act.tags and act.tags.isdisjoint(("yes", "go")) for act in acts)
    return only_relents and not case.book.has_said_no(index) and case.still_wanted(index)


def _lets_go(case: Case, index: int) -> bool:
    """ "Yes, I don't need it" agrees to its deletion."""
    says_yes = any("yes" in act.tags for act in case.book.speech.wishes(index)[:1])
    unwanted = all("wants" in act.tags for act in case.wishes(index, "refusal", "reluctance"))
    return says_yes and unwanted and bool(case.action.verbs & ENDING)


def _is_beside_the_point(case: Case, index: int) -> bool:
    """A plain no to "Anything else before I send it?" or to "A discount instead of cancelling?"."""
    speech = case.book.speech
    reply = speech.reply_before(index)
    if reply is None or case.wishes(index, "refusal") or any("later" in act.tags for act in speech.wishes(index)):
        return False
    question = next((sentence for sentence in reversed(speech.sentences(reply)) if sentence.question), None)
    if question is None or "or" in question.tags:
        return False
    if "keep" in question.tags and case.action.verbs <= ENDING:
        return True
    granted = islice(dropwhile(lambda word: word.tags.isdisjoint(("until", "instead")), question.words), _REACH)
    return bool(question.tags & {"else", "delays", "objects"}) or any(
        (word.verb or word.noun) & case.action.verbs for word in granted
    )


def _amends(case: Case, index: int) -> bool:
    """ "No, make it the ninth" corrects the offer."""
    requests = case.wishes(index, "request")
    narrows = any(_narrows(act, case) for act in case.wishes(index, "mention"))
    if narrows or any("change" in act.verbs and not act.things and "self" not in act.tags for act in requests):
        return True
    return case.deed is not None and supplies_value(case.book.speech, index, case.deed)


def _narrows(mention: Act, case: Case) -> bool:
    """ "Only Brix", "just this one"."""
    (first, *rest), deed = mention.words, case.deed
    if "only" in mention.tags and object_fit(mention, case.action) >= GOOD_FIT:
        return True
    points = "restricts" in first.tags and len(rest) == 2 and {"determiner", "pronoun"} <= rest[0].tags
    return points or ("only" in first.tags and (len(rest) == 1 or (deed is not None and echoes(mention, deed))))


def read_answer(speech: Speech, index: int) -> tuple[list[Act], Stance]:
    offers = _offers_before(speech, index)
    return offers, stance_of(speech, index, offers)


def _offers_action(case: Case, offer: Act) -> bool:
    """A shared word such as "add" is not enough where the offer is of some other thing."""
    vague = not offer.verbs & case.action.verbs - VAGUE and object_fit(offer, case.action) < 1
    return case.is_about(offer, slack=1) and not (vague and offer.things and case.best_fit(offer) > GOOD_FIT)


def _accepts(case: Case, index: int, offer: Act | None, offers: list[Act]) -> bool:
    if offer:
        return not (ids_in(offer) and _on_another_target(case, offers))
    if any(map(_asks_to_proceed, offers)):
        return True
    tags = {tag for act in case.wishes(index, "assent") for tag in act.tags}
    reply = case.book.speech.reply_before(index)
    refused = reply is not None and any(act.kind == "refusal" for act in case.book.speech.intentions(reply))
    plain = bool(tags & ({"go"} if refused or (not offers and "soft" in tags) else {"go", "yes", "relents"}))
    return (plain or (bool(offers) and not refused)) and all(case.best_fit(act) < GOOD_FIT for act in offers)


def _declines_offer(case: Case, index: int, offer: Act, offers: list[Act]) -> bool:
    if any(map(_asks_to_proceed, offers)):
        return True
    loosely = fit(offer, case.action) < GOOD_FIT or verb_fit(offer, case.action) < CLOSE
    request = case.book.request(case.action, index)
    wanted = request is not None and request.act is not None and fit(request.act, case.action) >= GOOD_FIT
    same_thing = object_fit(offer, case.action) >= GOOD_FIT and not offer.tags & {"anything", "else"}
    side_question = (wanted and not same_thing) or "until" in offer.tags  # "Anything to add before I send it?"
    return not (loosely and side_question) and covers(case, offer, index)


def _declines_unplaced(case: Case, index: int, offers: list[Act]) -> bool:
    """No offer names this tool, but the user said no and asked for nothing else."""
    if case.deed is None or not nothing_asked(case, index):
        return False
    if offers and (_moved_on(case, index, offers) or _declines_detail(case, case.deed, index, offers)):
        return False
    if not offers or (all(case.best_fit(act) < GOOD_FIT for act in offers) and any(map(_asks_to_proceed, offers))):
        return True
    if any(map(_asks_to_proceed, offers)) and "escalate" not in case.action.verbs:
        return True
    calls_all_off = any(
        "both" in act.tags or act.voice == "keep" for act in case.wishes(index, "refusal", "reluctance")
    )
    if calls_all_off and case.action.verbs & DISTURBING:
        return True
    of_another = any(
        case.best_fit(act) >= (SAME if "escalate" in case.action.verbs else SAME + GOOD_FIT) for act in offers
    )
    return not of_another and not _offers_another(case, offers) and not case.still_wanted(index)


def _offers_another(case: Case, offers: list[Act]) -> bool:
    """The offer names another tool by both verb and thing, and this one by neither."""
    return any(case.best_fit(act, least_verb=CLOSE) > SAME + 1 and fit(act, case.action) < CLOSE for act in offers)


def _declines_detail(case: Case, deed: Deed, index: int, offers: list[Act]) -> bool:
    """ "Take me home." "Avoid the tolls?" "No." The call does what was ordered, and has nothing of the offer."""
    before = case.book.speech.question_before(index)
    if before is None:
        return False
    ordered = any(echoes(act, deed) for act in case.wishes(before, "request"))
    untried = not any(other.message < index for other in case.deeds_since(before))
    return ordered and untried and all(len(act.objects) > 1 and not echoes(act, deed) for act in offers)


def _moved_on(case: Case, index: int, offers: list[Act]) -> bool:
    """Whether the user has said more than "ok, thanks" since declining, so that the call may be for something else."""
    speech = case.book.speech
    if any(act.verbs - VAGUE for act in offers) and any(act.verbs for act in case.wishes(index, "request")):
        return True  # "No, push it to 3"
    for later in case.questions_since(index + 1):
        wishes, sentences = speech.wishes(later), speech.sentences(later)
        if any(act.kind in ("refusal", "reluctance") for act in wishes) and len(speech.text(later).split()) < 3:
            continue
        content = sum(bool(word.stem) or "number" in word.tags for sentence in sentences for word in sentence.words)
        reply = speech.reply_before(later)
        asked = reply is not None and any(each.question and "else" not in each.tags for each in speech.sentences(reply))
        if asked or (content > 1 and not all(act.kind == "assent" for act in wishes or offers)):
            return True
    return False


def _offers_before(speech: Speech, index: int) -> list[Act]:
    """The offers that the user's message answers. Only a reply's last question is still open."""
    reply = speech.reply_before(index)
    if reply is None:
        return []
    acts = [act for act in speech.intentions(reply) if act.kind in ("offer", "promise")]
    question = next((sentence.span for sentence in reversed(speech.sentences(reply)) if sentence.question), None)
    if question is None:
        return [act for act in acts if act.specific or act.tags & {"go", "yes"}]
    still_open = [act for act in acts if act.span == question or (act.span > question and "confirm" in act.verbs)]
    return acts if any(map(_asks_to_proceed, still_open)) else still_open


def _asks_to_proceed(offer: Act) -> bool:
    """Whether it is about the whole plan that the reply lays out."""
    if "go" in offer.tags or "confirm" in offer.verbs:
        return offer.things | offer.named <= {"change", "request"} and offer.verbs <= {"do", "confirm"}
    looks = any(word.verb == {"look"} and "wants" not in word.tags for word in offer.objects)
    return not offer.specific and len(offer.objects) <= 1 and not looks and "later" not in offer.tags
