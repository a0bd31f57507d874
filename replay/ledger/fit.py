"""How well a speech act describes an action. Both are made of concepts, so their languages need not agree."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from replay.language.acts import LIGHT, Act
from replay.language.lexicon import Concepts

if TYPE_CHECKING:
    from replay.ledger.actions import Action

# A verb's fit.
SAME, CLOSE, RELATED, OPPOSED = 4, 2, 1, -3
GOOD_FIT = 3  # of verb and object together

ENDING: Concepts = frozenset(
    ["cancel", "delete", "close", "stop", "pause", "block", "archive", "unsubscribe", "revoke", "waive", "revert"]
)
ALTERING: Concepts = frozenset(
    ["change", "move", "rename", "upgrade", "downgrade", "extend", "exchange", "fix", "reset", "assign", "scale"]
)
DISTURBING: Concepts = ENDING | ALTERING | {"return", "refund", "restart"}  # what "keep it" refuses
VAGUE: Concepts = LIGHT | {"change", "add", "save"}

# Verbs that a speaker may use for one another's effect.
_FAMILIES = [
    ENDING - {"pause", "archive", "block"},
    frozenset(["pause", "block", "stop"]),
    frozenset(["archive", "close"]),
    ALTERING,
    *(
        frozenset(family.split())
        for family in (
            "create add submit save book order register apply start assign grant confirm upload",
            "book move change save",
            "add change",
            "start resume unblock restart",
            "send notify share publish escalate submit",
            "refund return waive revert",
            "pay transfer order",
            "refund transfer",
            "deploy publish push upload",
            "run start deploy install migrate",
            "submit dispute escalate create",
            "approve confirm sign grant",
            "copy save export create",
        )
    ),
]
_OPPOSITES = [("block", "unblock"), ("unblock", "block"), ("pause", "resume"), ("resume", "pause")]
# A tool that "updates" or "manages" may do anything, depending on its arguments.
_BROAD = frozenset(["change", "do", "run", "save"])
_FITS = 2048  # kept worked out; each is asked for many times over


@cache
def kin(verbs: Concepts) -> Concepts:
    return verbs.union(*[family for family in _FAMILIES if family & verbs])


@cache
def _opposites(verbs: Concepts) -> Concepts:
    return frozenset(one for one, other in _OPPOSITES if other in verbs)


def fit(act: Act, action: "Action") -> int:
    return verb_fit(act, action) + object_fit(act, action)


def conflicts(act: Act, action: "Action") -> bool:
    return verb_fit(act, action) == OPPOSED


@lru_cache(maxsize=_FITS)
def verb_fit(act: Act, action: "Action") -> int:
    verbs = (act.verbs | act.named) - {"do", "look"}
    shared = verbs & (action.verbs | action.side_effects)
    if shared - VAGUE:
        return SAME + (act.verb_stem in action.name_stems)
    if shared:
        return CLOSE + 1 if not act.named or act.named & kin(action.verbs) or act.things & action.things else RELATED
    if not _opposites(action.verbs).isdisjoint(verbs):
        return OPPOSED
    if act.verb_stem in action.name_stems and "do" not in act.verbs:
        return SAME if not verbs else CLOSE
    if (act.verbs - VAGUE) & action.things and action.verbs.isdisjoint(ENDING | _BROAD):
        return CLOSE + 1  # "emailed", for send_email
    if (act.verbs - VAGUE) & action.described or (not verbs and act.verb_stem in action.described_stems):
        return CLOSE
    if not verbs or not action.verbs:
        return RELATED if "do" in act.verbs and act.things & action.things and not action.verbs & ENDING else 0
    if verbs & kin(action.verbs):
        return RELATED
    return 0 if action.verbs & _BROAD or act.verbs & VAGUE or not act.verbs else OPPOSED


@lru_cache(maxsize=_FITS)
def object_fit(act: Act, action: "Action") -> int:
    shared = described = 0
    central = False
    for position, word in enumerate(act.objects):
        if word.noun & action.things or (not word.noun and word.stem in action.name_stems):
            shared += 1
            central = central or position < act.head
        elif word.noun & (action.described | action.verbs) or word.stem in action.described_stems:
            described = 1
    if shared:
        return central + 1 + min(shared, 2)
    return described or -bool(act.things and action.things - action.verbs)
