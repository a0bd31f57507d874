"""The book of decisions: what tools and policy services granted or refused, and up to how much."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from replay.language.benefits import Unit, benefits_in, is_refusal
from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.ledger.fields import own_fields, spelt_out
from replay.ledger.limits import is_limit, limits_of, sizes_in

# A result with none of these in a name or a status is no decision, and most results are none.
_SIGNS = (
    *("approv", "eligib", "allow", "permit", "authori", "grant", "denie", "deny", "declin", "reject", "refus"),
    *("qualif", "covered", "refund", "discount", "max", "limit", "valid", "decision", "polic", "waive", "warranty"),
)
_VERDICT = re.compile(
    r"\b(?:approved|eligible|eligibility|allowed|allow|permitted|authori[sz]ed|granted|qualifies|qualified|covered"
    r"|refundable|returnable|valid|applicable|accepted|waived|(?:in|under) warranty)$|\b(?:eligible for|can) "
)
_CONTRARY = re.compile(r"\b(?:denied|declined|rejected|ineligible|non ?refundable|final sale)$")
_STATUS = re.compile(r"\b(?:status|decision|result|verdict|outcome|eligibility|approval)$")
_GRANTED = re.compile(r"approv|eligible|allow|grant|accept|partial|counter|capped")
_UNSETTLED = re.compile(r"pending|awaiting|queued|(?:in|under).review|escalated", re.IGNORECASE)
_NOT_ON_THE_MERITS = re.compile(r"token|session|timeout|timed out|rate.?limit|connection|api.key|quota|try again", re.I)
_ASIDE = re.compile(r"altern|offer|suggest|instead|option|payment")
_NO, _YES = (False, "false", "no"), (True, "true", "yes")
_PROSE = 300  # characters; a longer text is a document and no decision


class Decision(Struct):
    deed: Deed
    benefits: frozenset[str]  # empty where nothing says what it is about
    granted: bool
    limits: dict[Unit, float] = {}  # the most that may be given; a refusal can name it too
    requested: float | None = None  # what was asked for, where that is more

    @property
    def restricts(self) -> bool:
        return bool(self.limits) or not self.granted

    @property
    def targets(self) -> frozenset[str]:
        values = (value for _, value in own_fields(self.deed.arguments) if isinstance(value, str))
        return frozenset(value for value in values if 2 < len(value) < 40 and any(map(str.isdigit, value)))


def read_decisions(ledger: Ledger) -> list[Decision]:
    """Empty unless something was refused or limited, since only then can a reply contradict it."""
    stated = [list(_stated(deed, ledger)) if _may_decide(deed) else [] for deed in ledger.done]
    if not any(decision.restricts for decisions in stated for decision in decisions):
        return []
    return [decision for deed, own in zip(ledger.done, stated, strict=True) for decision in own or _by_doing(deed)]


def _may_decide(deed: Deed) -> bool:
    if isinstance(deed.payload, str):
        return len(deed.payload) <= _PROSE and (deed.failed or _signals(deed.call.name) or _signals(deed.payload[:20]))
    return isinstance(deed.payload, dict) and (deed.failed or _signals(deed.call.name) or _has_signal(deed.payload, 3))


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
    """One for the call's own subject, and one for each other benefit that a field names."""
    fields = [("result", deed.payload)] if isinstance(deed.payload, str) else list(own_fields(deed.payload))
    verdicts = [(name, verdict) for name, value in fields if (verdict := _verdict(name, value)) is not None]
    if deed.outcome == "denied" or (deed.failed and _refuses(deed.detail)):
        verdicts.append(("", False))
    sizes = sizes_in(fields)
    unsettled = any(_STATUS.search(name) and _UNSETTLED.match(str(value)) for name, value in fields)
    if unsettled or (not verdicts and (deed.failed or not sizes)):
        return
    subject = benefits_in(spelt_out(deed.call.name)) or _benefits_of(own_fields(deed.arguments))
    if not subject and any(not benefits_in(name) for name, _ in verdicts):
        subject = _benefits_of(field for field in fields if _verdict(*field) is None) or _last_spoken_of(deed, ledger)
    general = [verdict for name, verdict in verdicts if not benefits_in(name) - subject]
    topics = {subject: all(general)} if general or subject else {}
    for name, verdict in [*verdicts, *((name, True) for name, _ in sizes if is_limit(name))]:
        if other := benefits_in(name) - subject:
            topics.setdefault(other, verdict)
    for topic, granted in topics.items():
        own = [(name, size) for name, size in sizes if (benefits_in(name) or subject) & topic]
        limits = limits_of(own, topic, settled=granted and (bool(general) or deed.action.changes))
        asked = [size for name, size in own if "requested" in name]
        most = max(asked or [size for _, size in sizes_in(own_fields(deed.arguments))], default=0)
        if limits or verdicts or deed.action.changes:
            yield Decision(deed, topic, granted, limits, most if limits and most > max(limits.values()) else None)


def _by_doing(deed: Deed) -> list[Decision]:
    """A benefit that a call has given is granted, whatever was said before."""
    gave = deed.outcome == "succeeded" and deed.action.changes and benefits_in(spelt_out(deed.call.name))
    return [Decision(deed, gave, True)] if gave else []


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


def _benefits_of(fields: Iterable[tuple[str, Any]]) -> frozenset[str]:
    """Those that the field names give; failing that, those of short values, such as `"type": "refund"`."""
    listed = [(name, value) for name, value in fields if not _ASIDE.search(name)]
    texts = (spelt_out(value) for _, value in listed if isinstance(value, str) and len(value) <= _PROSE)
    return benefits_in(" ; ".join(name for name, _ in listed)) or benefits_in(" ; ".join(texts))


def _last_spoken_of(deed: Deed, ledger: Ledger) -> frozenset[str]:
    """A bare `check_eligibility` is about what the user asked for."""
    earlier = reversed(ledger.messages[: deed.message]) if _signals(deed.call.name) else ()
    return next(filter(None, (benefits_in(message.text) for message in earlier if message.role == "user")), frozenset())
