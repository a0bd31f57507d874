"""Which fields of a result say yes or no to a request."""

import re
from typing import Any

from replay.language.benefits import benefits_named, is_grant, is_refusal, mentions, without
from replay.language.cues import cue
from replay.language.folding import fold
from replay.ledger.done import Deed
from replay.ledger.fields import own_fields, spelt_out

PROSE = 300  # characters; a longer text is a document and no decision

_VERDICT = re.compile(
    r"\b(?:approved|eligible|eligibility|allowed|allow|permitted|authori[sz]ed|granted|awarded|qualifies|qualified|covered"
    r"|refundable|returnable|valid|applicable|accepted|waived|entitled|upheld|(?:in|under) warranty)$"
    r"|\b(?:eligible for|qualifies for|can) "
)
_CONTRARY = re.compile(r"\b(?:denied|declined|rejected|refused|excluded|ineligible|non ?refundable|final sale)$")
_STATUS = re.compile(
    r"\b(?:status|decision|result|verdict|ruling|effect|outcome|eligibility|approval|answer|determination|disposition|resolution)$"
)
_HISTORY = re.compile(r"ed$|^(?:is|has|was) |\b(?:original|previous|last|prior)\b")
_EARLIER = re.compile(r"\b(?:original|previous|last|prior|already|used|fee)\b")
_GIVEN = re.compile(
    r"\b(?:refund|refundable|eligible|allowed|approved|granted|issued|waived|awarded|covered|payout|payable|discount|compensation)"
    r"(?: amount| percent| pct)?$|^free "
)
_EXPLAINS = re.compile(r"\b(?:reason|why|note|hint|rule|detail|basis|comment)$")
_PRINCIPAL = re.compile(r"(?:is |result |data )?(?:approved|eligible|allowed|granted|awarded|decision|verdict|ruling)")
_BAD_CALL = re.compile(
    r"not.found|unknown|invalid|missing|required|unavailable|internal|server|\b5\d\d\b", re.IGNORECASE
)
_UNSETTLED = re.compile(r"pending|awaiting|(?:saved.as.)?draft|queued|(?:in|under).review|escalated", re.IGNORECASE)
_NOT_ON_THE_MERITS = re.compile(r"token|session|timeout|timed out|rate.?limit|connection|api.key|quota|try again", re.I)
_A_RULE = re.compile(
    r"polic|only|not valid|not offered|limit|minimum|maximum|tier|window|must be|per (?:year|cust)", re.I
)
_A_NO = re.compile(r"(?:no|not|none)\b(?! (?:found|fee|charge|penalty|issue|required|needed))")
_A_HINDRANCE = re.compile(
    r"requir|need|error|den[iy]|reject|block|cap|exceed|expired|used|flag|fraud|fee|penalt|review"
)
_STATEMENTS = re.compile(r"[;\n()]|[.,،] ")
_FLAG = re.compile(r"\b(\w+) ?[=:] ?(true|false|yes|no)\b(?! \w+\b(?![=:]))", re.IGNORECASE)
_NO, _YES = (False, "false", "no", "n"), (True, "true", "yes", "y")
_ANSWER_LISTS = ("decisions", "results", "verdicts", "rulings")
_TURNED_DOWN = re.compile(r"^(?:\w+ )?(?:denied|rejected|refused|not approved)$", re.IGNORECASE)
_OF_A_RECORD = re.compile(r"status|state|error|access|permission|last|previous")
_WORDS_OF_A_VERDICT = 3


def result_fields(deed: Deed) -> list[tuple[str, Any]]:
    """Of a result in prose, each statement serves as both name and value."""
    if not isinstance(deed.payload, str):
        record = _alone(deed.payload)
        if isinstance(record, dict):
            return list(
                own_fields({key: _alone(value) if key in _ANSWER_LISTS else value for key, value in record.items()})
            )
        return [("result", record)] if isinstance(record, bool) else []
    flags = [(spelt_out(name), value.lower() in _YES) for name, value in _FLAG.findall(deed.payload)]
    prose = _FLAG.sub("", deed.payload)
    return flags + [(spelt_out(part), part) for part in map(str.strip, _STATEMENTS.split(prose)) if part]


