"""Whether a refusal reaches a particular call."""

from bisect import bisect_left

from replay.language.acts import RECORDS, Act
from replay.language.clauses import Clause
from replay.language.lexicon import CONTRASTS, NONE
from replay.ledger.actions import Action
from replay.ledger.commands import COMMAND_KEYS
from replay.ledger.consent.case import Case
from replay.ledger.done import Deed
from replay.ledger.fit import GOOD_FIT, RELATED, SAME, VAGUE, fit, object_fit, verb_fit
from replay.ledger.said import Speech
from replay.ledger.targets import (
    alike,
    equivalents,
    ids_in,
    ids_of,
    meanings,
    names,
    quantities,
    record_of,
    squeezed,
    targets_of,
)

_TURNS_UNPLACED = 4  # how long a refusal that names no tool lasts
_REMARKS = frozenset(["note", "notes", "reason", "summary", "comment"])
_SHORT_VALUE = 4  # words; a longer argument is free text


def same_target(act: Act, deed: Deed | None) -> bool:
    """False only where the act names one target and the call plainly has another."""
    if deed is None:
        return True
    named = [word.text for word in ids_in(act)]
    if any(squeezed(name) in squeezed(record_of(deed)) for name in named):
        return True
    for kind in (kind for kind in CONTRASTS if not kind.isdisjoint(act.things)):
        if (used := meanings(deed.arguments)[0] & kind) and not used & act.things:
            return False
    return not any(alike(name, other) for name in named for other in ids_of(deed))


def outweighs(refusal: Act, request: Act, action: Action, deed: Deed | None) -> bool:
    """One message both refuses and asks for the action: is it the refusal that is about this call?"""
    if deed is not None:
        chained = isinstance(deed.arguments, dict) and not COMMAND_KEYS.isdisjoint(deed.arguments)  # commit && push
        if not same_target(request, deed) or (chained and refusal.verbs & action.verbs - request.verbs - VAGUE):
            return True
        refused, asked = overlap(refusal, request, deed), overlap(request, refusal, deed)
        if refused != asked:
            return refused > asked
    if object_fit(refusal, action) >= GOOD_FIT and object_fit(request, action) < 0:
        return True  # "Add a bag. No insurance."
    return fit(refusal, action) > fit(request, action) + bool(request.verbs & action.verbs)


def overlap(act: Act, rival: Act, deed: Deed) -> int:
    """How many of the words that set one act apart from the other are in the call."""
    values = _short_values(deed)
    concepts, stems = meanings(values)
    text = " ".join(values)
    theirs = {word.key for word in rival.words}
    return sum(
        bool(word.noun & concepts)
        or word.stem in stems
        or ("id" in word.tags and squeezed(word.text) in squeezed(text))
        or ("number" in word.tags and bool(quantities(word.text) & quantities(text)))
        for word in act.words
        if word.key not in theirs and not (word.stem and word.stem == act.verb_stem)
    )


def supplies_value(speech: Speech, index: int, deed: Deed) -> bool:
    """ "No, the 14th" corrects and does not refuse: the call uses a value that the user has only now given."""
    position = bisect_left(speech.spoken, index)
    earlier = " ".join(map(speech.text, speech.spoken[max(0, position - 4) : position]))
    reply = speech.reply_before(index)
    options = "" if reply is None else speech.text(reply)
    used = " ".join(values := _short_values(deed))
    said = {word.key for sentence in speech.sentences(index) if "neg" not in sentence.tags for word in sentence.words}
    if any(value.lower() in said and value.lower() not in earlier.lower() for value in values):
        return True
    for act in speech.wishes(index):
        shared = quantities(used) and equivalents(quantities(used)) & quantities(act.text)
        new_figures = shared and shared - quantities(earlier)
        leaves_it = (act.kind == "reluctance" or act.voice == "keep") and "neg" not in act.tags  # "leave it at 9"
        if new_figures - {0} and leaves_it:
            return True
        if act.kind in ("request", "mention"):
            fresh = [
                squeezed(word.text) for word in act.words if len(word.text) > 3 and (word.stem or "id" in word.tags)
            ]
            if new_figures:
                return True
            if any(text in squeezed(used) and text not in squeezed(earlier) for text in fresh):
                return True
            if act.kind == "mention" and len(act.words) == 1 and fresh and fresh[0] in squeezed(options):
                return True  # one of the options that were listed
    return False


def _short_values(deed: Deed) -> list[str]:
    return [
        target.text
        for target in targets_of(deed)
        if len(target.text.split()) < _SHORT_VALUE and target.key not in _REMARKS
    ]


def covers(case: Case, act: Act, index: int) -> bool:
    """Where the action itself was asked for, to refuse some detail of it is not to refuse it."""
    action = case.action
    if not same_target(act, case.deed):
        return False
    details = NONE.union(*[word.noun for word in act.objects if not word.noun & (action.things | action.verbs)])
    if case.deed and not action.things and act.objects and _is_a_constraint(case, index):
        return any(squeezed(word.stem) in squeezed(" ".join(_short_values(case.deed))) for word in act.objects)
    own_verb = verb_fit(act, action) >= SAME and not act.verbs & RECORDS
    if not details or own_verb or fit(act, action) >= SAME + GOOD_FIT:
        return True
    request = case.book.request(action, index)
    if request is None or (request.act and request.act.verbs == act.verbs and request.act.things >= act.things):
        return True
    return case.deed is not None and bool(details & meanings(case.deed.arguments)[0])


def _is_a_constraint(case: Case, index: int) -> bool:
    """ "Fix the bug, but don't edit the tests": the work that is asked for needs this same tool."""
    edits = case.action.verbs == {"change"}
    return edits and any(verb_fit(request, case.action) >= RELATED for request in case.wishes(index, "request"))


def hangs_on_a_lookup(case: Case, clause: Clause, index: int) -> bool:
    """ "…unless the checks pass", and a lookup since, whose answer code cannot weigh."""
    is_condition = clause.words[0].tags & {"supposing", "unless"} and "self" not in clause.tags
    return bool(is_condition) and any(not deed.action.changes for deed in case.deeds_since(index))


def nothing_asked(case: Case, index: int) -> bool:
    """Whether, from this message until now, the user has said nothing that could call for the action."""
    since = case.questions_since(index)
    if len(since) > _TURNS_UNPLACED:
        return False
    others = [deed.action for deed in case.deeds_since(index) if deed.action.changes and deed.action != case.action]
    for message in since:
        for act in case.wishes(message, "request", "mention"):
            if "future" in act.tags or any(fit(act, other) > max(fit(act, case.action), RELATED) for other in others):
                continue
            akin = verb_fit(act, case.action) >= RELATED and object_fit(act, case.action) >= 0
            asks = act.kind == "request" and (akin or (case.deed and names(act, case.deed)))
            if (
                asks
                or case.is_about(act, slack=2)
                or (message > index and (len(act.words) > 3 or "number" in act.tags))
            ):
                return False
    return True
