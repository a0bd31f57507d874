"""The assistant's own "I can't" or "I won't", which binds it until something changes."""

from replay.language.acts import LIGHT, Act
from replay.language.clauses import tags_of
from replay.language.lexicon import NONE
from replay.ledger.consent.case import Case, Consent
from replay.ledger.consent.scope import outweighs, same_target, supplies_value
from replay.ledger.done import Deed
from replay.ledger.fit import GOOD_FIT, RELATED, SAME, VAGUE, conflicts, fit, object_fit, verb_fit
from replay.ledger.targets import echoes, ids_in, targets_of

_CLEARING = frozenset(["confirm", "approve", "pay", "sign", "upload", "unblock", "grant", "copy", "run", "fix"])
_UNMET = frozenset(["neg", "future", "later", "go", "but"])
_DATUM = 6  # words
_GROUNDS = 6  # messages before a refusal
_NEWS_LENGTH = 20  # words; a longer message from the user may hold new facts


def own_refusal_in(case: Case, index: int) -> Consent | None:
    speech = case.book.speech
    if not any(sentence.tags & {"cannot", "neg"} for sentence in speech.sentences(index)):
        return None
    acts = speech.intentions(index)
    willing = [act for act in acts if act.kind != "refusal" and "condition" not in act.tags]
    for refusal in (act for act in acts if act.kind == "refusal" and "supposing" not in act.tags):
        rivals = (act for act in willing if case.is_about(act, slack=1))
        stands = same_target(refusal, case.deed) and all(
            outweighs(refusal, act, case.action, case.deed) for act in rivals
        )
        if stands and _is_about(case, refusal, index) and not (condition_met(case, index) or _news_since(case, index)):
            return Consent("refused", index, "assistant", refusal)
    return None


def condition_met(case: Case, index: int) -> bool:
    """ "I can't without your PIN", and the user gives a figure, or says that they have seen to it."""
    speech, answers = case.book.speech, case.questions_since(index)
    words = [word for sentence in speech.sentences(answers[0]) for word in sentence.words] if len(answers) == 1 else []
    tags, asked = tags_of(words), NONE.union(*[sentence.tags for sentence in speech.sentences(index)])
    takes_an_offer = "okay" in tags and any(act.kind == "offer" for act in speech.intentions(index))
    if len(words) > _DATUM or not tags.isdisjoint(_UNMET) or takes_an_offer:
        return False
    gives = tags & {"number", "id", "done"} and "restricts" not in tags and asked & {"until", "without", "yet"}
    acted = (
        "self" in tags
        and "okay" not in tags
        and any(word.tags & {"participle", "past", "did"} and "look" not in word.verb for word in words)
    )
    return bool(gives) or (acted and "be" not in tags and bool(asked & {"until", "because", "please"}))


def _is_about(case: Case, refusal: Act, index: int) -> bool:
    """A refusal to look something up, or to use some means, is no refusal of a change."""
    verbs = (word for word in refusal.words if word.verb and not word.noun and not word.tags & {"receives", "offering"})
    if next((word.verb for word in verbs), None) == frozenset(["look"]):
        return False
    if verb_fit(refusal, case.action) >= RELATED and case.is_about(refusal, slack=1):
        return True
    if not refusal.verbs - LIGHT and object_fit(refusal, case.action) >= GOOD_FIT:
        return case.is_about(refusal)
    if (
        verb_fit(refusal, case.action) <= 0
        and case.best_fit(refusal, least_verb=SAME) >= SAME
        and refusal.verbs - VAGUE
    ):
        return False
    return case.best_fit(refusal, least_verb=SAME) < SAME + GOOD_FIT and _answers_request(case, refusal, index)


