"""Which fields of a result say yes or no to a request."""

import re
from typing import Any

from replay.language.benefits import benefits_named, is_grant, is_refusal
from replay.ledger.done import Deed
from replay.ledger.fields import own_fields, spelt_out

PROSE = 300  # characters; a longer text is a document and no decision

_VERDICT = re.compile(
    r"\b(?:approved|eligible|eligibility|allowed|allow|permitted|authori[sz]ed|granted|awarded|qualifies|qualified|covered"
    r"|refundable|returnable|valid|applicable|accepted|waived|(?:in|under) warranty)$|\b(?:eligible for|can) "
)
_CONTRARY = re.compile(r"\b(?:denied|declined|rejected|ineligible|non ?refundable|final sale)$")
_STATUS = re.compile(r"\b(?:status|decision|result|verdict|ruling|effect|outcome|eligibility|approval)$")
_HISTORY = re.compile(r"ed$|^(?:is|has|was) |\b(?:original|previous|last|prior)\b")
_EXPLAINS = re.compile(r"\b(?:reason|why|note|hint|rule|detail|basis|comment)$")
_PRINCIPAL = re.compile(r"(?:is |result |data )?(?:approved|eligible|allowed|granted|awarded|decision|verdict|ruling)")
_BAD_CALL = re.compile(
    r"not.found|unknown|invalid|missing|required|unavailable|internal|server|\b5\d\d\b", re.IGNORECASE
)
_UNSETTLED = re.compile(r"pending|awaiting|queued|(?:in|under).review|escalated", re.IGNORECASE)
_NOT_ON_THE_MERITS = re.compile(r"token|session|timeout|timed out|rate.?limit|connection|api.key|quota|try again", re.I)
_A_RULE = re.compile(r"polic|only|not valid|not offered|limit", re.IGNORECASE)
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
    if principal := [(name, verdict) for name, verdict in verdicts if is_principal(name)]:
        return principal + [(name, verdict) for name, verdict in verdicts if benefits_named(name)]
    return verdicts or ([("", False)] if deed.failed and _fails_on_the_merits(deed, asked) else [])


def is_principal(name: str) -> bool:
    """Whether the field answers the request as a whole, and outranks a `resale_allowed` beside it."""
    return bool(_PRINCIPAL.fullmatch(name))


def lists_a_grant(deed: Deed) -> bool:
    """Whether it lists things that are allowed. Which of them a reply means cannot be told."""
    lists = deed.payload.items() if isinstance(deed.payload, dict) else ()
    return any(value and isinstance(value, list) and _VERDICT.search(spelt_out(key)) for key, value in lists)


def _fails_on_the_merits(deed: Deed, asked: bool) -> bool:
    words = f"{deed.detail} {deed.payload}"[:PROSE]
    technical = _BAD_CALL.search(words) or _NOT_ON_THE_MERITS.search(words)
    return deed.outcome == "denied" or _refuses(words) or (asked and not technical and bool(_A_RULE.search(words)))


def _verdict(name: str, value: Any, asked: bool) -> bool | None:
    word = value.lower() if isinstance(value, str) else value if isinstance(value, bool) else None
    current = asked and not (_HISTORY.search(name) or _EXPLAINS.search(name))
    if word in _NO + _YES:
        if _CONTRARY.search(name):
            return False if word in _YES else None
        answers = _VERDICT.search(name) or (asked and name == "applied") or (current and benefits_named(name))
        return word in _YES if answers else None
    if value == 0 and current and name.endswith(("refund", "refund amount", "refund percent", "refund pct")):
        return False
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
    words = spelt_out(text[:PROSE])
    return bool(
        is_refusal(words) or (words.startswith(("no ", "not ")) and benefits_named(words))
    ) and not _NOT_ON_THE_MERITS.search(text[:PROSE])
