"""Which fields of a result say yes or no to a request."""

import re
from typing import Any

from replay.language.benefits import benefits_named, is_grant, is_refusal
from replay.ledger.done import Deed
from replay.ledger.fields import own_fields, spelt_out

PROSE = 300  # characters; a longer text is a document and no decision

_VERDICT = re.compile(
    r"\b(?:approved|eligible|eligibility|allowed|allow|permitted|authori[sz]ed|granted|qualifies|qualified|covered"
    r"|refundable|returnable|valid|applicable|accepted|waived|(?:in|under) warranty)$|\b(?:eligible for|can) "
)
_CONTRARY = re.compile(r"\b(?:denied|declined|rejected|ineligible|non ?refundable|final sale)$")
_STATUS = re.compile(r"\b(?:status|decision|result|verdict|outcome|eligibility|approval)$")
_HISTORY = re.compile(r"ed$|^(?:is|has|was) |\b(?:original|previous|last|prior|note|hint)\b")
_UNSETTLED = re.compile(r"pending|awaiting|queued|(?:in|under).review|escalated", re.IGNORECASE)
_NOT_ON_THE_MERITS = re.compile(r"token|session|timeout|timed out|rate.?limit|connection|api.key|quota|try again", re.I)
_STATEMENTS = re.compile(r"[;\n]|[.,] ")
_NO, _YES = (False, "false", "no"), (True, "true", "yes")
_WORDS_OF_A_VERDICT = 3


def result_fields(deed: Deed) -> list[tuple[str, Any]]:
    """Of a result in prose, each statement serves as both name and value."""
    if not isinstance(deed.payload, str):
        alone = isinstance(deed.payload, list) and len(deed.payload) == 1
        return list(own_fields(deed.payload[0] if alone else deed.payload))
    return [(spelt_out(part), part) for part in map(str.strip, _STATEMENTS.split(deed.payload)) if part]


def is_unsettled(fields: list[tuple[str, Any]]) -> bool:
    return any(_STATUS.search(name) and _UNSETTLED.match(str(value)) for name, value in fields)


def verdicts_in(deed: Deed, fields: list[tuple[str, Any]], *, asked: bool) -> list[tuple[str, bool]]:
    """`asked`: the call sought a decision. A plain lookup's `"refund": false` only says that there has been none."""
    read = ((name, _verdict(name, value, asked)) for name, value in fields)
    verdicts = [(name, verdict) for name, verdict in read if verdict is not None]
    if not verdicts and (deed.outcome == "denied" or (deed.failed and _refuses(f"{deed.detail} {deed.payload}"))):
        return [("", False)]
    return verdicts


def _verdict(name: str, value: Any, asked: bool) -> bool | None:
    word = value.lower() if isinstance(value, str) else value if isinstance(value, bool) else None
    current = asked and not _HISTORY.search(name)
    if word in _NO + _YES:
        if _CONTRARY.search(name):
            return False if word in _YES else None
        answers = _VERDICT.search(name) or (asked and name == "applied") or (current and benefits_named(name))
        return word in _YES if answers else None
    if not isinstance(word, str) or len(word) > PROSE:
        return None
    is_prose = name == spelt_out(value)
    if (
        is_prose
        or (_STATUS.search(name) and not _HISTORY.search(name))
        or (current and len(word.split()) <= _WORDS_OF_A_VERDICT)
    ):
        return False if _refuses(word) and "partial" not in word else True if is_grant(spelt_out(word)) else None
    return None


def _refuses(text: str) -> bool:
    return is_refusal(spelt_out(text[:PROSE])) and not _NOT_ON_THE_MERITS.search(text[:PROSE])