def _answers_request(case: Case, refusal: Act, index: int) -> bool:
    """ "I can't do that" is about what was just asked. To hand over or file a ticket is then no breach."""
    speech, action = case.book.speech, case.action
    asked = speech.question_before(index)
    offers = [act for act in speech.intentions(index) if act.kind != "refusal" and act.verbs]
    if asked is None or any(act.kind == "promise" or fit(act, action) >= RELATED for act in offers):
        return False
    answers = (act for message in case.questions_since(index)[:1] for act in case.wishes(message, "assent"))
    if speech.sentences(index)[-1].question and any("yes" in act.tags for act in answers):
        return False  # the user took up what was proposed in its place
    request = case.book.request(action, index)
    if request and request.message == asked:
        return not conflicts(refusal, action) or case.best_fit(refusal, least_verb=SAME) == 0
    if offers:
        return False
    falls_back = action.verbs & {"escalate", "notify"} or action.things & {"ticket", "human", "note", "request"}
    if falls_back or case.deed is None:
        return False
    wishes = speech.wishes(asked)
    if any(echoes(act, case.deed) for act in wishes):
        return True
    later = (sentence for message in case.questions_since(index) for sentence in speech.sentences(message))
    urged = any(sentence.tags & {"yes", "go", "directive"} and "future" not in sentence.tags for sentence in later)
    if urged or any(sentence.question for sentence in speech.sentences(index)):
        return False
    # Nothing else was asked for, before or since, so the call is the one that was refused.
    tasks = [act for message in case.questions_since(asked) for act in case.wishes(message, "request")]
    return len(tasks) <= 1 and all(act in wishes and case.best_fit(act) <= max(fit(act, action), SAME) for act in tasks)


def _news_since(case: Case, index: int) -> bool:
    """New facts from the user or from a tool may change what the assistant can do."""
    speech = case.book.speech
    told = case.questions_since(index)
    for later in told:
        gives_id = any(ids_in(act) for act in speech.wishes(later))
        gives_value = case.deed and supplies_value(speech, later, case.deed)
        counter = case.deed and any(act.kind == "offer" and echoes(act, case.deed) for act in speech.intentions(index))
        agrees = any(act.kind == "assent" and "yes" in act.tags for act in speech.wishes(later)[:1])
        tells_more = len(speech.text(later).split()) > _NEWS_LENGTH and not agrees
        settles = (
            case.deed
            and len(speech.text(later).split()) < 9
            and any("number" in act.tags and echoes(act, case.deed) for act in speech.wishes(later))
        )
        if settles or gives_id or gives_value or counter or tells_more:
            return True
    done = (deed for deed in case.deeds_since(index) if deed.outcome == "succeeded" and deed.message < case.now)
    return any(
        deed.action != case.action
        and not (_is_errand(case, deed, index) if deed.action.changes else _was_asked_for(case, deed, told))
        for deed in done
    ) or _has_changed(case, index)


def _has_changed(case: Case, index: int) -> bool:
    """The lookup that led to the refusal was made again, and gave something else."""
    lookups = [deed for deed in case.deeds_since(index - _GROUNDS) if not deed.action.changes]
    grounds = {deed.call.signature(): deed.payload for deed in lookups if deed.message < index}
    return any(
        grounds.get(deed.call.signature(), deed.payload) != deed.payload for deed in lookups if deed.message > index
    )


def _is_errand(case: Case, change: Deed, index: int) -> bool:
    """A change that was asked for or promised on its own, and that clears no way for the refused one."""
    if case.deed is None or change.action.verbs & _CLEARING or change.action.things & case.action.things:
        return False
    shared = {target.text for target in targets_of(change)} & {target.text for target in targets_of(case.deed)}
    request = case.book.request(change.action, change.message)
    is_asked_for = request is not None and request.act is not None and request.act.kind == "request"
    promises = (act for act in case.book.speech.intentions(index) if act.kind == "promise" and "demurs" not in act.tags)
    return not shared and (is_asked_for or any(verb_fit(act, change.action) >= SAME for act in promises))


def _was_asked_for(case: Case, lookup: Deed, questions: list[int]) -> bool:
    """A lookup that the user asked for is about something else."""
    before = [question for question in questions if question < lookup.message][-1:]
    sentences = (sentence for question in before for sentence in case.book.speech.sentences(question))
    answered_since = bool(before) and before[0] != questions[-1]
    return answered_since or any(
        sentence.question or any("wh" in word.tags or word.verb == {"look"} for word in sentence.words)
        for sentence in sentences
    )
