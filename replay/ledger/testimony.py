"""What a result itself says was done: a side effect of a change, or a state that a lookup read."""

from replay.language.acts import LIGHT, Act
from replay.language.lexicon import Concepts
from replay.language.names import name_words
from replay.ledger.done import Deed
from replay.ledger.targets import leaves, meanings

_TELLING = frozenset(["send", "notify", "share"])
_TOLD = _TELLING | {"confirmation", "email", "sms", "receipt"}


def reports(deed: Deed, claim: Act) -> bool:
    if deed.outcome != "succeeded":
        return False
    verbs = (claim.verbs | claim.named) - LIGHT - {"look"} or claim.verbs - {"do"}
    if not deed.action.changes:
        return _states(deed, claim, verbs)
    if any(value is False and verbs & meanings(key)[0] for key, value in leaves(deed.payload)):
        return False
    concepts, stems = meanings([deed.payload, deed.arguments])
    return bool(verbs & concepts) or claim.verb_stem in stems or bool(verbs & _TELLING and concepts & _TOLD)


def shows_finished(lookup: Deed) -> bool:
    """Whether a later look at a waiting job finds it complete."""
    values = [value for _, value in leaves(lookup.payload) if isinstance(value, str)]
    tags = frozenset[str]().union(*[word.tags for value in values for word in name_words(value)])
    return "finished" in tags and tags.isdisjoint(("waiting", "trouble", "neg"))


def _states(lookup: Deed, claim: Act, verbs: Concepts) -> bool:
    """A value or a flag names the action, as `"status": "refunded"` does and `"refundable": true` does not."""
    for key, value in leaves(lookup.payload):
        told = name_words(value) if isinstance(value, str) else ()
        if value and not any("neg" in word.tags for word in told):
            words = [*told, *(word for word in name_words(key) if "participle" in word.tags)]
            if any((word.verb | word.noun) & verbs or (word.stem and word.stem == claim.verb_stem) for word in words):
                return True
    return False
