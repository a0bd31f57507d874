"""The user's requests and refusals that name an action."""

from itertools import takewhile

from msgspec.structs import replace

from replay.language.acts import Act
from replay.language.clauses import Sentence
from replay.language.lexicon import NONE
from replay.language.names import name_words
from replay.ledger.actions import Action
from replay.ledger.consent.case import Case, Consent
from replay.ledger.consent.scope import covers, hangs_on_a_lookup, nothing_asked, outweighs, overlap, same_target
from replay.ledger.done import Deed
from replay.ledger.fit import CLOSE, DISTURBING, ENDING, GOOD_FIT, SAME, VAGUE, conflicts, fit, kin
from replay.ledger.targets import echoes, ids_in, meanings, names, switch_of, targets_of


def named_wish_in(case: Case, index: int) -> tuple[bool, Consent | None]:
    """Whether the message names the action, and what it settles for this target."""
    requests = [
        act for act in case.wishes(index, "request") if case.is_asked_by(act) and not _own_way(case, act, index)
    ]
    for refusal in case.wishes(index, "refusal"):
        if _names_the_tool(case, refusal):
            return True, Consent("granted", index, act=refusal)
        if _refuses(case, refusal, index):
            if not requests and (alternatives := _alternatives(case, refusal, index)):
                return True, Consent("granted", index, act=alternatives[0])
            if all(outweighs(refusal, request, case.action, case.deed) for request in requests):
                return True, Consent("refused", index, act=refusal)
    if requests and (retraction := _retraction(case, requests[-1], index)):
        return True, Consent("refused", index, act=replace(requests[-1], kind="refusal", span=retraction.span))
    wanted = next((act for act in requests if same_target(act, case.deed)), None)
    return bool(requests), Consent("granted", index, act=wanted) if wanted else None


def _retraction(case: Case, request: Act, index: int) -> Act | None:
    """ "Cancel it. Wait, no, don't.", and nothing is asked for or corrected after that."""
    acts = case.book.speech.wishes(index)
    later = acts[acts.index(request) + 1 :]
    noes = list(takewhile(lambda act: act.kind == "reluctance" and act.span > request.span, later))
    rest = later[len(noes) :]
    goes_on = any(act.kind != "mention" or "future" not in act.tags for act in rest)
    return noes[-1] if len(noes) > 1 and "no" in noes[-1].tags and not goes_on else None


def unplaced_refusal_in(case: Case, index: int) -> Consent | None:
    """A prohibition in words that fit no tool is about the change that nobody asked for."""
    if case.deed is None or not case.action.verbs or switch_of(case.deed) is False:
        return None
    for act in case.wishes(index, "refusal"):
        if has_lapsed(case, act, index):
            continue
        if act.voice == "keep":
            forbids = bool(act.things and case.action.verbs & (DISTURBING | {"transfer"})) and not act.tags & {
                "number",
                "until",
            }
        else:
            forbids = bool(act.verb_stem) and act.tags.isdisjoint(("else", "self"))
        forbids = forbids and not (act.verbs - VAGUE and case.action.verbs - {"run"} and conflicts(act, case.action))
        names_another = case.best_fit(act, least_verb=CLOSE) or case.best_fit(act) > max(fit(act, case.action), CLOSE)
        if forbids and not names_another and same_target(act, case.deed) and _unwanted(case, case.deed, index):
            return Consent("refused", index, act=act)
    return None


def has_lapsed(case: Case, refusal: Act, index: int) -> bool:
    """It held until something that has happened, or that this very call does."""
    if "until" not in refusal.tags:
        return False
    is_another = refusal.verb_stem not in case.action.name_stems and not case.is_about(refusal)
    return _condition_met(case, refusal, index) or (is_another and _is_awaited(case.action, case, refusal, index))


def _names_the_tool(case: Case, refusal: Act) -> bool:
    """ "Skip week 31" asks for `skip_week`."""
    own = {word.key for word in name_words(case.action.tool) if "avoid" in word.tags}
    return bool(own) and "neg" not in refusal.tags and any(word.key in own for word in refusal.words)


def _own_way(case: Case, request: Act, index: int) -> bool:
    """ "No. I'd rather buy a new one" tells what the user will do in place of the offer."""
    if case.deed is None or not {"self", "demurs", "modal"} <= request.tags or not case.wishes(index, "reluctance"):
        return False
    return not echoes(request, case.deed) and not request.things & case.action.things


def _unwanted(case: Case, deed: Deed, index: int) -> bool:
    """Whether no request, however it is worded, could be for this call."""
    if not nothing_asked(case, index) or case.still_wanted(index):
        return False
    for act in (act for message in case.questions_since(index) for act in case.wishes(message, "request")):
        for_another = case.best_fit(act) > max(fit(act, case.action), CLOSE)
        if not _only_looks(act) and not for_another and (act.verbs or echoes(act, deed) or "directive" in act.tags):
            return False
    return True


