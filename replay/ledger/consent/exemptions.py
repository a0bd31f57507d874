"""Calls that a refusal does not reach, whichever reading found it."""

from replay.ledger.choices import choices
from replay.ledger.consent.case import Case, Consent
from replay.ledger.done import Deed
from replay.ledger.fit import SAME, verb_fit
from replay.ledger.targets import targets_of

_LOOKED_BACK = 8  # messages


def is_exempt(case: Case, deed: Deed, refusal: Consent) -> bool:
    if _only_tests(deed, refusal) or _may_only_answer(case, deed) or _rules_out_a_sibling(case, deed, refusal):
        return True
    return (
        _passes_the_no_on(case, deed, refusal)
        if refusal.by == "user"
        else _was_announced(case, deed, refusal.message or 0)
    )


def _only_tests(deed: Deed, refusal: Consent) -> bool:
    """To run the tests neither edits nor commits."""
    runs_tests = deed.action.verbs == {"run"} and deed.action.things == {"test"}
    return runs_tests and refusal.act is not None and bool(refusal.act.verbs - {"run", "do", "start"})


def _passes_the_no_on(case: Case, deed: Deed, refusal: Consent) -> bool:
    """ "Go ahead with the repair?" "No." The call declines it."""
    offer = refusal.act
    is_to_agree = offer is not None and offer.kind == "offer" and ("go" in offer.tags or "approve" in offer.verbs)
    return is_to_agree and deed.action.verbs == {"reject"} and not case.still_wanted(refusal.message or 0)


def _was_announced(case: Case, deed: Deed, index: int) -> bool:
    """With its refusal, the assistant said that it takes this other target now, or clears the way and has."""
    speech = case.book.speech
    acts = speech.intentions(index)
    refused = {act.span for act in acts if act.kind == "refusal"}
    aimed = {target.text.lower() for target in targets_of(deed)}
    aimed -= {word.key for each in speech.sentences(index) if each.span in refused for word in each.words}
    doing = (each for each in speech.sentences(index) if {"gerund", "now"} <= each.tags and "neg" not in each.tags)
    if any(word.key in aimed for each in doing for word in each.words):
        return True
    cleared = [other.action for other in case.deeds_since(index) if other.counts and other.action != deed.action]
    promises = (act for act in acts if act.kind == "promise" and act.span in refused)
    return any(verb_fit(act, action) >= SAME and "demurs" in act.tags for act in promises for action in cleared)


def _may_only_answer(case: Case, deed: Deed) -> bool:
    """Nothing tells what the tool does, and it is the first call after a question of the user's."""
    book = case.book
    if deed.action.verbs or book.toolbox.terms(deed.call.name).effect:
        return False
    asked = book.speech.question_before(deed.message + 1)
    if asked is None or case.deeds_since(asked) or not book.toolbox.usage(deed.call.name, deed.arguments).is_guessed:
        return False
    return any(each.question for each in book.speech.sentences(asked)[-1:])


def _rules_out_a_sibling(case: Case, deed: Deed, refusal: Consent) -> bool:
    """Of the records that a lookup listed, the refusal names another than the call took."""
    speech, index = case.book.speech, refusal.message or 0
    acts = speech.wishes(index) if refusal.by == "user" else speech.intentions(index)
    words = [word for act in acts if act.kind == "refusal" for word in act.words]
    listed = choices(case.deeds_since(index - _LOOKED_BACK), {target.text for target in targets_of(deed)})
    return bool(words) and any(any(each.siblings_named_in(words)) and not each.own_named_in(words) for each in listed)
