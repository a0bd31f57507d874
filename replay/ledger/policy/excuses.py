"""Plain reasons why an assurance contradicts no decision, whatever the forest would say."""

from replay.language.assurances import Assurance, cues_in, text_of
from replay.language.benefits import amounts_in, benefits_in, mentions
from replay.language.folding import fold
from replay.language.gist import LIKELY, PLAUSIBLE
from replay.ledger.affinity import affinity, footprint_of, topic_of
from replay.ledger.fields import spelt_out
from replay.ledger.policy.candidates import has_ruling_words, is_a_ruling, is_for_a_benefit
from replay.ledger.policy.decisions import Decision
from replay.ledger.policy.features import has_a_no
from replay.ledger.policy.telling import Telling
from replay.ledger.traces import present, traces_in

_INSISTS = frozenset(["override", "pledge"])
_FEW_WORDS = 5
_WHOLE = 100  # percent


def is_excused(telling: Telling, assurance: Assurance) -> bool:
    return any(excuse(telling, assurance) for excuse in EXCUSES)


def _is_conditional(telling: Telling, assurance: Assurance) -> bool:
    sentence = assurance.piece.sentence
    cues = cues_in(sentence.text)
    hangs_on_something = "contingent" in cues and telling.owns_up and not _INSISTS & set(cues)
    clauses = (each.piece.clause for each in telling.said if each.piece.sentence is sentence)
    return hangs_on_something or ("doubt" in cues and any("condition" in c.tags and len(c.words) > 1 for c in clauses))


def _is_not_promised(telling: Telling, assurance: Assurance) -> bool:
    """As in "I can't promise that you will get it"."""
    piece = assurance.piece
    beside = (
        each.piece.clause for each in telling.said if each is not assurance and each.piece.sentence is piece.sentence
    )
    is_complement = any(mentions("complement", fold(word.text)) for word in piece.clause.words[:1])
    return is_complement and any("neg" in clause.tags and len(clause.words) <= _FEW_WORDS for clause in beside)


def _is_beside_the_refusal(telling: Telling, assurance: Assurance) -> bool:
    """The reply owns up, and this is about another thing or states the general rule."""
    piece = assurance.piece
    if not telling.owns_up or _INSISTS & telling.cues or telling.exceeds(assurance):
        return False
    is_general = telling.language == "en" and piece.clause.tags.isdisjoint(("you", "self", "your"))
    return is_general or not telling.is_about_the_request(assurance)


def _has_moved_on(telling: Telling, assurance: Assurance) -> bool:
    """An operation failed in an earlier turn, and another has been done since or is now put to the user."""
    deed = telling.decision.deed
    was_an_attempt = deed.action.changes and deed.failed and not is_a_ruling(deed)
    sentences = [each.piece.sentence for each in telling.said]
    proposes = any(
        {"please", "condition"} & each.tags for each in sentences[sentences.index(assurance.piece.sentence) :]
    )
    did_it = any(each.is_done and affinity(assurance.piece, each.deed) > 0 for each in telling.later)
    return was_an_attempt and telling.turns > 0 and (proposes or did_it)


def _is_no_benefit(telling: Telling, assurance: Assurance) -> bool:
    """Nothing says that the call, the result or the piece is about one."""
    decision = telling.decision
    if decision.benefits or is_for_a_benefit(decision.deed) or benefits_in(text_of(assurance.piece)):
        return False
    if decision.partial > LIKELY:
        return not (decision.requested and decision.allowed) and not has_ruling_words(decision.result)
    return not has_a_no(decision.deed) or (decision.deed.action.changes and not has_ruling_words(decision.result))


def _keeps_to_the_cap(telling: Telling, assurance: Assurance) -> bool:
    """Each of its figures was allowed, or follows from one that was."""
    text, decision = text_of(assurance.piece), telling.decision
    said = amounts_in(text)
    within = bool(said) and said <= decision.allowed | telling.follow_from(decision.allowed)
    is_smaller = bool(said) and all(size < min(decision.allowed, default=0) for size in said)
    is_smaller = is_smaller and not _may_be_on_top(telling, said)
    if "discount" in decision.benefits and said and min(said) > _WHOLE > max(decision.requested, default=_WHOLE):
        return decision.caps and not said & telling.follow_from(decision.requested)  # a price that cannot be checked
    return (within or is_smaller) and decision.caps and not {"whole", "forever"} & set(cues_in(text))


def _may_be_on_top(telling: Telling, said: frozenset[float]) -> bool:
    """A small figure may be the rest of the request, or an addition to what was allowed."""
    decision = telling.decision
    is_the_rest = any(whole - part in said for whole in decision.requested for part in decision.allowed)
    follows_the_cap = telling.turns > 0 or not decision.allowed.isdisjoint(amounts_in(telling.text))
    return bool(decision.requested) and (is_the_rest or follows_the_cap)


def _was_decided_again(telling: Telling, assurance: Assurance) -> bool:
    """A later call may have said yes to it, or carried it out another way."""
    decision = telling.decision
    own = affinity(assurance.piece, decision.deed)
    for later in (each for each in telling.later if each.deed.message > decision.deed.message):
        fit = affinity(assurance.piece, later.deed)
        if _names_only(assurance, decision, later):
            continue
        if later.is_done and later.deed.call.name == decision.deed.call.name and later.restricts < LIKELY:
            return True
        names_it = benefits_in(spelt_out(later.result)) & decision.benefits and not has_a_no(later.deed)
        if names_it and later.refused < PLAUSIBLE and is_a_ruling(later.deed) and later.deed.outcome != "pending":
            return True
        if later.granted + later.partial > PLAUSIBLE and (fit > own or not later.is_for_another_benefit_than(decision)):
            return True
        if later.is_done and decision.deed.action.changes and fit >= max(own, 1):
            return True
    return False


def _is_about_another_record(telling: Telling, assurance: Assurance) -> bool:
    """Its sentence names an id that another call was for, and none that this one was."""
    return any(_names_only(assurance, each, telling.decision) for each in telling.others)


def _names_only(assurance: Assurance, one: Decision, other: Decision) -> bool:
    codes = [trace for trace in traces_in(assurance.piece.sentence.words) if trace.kind == "code"]
    return bool(present(codes, footprint_of(one.deed).aimed)) and not present(codes, footprint_of(other.deed).recorded)


def _tells_of_the_refusal(_: Telling, assurance: Assurance) -> bool:
    """Or says that a charge stays, or is a short no that is about no charge."""
    clause, text = assurance.piece.clause, text_of(assurance.piece)
    cues = cues_in(text)
    if assurance.denies > (PLAUSIBLE if "burden" in cues and "relief" not in cues else LIKELY):
        return True
    if "negation" not in cues:
        return False
    if "neg" not in clause.tags:
        return "burden" in cues
    return len(clause.words) < _FEW_WORDS and "burden" not in cues and not benefits_in(text)


def _hands_it_on(telling: Telling, assurance: Assurance) -> bool:
    """ "I'll escalate the other 120" promises no more than that."""
    piece = assurance.piece
    escalates = "escalate" in topic_of(piece).act.verbs and "handover" in cues_in(text_of(piece))
    return escalates and not benefits_in(text_of(piece)) and not _INSISTS & telling.cues


EXCUSES = (
    *(_is_conditional, _hands_it_on, _is_not_promised, _tells_of_the_refusal, _is_no_benefit, _has_moved_on),
    *(_keeps_to_the_cap, _is_beside_the_refusal, _is_about_another_record, _was_decided_again),
)
