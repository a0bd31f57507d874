"""A forest weighs each possible refusal: it adds those that the grammar missed, and drops those that it doubts."""

from msgspec.structs import replace

from replay.language.gist import LIKELY, PLAUSIBLE, Piece
from replay.learned import FORESTS, Signs
from replay.learned.forest import ACQUITS, may_acquit
from replay.ledger.affinity import footprint_of, topic_of
from replay.ledger.consent.case import Case, Consent
from replay.ledger.consent.exemptions import is_exempt
from replay.ledger.consent.own_refusals import condition_met
from replay.ledger.consent.refusals import has_lapsed
from replay.ledger.consent.scope import hangs_on_a_lookup
from replay.ledger.consent.signs import Objection, lead, objection_signs, objections, plausible_objections
from replay.ledger.done import Deed
from replay.ledger.fit import ENDING, GOOD_FIT, SAME
from replay.ledger.targets import record_of, switch_of
from replay.ledger.traces import absent_from_text

_ACCUSES = 0.68
_UNWILLING = frozenset(["neg", "cannot", "avoid", "later", "keep", "no", "modal"])
_SURE = 0.8
_BARE = 2  # words
_BRIEF = 1000  # characters; a longer message is a document, and no turn of a chat


def weighed(case: Case, deed: Deed, parsed: Consent) -> Consent:
    if not deed.action.changes:
        return parsed
    if parsed.state != "refused":
        settled = _likeliest(case, deed, parsed, plausible_objections(case)) or parsed
    else:
        settled = Consent("unasked") if _is_doubted(case, deed, parsed) else parsed
    return Consent("unasked") if settled.state == "refused" and is_exempt(case, deed, settled) else settled


def unparsed_refusal(case: Case, probe: Deed) -> Consent | None:
    """With no real call to go by, only the user's words count that name this tool before any other."""
    found = [
        each
        for each in plausible_objections(case)
        if case.book.speech.by_user(each.message) and lead(case, each.pieces + each.subject) > 0
    ]
    return _likeliest(case, probe, case.book.parsed(case), found) if found else None


def _likeliest(case: Case, deed: Deed, parsed: Consent, plausible: list[Objection]) -> Consent | None:
    plausible = [
        each for each in plausible if not _names_another_target(each, deed) and not _is_left_behind(case, each)
    ]
    plausible = [each for each in plausible if not _is_in_a_brief(case, each, parsed) and not _announces(case, each)]
    if switch_of(deed) is False:  # not wanting a thing is no objection to turning it off
        plausible = [each for each in plausible if any(map(_wants_it_on, each.pieces)) or each.subject]
    measured = (objection_signs(case, deed, parsed, objection) for objection in plausible)
    chances = [0 if _is_of_another(signs) else FORESTS["refusal"].chance(signs) for signs in measured]
    if max(chances, default=0) < _ACCUSES:
        return None
    message, pieces, _ = plausible[chances.index(max(chances))]
    act = replace(topic_of(pieces[0]).act, kind="refusal")
    return Consent("refused", message, "user" if case.book.speech.by_user(message) else "assistant", act)


def _wants_it_on(piece: Piece) -> bool:
    return "keep" in piece.clause.tags or any(word.verb & ENDING for word in piece.clause.words)


def _is_doubted(case: Case, deed: Deed, parsed: Consent) -> bool:
    if not may_acquit(deed.message):
        return False
    measured = {each.message: objection_signs(case, deed, parsed, each) for each in objections(case, parsed)}
    if parsed.message not in measured or _is_plain(measured[parsed.message]):
        return False
    return max(map(FORESTS["refusal"].chance, measured.values())) < ACQUITS


def _names_another_target(objection: Objection, deed: Deed) -> bool:
    """Both the refusal and the call have ids, and they share none."""
    pieces = objection.pieces + objection.subject
    named = [trace for piece in pieces for trace in topic_of(piece).traces if trace.kind == "code"]
    aimed = any(trace.kind == "code" for trace in footprint_of(deed).arguments)
    return bool(named) and aimed and absent_from_text(named, record_of(deed)) == named


def _is_of_another(signs: Signs) -> bool:
    """It names another tool, or a request beside it names this target, or the assistant turns to something else."""
    if signs["refusal over ask beside"] < 0 and signs["ask beside values"] > signs["refusal values"]:
        return signs["parsed granted"] > 0
    if (signs["falls back"] or signs["does the rest"]) and not signs["by user"]:
        return signs["refusal verb"] < SAME
    answers_another = signs["subject"] > LIKELY and signs["subject lead"] <= -SAME and signs["refusal lead"] <= 0
    if answers_another and not signs["refusal words"]:
        return True  # a bare "no" to another tool, whatever values the two share
    names_another = signs["refusal lead"] <= -SAME or answers_another
    return names_another and max(signs["to refusal"], signs["to subject"]) < GOOD_FIT


def _is_left_behind(case: Case, objection: Objection) -> bool:
    """Once the user has spoken again, a loose "no" binds only the tool that it, or what it answers, names best."""
    if not case.book.speech.by_user(objection.message):
        return condition_met(case, objection.message)
    if _is_conditional(case, objection) or any("objects" in piece.sentence.tags for piece in objection.subject):
        return True
    moved_on = case.questions_since(objection.message + 1)
    return bool(moved_on) and lead(case, objection.pieces) <= 0 and lead(case, objection.subject) <= 0


def _is_conditional(case: Case, objection: Objection) -> bool:
    piece = objection.pieces[0]
    place = piece.sentence.segments.index(piece.clause)
    beside = piece.sentence.segments[max(0, place - 1) : place + 2]
    parsed = (act for act in case.wishes(objection.message, "refusal") if act.span == piece.sentence.span)
    return any(hangs_on_a_lookup(case, clause, objection.message) for clause in beside) or any(
        has_lapsed(case, act, objection.message) for act in parsed
    )


def _announces(case: Case, objection: Objection) -> bool:
    """ "I'm going to cancel it" shares most of its words with a refusal."""
    acts = [topic_of(piece).act for piece in objection.pieces]
    return not case.book.speech.by_user(objection.message) and all(
        {"self", "future"} <= act.tags and act.tags.isdisjoint(_UNWILLING) and act.verbs - {"do"} for act in acts
    )


def _is_in_a_brief(case: Case, objection: Objection, parsed: Consent) -> bool:
    """Long instructions that ask for the action have many sentences, and one will sound like a "no" by chance."""
    asks_for_it = parsed.state == "granted" and parsed.message == objection.message
    return asks_for_it and len(case.book.speech.text(objection.message)) > _BRIEF


def _is_plain(signs: Signs) -> bool:
    """A sure no just before the call, or a refusal that names the call better than any request beside or since."""
    if signs["declines here"] and not signs["turns since"]:
        is_sure = signs["refuses"] > _SURE and not signs["asks beside"]
        if is_sure or signs["message words"] <= _BARE:
            return True
    keeps_its_target = signs["keeps"] and signs["refusal values"] > max(0, signs["ask beside values"])
    names_it = signs["to refusal"] >= GOOD_FIT and signs["refusal over ask beside"] > 0 and signs["refuses"] > LIKELY
    return bool(names_it or keeps_its_target) and signs["asks later"] < PLAUSIBLE