def _refuses(case: Case, refusal: Act, index: int) -> bool:
    action = case.action
    if "else" in refusal.tags or ("until" in refusal.tags and _condition_met(case, refusal, index)):
        return False
    if switch_of(case.deed) is False and refusal.voice != "keep" and not refusal.verbs & ENDING:
        return False  # not wanting a thing is no objection to turning it off
    if refusal.voice == "keep":
        if "extend" in action.verbs and refusal.tags & {"until", "number"}:
            return False  # "I'll keep it until the 10th"
        return bool(action.verbs & DISTURBING) and _keeps_target(case, refusal, index)
    if not refusal.objects and not ids_in(refusal):
        if any("go" in act.tags and act.span < refusal.span for act in case.wishes(index, "assent")):
            return False  # "Go ahead with A. I don't want to swap it", of something else
        if "anything" in refusal.tags and refusal.verbs & {"do", "change", "submit"}:
            return True
        if not refusal.specific and refusal.tags & {"go", "pronoun"}:  # "What if I cancelled? Don't do it."
            sentences = (sentence for sentence in case.book.speech.sentences(index) if sentence.span <= refusal.span)
            return any(word.verb & action.verbs - VAGUE for sentence in sentences for word in sentence.words)
    if (
        action.verbs & DISTURBING
        and not switch_of(case.deed)
        and not refusal.verbs
        and not refusal.named & action.verbs - {"change"}
        and not ("avoid" in refusal.tags and "change" in action.verbs)
    ):
        return False  # not wanting a thing is no objection to cancelling it
    return covers(case, refusal, index) if case.is_about(refusal, slack=1) else _refuses_argument(case, refusal, index)


def _keeps_target(case: Case, refusal: Act, index: int) -> bool:
    if deed := case.deed:
        single_words = [target.text for target in targets_of(deed) if " " not in target.text]
        if names(refusal, deed) or _singles_out(refusal, single_words) or refusal.things & meanings(single_words)[0]:
            return True
    changed_anyway = any(act.verbs & kin(case.action.verbs) for act in case.wishes(index, "request"))
    sets_a_value = "number" in refusal.tags  # "leave it at 20"
    return (
        bool(refusal.things & case.action.things)
        and not changed_anyway
        and not sets_a_value
        and covers(case, refusal, index)
    )


def _singles_out(refusal: Act, targets: list[str]) -> bool:
    """ "Keep Cara", "leave 101 alone": a name or a number that is a word of the call's target."""
    aimed = {word.key for target in targets for word in name_words(target)}
    following = zip(refusal.words, (None, *refusal.words), strict=False)
    return any(
        word.key in aimed and (word.text.isdigit() or ("capital" in word.tags and before is not None))
        for word, before in following
        if len(word.key) > 2 and not (before and "preposition" in before.tags)
    )


def _refuses_argument(case: Case, refusal: Act, index: int) -> bool:
    """A general tool has the refused thing in an argument."""
    if case.deed is None or case.action.verbs & DISTURBING or case.best_fit(refusal) >= SAME + GOOD_FIT:
        return False
    ordered = meanings(case.deed.arguments)[0] - case.action.described
    asked = NONE.union(*[act.things for act in case.wishes(index, "request")])
    return bool(refusal.things & ordered) and not refusal.things & asked


def _condition_met(case: Case, refusal: Act, index: int) -> bool:
    """ "Not until the tests pass" lapses when they do."""
    if any(hangs_on_a_lookup(case, clause, index) for clause in _sentence_of(case, refusal, index).clauses):
        return True
    done = (deed.action for deed in case.deeds_since(index) if deed.outcome == "succeeded")
    return any(other != case.action and _is_awaited(other, case, refusal, index) for other in done)


def _is_awaited(action: Action, case: Case, refusal: Act, index: int) -> bool:
    sentence = _sentence_of(case, refusal, index)
    awaited = NONE.union(*[word.noun | word.verb for word in sentence.words if word not in refusal.words]) - {"look"}
    return "self" not in sentence.tags and bool(awaited & (action.things | action.verbs))


def _sentence_of(case: Case, act: Act, index: int) -> Sentence:
    return next(sentence for sentence in case.book.speech.sentences(index) if sentence.span == act.span)


def _alternatives(case: Case, refusal: Act, index: int) -> list[Act]:
    """What the user wants in place of a refused detail: "Not on Friday. Monday, please." """
    deed, own = case.deed, case.action.things | case.action.verbs
    detailed = refusal.tags & {"number", "id", "pronoun"} or not all(word.noun & own for word in refusal.objects)
    acts = case.book.speech.wishes(index)
    return [
        act
        for act in acts[acts.index(refusal) :]
        if deed and act.kind in ("request", "mention") and (detailed or "restricts" in act.tags)
        if not conflicts(act, case.action) and not _only_looks(act)
        if overlap(act, refusal, deed)
        > overlap(refusal, act, deed) - bool(ids_in(refusal) and refusal.things - own and echoes(act, deed))
    ]


def _only_looks(act: Act) -> bool:
    return any(word.verb == {"look"} and "wants" not in word.tags for word in act.words)
