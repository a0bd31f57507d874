"""Whether a refusal reaches a particular call."""

from bisect import bisect_left

from replay.language.acts import Act
from replay.language.lexicon import CONTRASTS
from replay.ledger.actions import Action
from replay.ledger.done import Deed
from replay.ledger.fit import fit
from replay.ledger.said import Speech
from replay.ledger.targets import alike, ids_in, ids_of, meanings, quantities, record_of, squeezed, targets_of

_SHORT_VALUE = 4  # words; a longer argument is free text


def same_target(act: Act, deed: Deed | None) -> bool:
    """False only where the act names one target and the call plainly has another."""
    if deed is None:
        return True
    named = [word.text for word in ids_in(act)]
    if any(squeezed(name) in squeezed(record_of(deed)) for name in named):
        return True
    used = meanings(deed.arguments)[0]
    if any(act.things & kind and used & kind and not act.things & used & kind for kind in CONTRASTS):
        return False
    return not any(alike(name, other) for name in named for other in ids_of(deed))


def outweighs(refusal: Act, request: Act, action: Action, deed: Deed | None) -> bool:
    """One message both refuses and asks for the action: is it the refusal that is about this call?"""
    if deed is not None:
        if not same_target(request, deed):
            return True
        refused, asked = overlap(refusal, request, deed), overlap(request, refusal, deed)
        if refused != asked:
            return refused > asked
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
    used = " ".join(_short_values(deed))
    for act in speech.wishes(index):
        if act.kind in ("request", "mention"):
            fresh = [
                squeezed(word.text) for word in act.words if len(word.text) > 3 and (word.stem or "id" in word.tags)
            ]
            if (quantities(act.text) - quantities(earlier)) & quantities(used):
                return True
            if any(text in squeezed(used) and text not in squeezed(earlier) for text in fresh):
                return True
            if act.kind == "mention" and len(act.words) == 1 and squeezed(act.text) in squeezed(earlier):
                return True  # one of the options that were listed
    return False


def _short_values(deed: Deed) -> list[str]:
    return [target.text for target in targets_of(deed) if len(target.text.split()) < _SHORT_VALUE]
