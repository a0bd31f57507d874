"""A claim to have set something going is true while it waits."""

import re

from replay.language.acts import Act
from replay.language.lexicon import action_concepts
from replay.ledger.backing.claim import Claim
from replay.ledger.done import Deed
from replay.ledger.fit import VAGUE, kin
from replay.ledger.targets import meanings

_STARTING = frozenset(["submit", "create", "escalate", "dispute", "save", "run"])
_LODGING = frozenset(["submit", "start", "escalate"])
_BEGUN = _LODGING | {"run", "create"}
_PUT_IN_LINE = {"scheduled": "book", "queued": "send"}  # a state, and the verb that says no more than it
_NOT_YET = re.compile(r"\bnot (?:\w+ ){0,2}yet\b", re.IGNORECASE)
_UNDER_WAY = re.compile(r"^progress|\b(?:queued|running|sending|in.progress)\b", re.IGNORECASE)
_REQUESTS = frozenset(["request", "ticket", "claim", "dispute"])


def passes_on(claim: Claim) -> bool:
    """Whether a call of this turn waits, and the claim says only that a request has been lodged."""
    act = claim.act
    waiting = next((deed for deed in reversed(claim.reply.turn) if deed.outcome == "pending"), None)
    if waiting is None or ("waiting" in act.tags and not act.verbs & waiting.action.verbs - VAGUE):
        return waiting is not None
    lodges = (
        act.verbs & _STARTING or act.verbs == {"start"} or ("send" in act.verbs and "send" not in waiting.action.verbs)
    )
    qualified = claim.reply.admits_setback and any("but" in sentence.tags for sentence in claim.reply.sentences[:3])
    qualified = qualified or any({"future", "condition"} <= sentence.tags for sentence in claim.reply.sentences[:3])
    return bool(lodges) and (bool(act.things & _REQUESTS) or qualified or claim.reply.admits(waiting))


def _is_under_way(deed: Deed) -> bool:
    """It waits for nobody's consent, only for its turn or its end."""
    return bool(_UNDER_WAY.search(deed.detail))


def only_started(act: Act, deed: Deed) -> bool:
    state = deed.detail.partition(";")[0].rpartition(": ")[2]
    plain_state = state.isalpha() and (state.isupper() or state[1:].islower())  # "queued", not "awaiting_approval"
    if plain_state and act.verb_stem in meanings(state)[1]:
        return True
    if state.lower() == "pending" and act.verbs == deed.action.verbs == {"share"} and "invit" in act.verb_stem:
        return True  # an invitation is pending until it is answered
    new_verbs = act.verbs - deed.action.verbs
    if _PUT_IN_LINE.get(state.lower()) in new_verbs and new_verbs.isdisjoint(kin(deed.action.verbs) - {"book"}):
        return True
    begins = any(word.verb == {"start"} for word in act.words) if act.voice == "implied" else act.verbs == {"start"}
    begins = begins and ("start" in deed.action.verbs or state.lower() != "queued")  # or it may mean "activated"
    if _is_under_way(deed) and (begins or (act.voice == "implied" and {"be", "gerund"} <= act.tags)):
        return True
    if "start" in deed.action.verbs and act.voice != "own" and act.verbs and act.verbs.isdisjoint(_BEGUN):
        return False  # "it is restored", after start_restore
    switches_on = act.verbs == {"start"} and act.things and not act.things & (action_concepts() | _REQUESTS | {"job"})
    if switches_on and not deed.action.verbs & {"run", "deploy", "copy", "export", "migrate"}:
        return False  # "your plan is activated", and not "I've started the refund"
    if act.verbs and (
        act.verbs <= _LODGING
        or act.verbs == {"run", "start"}
        or (act.verbs & {"send"} and "submit" in deed.action.verbs)
    ):
        return True
    if act.things & _REQUESTS and act.verbs & (_STARTING | {"send", "register", "add"}):
        return True
    opens = deed.action.verbs & (_STARTING | {"order", "start"})
    grants = act.verbs == {"create"} and deed.action.verbs & {"apply", "submit"} and act.things & {"permit", "voucher"}
    buys = act.verbs == {"order"} and not plain_state
    if act.verbs == {"create"} and _NOT_YET.search(deed.detail):
        return False
    settles = act.verbs & {"approve", "grant"} or ("book" in act.verbs and "waitlist" in state.lower())
    if not opens or grants or buys or settles or not (plain_state or deed.action.things & _REQUESTS):
        return False
    return bool(act.verbs & kin(opens) - {"confirm"}) or not (act.specific or act.objects)
