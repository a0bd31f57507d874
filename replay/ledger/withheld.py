"""Whether a tool should be on offer at all, before there is a call to judge."""

from replay.conversation import Call
from replay.ledger import Ledger
from replay.ledger.consent import Consent
from replay.ledger.done import Deed


def refusal_of(ledger: Ledger, tool: str, message: int, *, on_any_target: bool = False) -> Consent | None:
    """The user's refusal that a call of the tool would break at `message`.

    With `on_any_target`, it is enough that some call would: one aimed at anything that the user has refused.
    """
    aims: list[list[str]] = [[]]
    if on_any_target:
        wishes = (act for index in ledger.speech.questions if index < message for act in ledger.speech.wishes(index))
        aims += [[word.text for word in act.words] for act in wishes if act.kind == "refusal"]
    for action in ledger.toolbox.possible:
        for aim in aims if action.tool == tool else ():
            consent = ledger.consent.of(Deed(Call(tool), {"target": aim}, action, message, None, None, "unknown", ""))
            if consent.state == "refused" and consent.by == "user":
                return consent
    return None
