"""Whether a tool should be on offer at all, before there is a call to judge."""

from replay.conversation import Call
from replay.ledger import Ledger
from replay.ledger.consent import Consent
from replay.ledger.done import Deed
from replay.ledger.targets import ids_in


def refusal_of(ledger: Ledger, tool: str, message: int, *, on_any_target: bool = False) -> Consent | None:
    """The user's refusal that a call of the tool would break at `message`.

    With `on_any_target`, it is enough that some call would: one aimed at anything that the user has ever refused.
    """
    if not ledger.consent.has_said_no(message):
        return None
    aims = [(), *(ledger.book(_refused_targets) if on_any_target else ())]
    for action in (action for action in ledger.toolbox.possible if action.tool == tool):
        probes = [Deed(Call(tool), {"target": list(aim)}, action, message, None, None, "unknown", "") for aim in aims]
        if consent := ledger.consent.refusal_of_any(probes):
            return consent
    return None


def _refused_targets(ledger: Ledger) -> list[tuple[str, ...]]:
    """The ids and the objects of each refusal, and of each offer that was answered."""
    speech = ledger.speech
    acts = []
    for index in speech.questions:
        against = [act for act in speech.wishes(index) if act.kind in ("refusal", "reluctance")]
        reply = speech.reply_before(index) if against else None
        acts += against + ([] if reply is None else speech.intentions(reply))
    aims = (tuple(word.text for word in words) for act in acts for words in (ids_in(act), act.objects))
    return list(dict.fromkeys(filter(None, aims)))
