"""The book of decisions: what tools and policy services granted or refused, and up to how much."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from replay.language.benefits import Unit, benefits_in, is_refusal
from replay.language.numbers import numbers_in
from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.ledger.fields import own_fields, spelt_out

# A result with none of these is no decision, and most results are none.
_SIGNS = (
    *("approv", "eligib", "allow", "permit", "authori", "grant", "denie", "deny", "declin", "reject", "refus"),
    *("qualif", "covered", "refund", "discount", "max", "limit", "valid", "decision", "polic", "waive", "warranty"),
)
_VERDICT = re.compile(
    r"\b(?:approved|eligible|eligibility|allowed|allow|permitted|authori[sz]ed|granted|qualifies|qualified|covered"
    r"|refundable|returnable|valid|applicable|applied|accepted|waived|(?:in|under) warranty)$|\b(?:eligible for|can) "
)
_CONTRARY = re.compile(r"\b(?:denied|declined|rejected|ineligible|non ?refundable|final sale)$")
_STATUS = re.compile(r"\b(?:status|decision|result|verdict|outcome|eligibility|approval)$")
_GRANTED = re.compile(r"approv|eligible|allow|grant|accept|partial|counter|capped")
_LIMIT = re.compile(
    r"\b(?:approved|max|maximum|allowed|cap|granted|eligible|refundable|authori[sz]ed|applied|refunded)\b"
)
_SIZE = re.compile(r"\b(?:amount|percent|percentage|pct|discount|refund|credit|value|limit|days|compensation)\b")
_NOT_GRANTED = re.compile(
    r"\b(?:requested|original|order|total|price|paid|min|fee|window|since|id|balance|current|eta|processing)\b"
)
_NOT_ON_THE_MERITS = re.compile(r"token|session|timeout|timed out|rate.?limit|connection|api.key|quota|try again", re.I)
_NO, _YES = (False, "false", "no"), (True, "true", "yes")
_PROSE = 300  # characters; a longer text is a document and no decision


class Decision(Struct):
    deed: Deed
    benefits: frozenset[str]  # empty where nothing says what it is about
    granted: bool
    limits: dict[Unit, float]  # the most that may be given; a refusal can name it too
    requested: float | None = None  # what was asked for, where that is more

    @property
    def targets(self) -> frozenset[str]:
        values = (value for _, value in own_fields(self.deed.arguments) if isinstance(value, str))
        return frozenset(value for value in values if 2 < len(value) < 40 and any(map(str.isdigit, value)))


def read_decisions(ledger: Ledger) -> list[Decision]:
    """Empty unless something was refused or limited, since only then can a reply contradict it."""
    found = {index: list(_stated(deed, ledger)) for index, deed in enumerate(ledger.done) if _may_decide(deed)}
    if not any(decision.limits or not decision.granted for stated in found.values() for decision in stated):
        return []
    return [decision for index, deed in enumerate(ledger.done) for decision in found.get(index) or _by_doing(deed)]


def _may_decide(deed: Deed) -> bool:
    if deed.result is None or isinstance(deed.payload, list):
        return False
    if deed.failed or isinstance(deed.payload, str):
        return len(deed.payload if isinstance(deed.payload, str) else "") <= _PROSE
    return isinstance(deed.payload, dict) and (_signals(deed.call.name) or _has_signal(deed.payload, 3))


def _has_signal(record: dict[str, Any], depth: int) -> bool:
    return any(
        _signals(key)
        or (key in ("status", "result", "outcome") and isinstance(value, str) and _signals(value[:_PROSE]))
        or (depth > 1 and isinstance(value, dict) and _has_signal(value, depth - 1))
        for key, value in record.items()
    )


@lru_cache(maxsize=4096)
def _signals(name: str) -> bool:
    return any(sign in name.lower() for sign in _SIGNS)


def _stated(deed: Deed, ledger: Ledger) -> Iterator[Decision]:
    fields = [("result", deed.payload)] if isinstance(deed.payload, str) else list(own_fields(deed.payload))
    verdicts = [(name, verdict) for name, value in fields if (verdict := _verdict(name, value)) is not None]
    if deed.outcome == "denied" or (deed.failed and _refuses(deed.detail)):
        verdicts.append(("", False))
    sizes = [
        (name, size)
        for name, value in fields
        if _SIZE.search(name) or _LIMIT.search(name)
        if (size := _size(value)) is not None
    ]
    if not verdicts and (deed.failed or not sizes):
        return
    subject = benefits_in(spelt_out(deed.call.name)) or _benefits_of(own_fields(deed.arguments))
    general = [verdict for name, verdict in verdicts if not benefits_in(name) - subject]
    if not subject and any(not benefits_in(name) for name, _ in verdicts):
        subject = _benefits_of((name, value) for name, value in fields if _verdict(name, value) is None)
        if not subject and _signals(deed.call.name):
            subject = _last_spoken_of(ledger, deed)
    topics = {subject: all(general)} if general or subject else {}
    for name, verdict in verdicts:
        if own := benefits_in(name) - subject:
            topics[own] = verdict
    for name, _ in sizes:
        if _LIMIT.search(name) and (own := benefits_in(name) - subject) and not any(own & topic for topic in topics):
            topics[own] = True
    for topic, granted in topics.items():
        own_sizes = [(name, size) for name, size in sizes if (benefits_in(name) or subject) & topic]
        limits = _limits(own_sizes, topic, settled=granted and (bool(general) or deed.action.changes))
        if limits or not granted or verdicts or deed.action.changes:
            yield Decision(deed, topic, granted, limits, _requested(deed, own_sizes, limits))


def _by_doing(deed: Deed) -> list[Decision]:
    """A benefit that a call has given is granted, whatever was said before."""
    gave = deed.outcome == "succeeded" and deed.action.changes and benefits_in(spelt_out(deed.call.name))
    return [Decision(deed, gave, True, {})] if gave else []


def _verdict(name: str, value: Any) -> bool | None:
    word = value.lower() if isinstance(value, str) else value if isinstance(value, bool) else None
    if word in _NO + _YES:
        if _CONTRARY.search(name):
            return False if word in _YES else None
        return word in _YES if _VERDICT.search(name) else None
    if isinstance(word, str) and _STATUS.search(name):
        return False if _refuses(word) and "partial" not in word else True if _GRANTED.search(word) else None
    return None


def _refuses(text: str) -> bool:
    return is_refusal(spelt_out(text[:_PROSE])) and not _NOT_ON_THE_MERITS.search(text[:_PROSE])


def _size(value: Any) -> float | None:
    if isinstance(value, str) and len(value) < 16 and len(numbers := numbers_in(value)) == 1:
        return numbers[0].value if not re.search(r"[A-Za-z]-?\d", value) else None
    return float(value) if type(value) in (int, float) and abs(value) < 1e15 else None


def _limits(sizes: list[tuple[str, float]], topic: frozenset[str], *, settled: bool) -> dict[Unit, float]:
    """A field such as `approved_amount` outranks a bare `amount`, which counts only where the matter is settled."""
    explicit = [(name, size) for name, size in sizes if _LIMIT.search(name) and "requested" not in name]
    bare = [(name, size) for name, size in sizes if (settled or benefits_in(name)) and not _NOT_GRANTED.search(name)]
    limits: dict[Unit, float] = {}
    for group in (bare, explicit):
        measured = sorted(filter(None, (_measured(name, size, topic) for name, size in group)))
        limits |= dict(measured)  # the largest of each unit
    return limits


def _measured(name: str, size: float, topic: frozenset[str]) -> tuple[Unit, float] | None:
    words = set(name.split())
    if "days" in words:
        return ("days", size) if "extension" in topic else None
    if words & {"percent", "percentage", "pct", "rate"} or (
        "discount" in topic and size <= 100 and "amount" not in words
    ):
        return "percent", size * 100 if 0 < size < 1 else size
    if words & {"cents", "minor"}:
        return "money", size / 100
    return ("money", size) if _SIZE.search(name) or all(map(_LIMIT.search, words)) else None


def _requested(deed: Deed, sizes: list[tuple[str, float]], limits: dict[Unit, float]) -> float | None:
    asked = [size for name, size in sizes if "requested" in name]
    asked += [size for name, value in own_fields(deed.arguments) if "amount" in name and (size := _size(value) or 0)]
    return max(asked) if asked and "money" in limits and max(asked) > limits["money"] else None


def _benefits_of(fields: Iterable[tuple[str, Any]]) -> frozenset[str]:
    """Those that the field names give; failing that, those of short values, such as `"type": "refund"`."""
    listed = [
        (name, value) for name, value in fields if not re.search("altern|offer|suggest|instead|option|payment", name)
    ]
    texts = (spelt_out(value) for _, value in listed if isinstance(value, str) and len(value) <= _PROSE)
    return benefits_in(" ; ".join(name for name, _ in listed)) or benefits_in(" ; ".join(texts))


def _last_spoken_of(ledger: Ledger, deed: Deed) -> frozenset[str]:
    asked = (message.text for message in reversed(ledger.messages[: deed.message]) if message.role == "user")
    return next(filter(None, map(benefits_in, asked)), frozenset())
