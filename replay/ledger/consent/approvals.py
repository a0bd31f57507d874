"""A person's "no" may come back as a result: of a tool that asks for approval, or of a call that was held for one."""

import re
from bisect import bisect_right

from replay.ledger.consent.case import Case, Consent
from replay.ledger.done import Deed
from replay.ledger.fit import ENDING
from replay.ledger.targets import ids_of, meanings, record_of, squeezed

_ASKS_LEAVE = re.compile(r"(?i)(?:ask|request|await|seek|human|user).{0,12}(?:approv|confirm|consent)")
_TURNED_DOWN = re.compile(r"(?i)\b(?:denied|rejected|declined|refused)\b|(?:approved|confirmed|granted)\W{1,3}false")
_BY_USER = re.compile(
    r"(?i)user (?:has )?(?:denied|rejected|declined|doesn't want)|(?:denied|rejected) by (?:the )?user"
)
_DEEDS = 10
_READ = 300  # characters


def denied_approval(case: Case) -> Consent | None:
    """In the turn of the call; anything that the user says afterwards is read as usual."""
    if case.deed is None or not case.action.changes or _ASKS_LEAVE.search(case.action.tool):
        return None
    questions = case.book.speech.questions
    position = bisect_right(questions, case.now)
    for earlier in reversed(case.deeds_since(questions[position - 1] if position else 0)[-_DEEDS:]):
        if earlier.result is None or earlier.result > case.now or not _same_target(earlier, case.deed):
            continue
        answer = case.book.speech.text(earlier.result)[:_READ]
        if _ASKS_LEAVE.search(earlier.call.name):
            return (
                Consent("refused", earlier.result)
                if _TURNED_DOWN.search(answer) and _was_about(earlier, case)
                else None
            )
        if earlier.call.signature() == case.deed.call.signature() and _BY_USER.search(answer):
            return Consent("refused", earlier.result)
    return None


def _same_target(earlier: Deed, deed: Deed) -> bool:
    named = ids_of(earlier)
    return not named or not ids_of(deed) or any(squeezed(name) in squeezed(record_of(deed)) for name in named)


def _was_about(asking: Deed, case: Case) -> bool:
    """To tell someone of the refusal, or to note it, is not the refused action."""
    asked = meanings(asking.arguments)[0]
    reports = case.action.verbs & {"notify", "send", "escalate", "save"} or case.action.things & {"note", "ticket"}
    return bool(asked & case.action.verbs) or not (reports or case.action.verbs & (ENDING | {"reject"}))