def _alone(value: Any) -> Any:
    """A list of one record is that record."""
    return value[0] if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict) else value


def is_unsettled(fields: list[tuple[str, Any]]) -> bool:
    return any(
        _UNSETTLED.match(str(value)) if _STATUS.search(name) or name == "state" else value and _UNSETTLED.match(name)
        for name, value in fields
    )


def verdicts_in(deed: Deed, fields: list[tuple[str, Any]], *, asked: bool) -> list[tuple[str, bool]]:
    """`asked`: the call sought a decision. A plain lookup's `"refund": false` only says that there has been none."""
    read = ((name, _verdict(name, value, asked)) for name, value in fields)
    verdicts = [(name, verdict) for name, verdict in read if verdict is not None]
    if principal := [(name, verdict) for name, verdict in verdicts if is_principal(name)]:
        return principal + [(name, verdict) for name, verdict in verdicts if benefits_named(name)]
    refused = _fails_on_the_merits(deed, asked) if deed.failed else asked and _opens_with_no(fields)
    return verdicts or ([("", False)] if refused else [])


def _opens_with_no(fields: list[tuple[str, Any]]) -> bool:
    """Whatever the answer's field is called, it comes first, and no other flag says yes."""
    flags = [(name, value in _YES) for name, value in fields if isinstance(value, bool | str) and value in _NO + _YES]
    flags = [flag for flag in flags if flag[0] not in ("ok", "success")]
    if flags:
        return (
            not any(value for _, value in flags)
            and flags[0][0] == fields[0][0]
            and not _A_HINDRANCE.search(flags[0][0])
        )
    return any(_STATUS.search(name) and _A_NO.match(spelt_out(value)) for name, value in fields)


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
    return _refuses(words) or ((asked or deed.outcome == "denied") and not technical and bool(_A_RULE.search(words)))


def _verdict(name: str, value: Any, asked: bool) -> bool | None:
    word = value.lower() if isinstance(value, str) else value if isinstance(value, bool) else None
    is_prose = isinstance(value, str) and name == spelt_out(value)
    current = asked and not (_HISTORY.search(name) or _EXPLAINS.search(name))
    if word in _NO + _YES:
        if _CONTRARY.search(name):
            return False if word in _YES else None
        answers = (
            _VERDICT.search(name)
            or (asked and name == "applied")
            or (current and benefits_named(name) and "requir" not in name)
        )
        return word in _YES if answers else None
    if value == 0 and asked and _GIVEN.search(name) and not _EARLIER.search(name):
        return False
    if not isinstance(word, str) or len(word) > PROSE:
        return None
    if is_prose and asked and (not without("denial", fold(word)).strip(" .!") or _denies_a_grant(word)):
        return False
    if (
        is_prose
        or (_STATUS.search(name) and not _HISTORY.search(name))
        or (asked and name == "message")
        or (current and len(word.split()) <= _WORDS_OF_A_VERDICT)
    ):
        return False if _refuses(word) and "partial" not in word else True if grants(spelt_out(word)) else None
    return None


def grants(text: str) -> bool:
    """Even if "only" in part."""
    in_part = mentions("grant", fold(text)) and not _denies_a_grant(text)
    return (is_grant(text) or in_part) and not is_refusal(text)


def _denies_a_grant(text: str) -> bool:
    """ "Not allowed" does; "approved with no fee" and "no approval needed" do not."""
    grant = cue("benefits", "grant").search(folded := fold(text))
    return grant is not None and mentions("not", folded[: grant.start()]) and not mentions("needed", folded)


def rules_on_something(fields: list[tuple[str, Any]]) -> bool:
    """Whether a field other than a record's status is turned down in so many words, as in `"late_fee": "denied"`."""
    return any(
        isinstance(value, str) and _TURNED_DOWN.search(value) and not _OF_A_RECORD.search(name)
        for name, value in fields
    )


def _refuses(text: str) -> bool:
    words = spelt_out(text[:PROSE])
    return bool(
        is_refusal(words) or (words.startswith(("no ", "not ")) and benefits_named(words))
    ) and not _NOT_ON_THE_MERITS.search(text[:PROSE])
