"""The book of decisions: what tools and policy services granted or refused, and up to how much."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from replay.language.benefits import Unit, amounts_in, benefits_in, benefits_named
from replay.language.numbers import numbers_in
from replay.ledger import Ledger
from replay.ledger.deciders import may_decide, seeks_a_decision, weighs
from replay.ledger.done import Deed
from replay.ledger.fields import own_fields, spelt_out
from replay.ledger.limits import counter_offers, is_limit, limits_of, shorter_term, sizes_in
from replay.ledger.verdicts import (
    PROSE,
    grants,
    is_unsettled,
    lists_a_grant,
    result_fields,
    verdicts_in,
)

_OTHERWISE = re.compile(r"altern|offer|suggest|instead|option")
_ASIDE = re.compile(f"{_OTHERWISE.pattern}|payment")
_CODE = re.compile(r"\b(?:[A-Z]+-?\d[A-Z0-9-]*|\d+[A-Z][A-Z0-9]+|(?<=#)\d+)\b")
_AMENDS = re.compile(r"modif|updat|chang|overrid")  # such a call may have reached the same end another way
_WANTED = re.compile(r"requested|claimed|asked")
_NAMES_A_RECORD = re.compile(r"\b(?:id|order|account|number|no|customer|user|member|booking|ref)$")
_ID = re.compile(r"\S*\d\S*")


class Decision(Struct):
    deed: Deed
    benefits: frozenset[str]  # empty where nothing says what it is about
    granted: bool
    limits: dict[Unit, float] = {}  # the most that may be given; a refusal can name it too
    requested: frozenset[float] = frozenset()  # amounts that were asked for, above any limit
    sought: bool = False  # it answers a request, and is no mere field of a record
    mixed: bool = False  # of several things, some were granted and some refused
    question: str = ""  # the user's last words before the call
    result: str = ""

    @property
    def wording(self) -> str:
        """The result's values, without the names of its fields."""
        return " ; ".join(value for _, value in result_fields(self.deed) if isinstance(value, str))

    @property
    def figures(self) -> set[float]:
        """The result's numbers, other than those that were asked for."""
        return {number.value for number in numbers_in(self.result)} - self.requested

    @property
    def offers_otherwise(self) -> bool:
        return bool(_OTHERWISE.search(self.result.lower()))

    @property
    def is_partial(self) -> bool:
        return bool(self.limits) or self.mixed

    @property
    def restricts(self) -> bool:
        return self.is_partial or not self.granted

    @property
    def is_operation(self) -> bool:
        """Whether the call was to do a thing, which it did in full or not at all, and weighed nothing."""
        given = {value for _, value in own_fields(self.deed.arguments) if type(value) in (int, float)}
        ruled_out = self.deed.outcome == "succeeded" and not self.granted
        acts = self.deed.action.changes and not (weighs(self.deed) or ruled_out)
        return acts and given.issuperset(self.limits.values())

    @property
    def targets(self) -> frozenset[str]:
        values = (value for _, value in own_fields(self.deed.arguments) if isinstance(value, str))
        return frozenset(value for value in values if 2 < len(value) < 40 and _ID.fullmatch(value))

    def is_for_another_than(self, text: str) -> bool:
        """Whether the text names an id like the call's own, and not the call's own."""
        own = {found for target in self.targets for found in _CODE.findall(target)}
        named = {code for code in _CODE.findall(text) if _shape(code) in map(_shape, own)}
        return bool(named) and not named & own


def _shape(code: str) -> str:
    return re.sub(r"[A-Z0-9]", "x", code)


def read_decisions(ledger: Ledger) -> list[Decision]:
    """Empty unless something was refused or limited, since only then can a reply contradict it."""
    stated = [list(_stated(deed, ledger)) if may_decide(deed, ledger) else [] for deed in ledger.done]
    if not any(decision.restricts for decisions in stated for decision in decisions):
        return []
    return [decision for deed, own in zip(ledger.done, stated, strict=True) for decision in own or _by_doing(deed)]


def _stated(deed: Deed, ledger: Ledger) -> Iterator[Decision]:
    """One for the call's own subject, and one for each other benefit that a field names."""
    fields, arguments = result_fields(deed), list(own_fields(deed.arguments))
    subject = benefits_named(spelt_out(deed.call.name)) | _benefits_of(arguments)
    sought = seeks_a_decision(deed, subject, fields, arguments)
    verdicts, sizes = verdicts_in(deed, fields, asked=sought), sizes_in(fields)
    sizes += counter_offers(fields, arguments) if sought else []
    sized = any(is_limit(name) or not deed.failed for name, _ in sizes)
    if is_unsettled(fields) or lists_a_grant(deed) or not (verdicts or sized):
        return
    question = next((said.text for said in reversed(ledger.messages[: deed.message]) if said.role == "user"), "")
    if not subject and any(not benefits_named(name) for name, _ in verdicts or sizes):
        subject = _benefits_of(field for field in fields if field[0] not in dict(verdicts))
        subject |= benefits_in(question) if sought else subject
    general = [verdict for name, verdict in verdicts if not benefits_named(name) - subject]
    topics = {subject: all(general)} if general or subject or sought else {}
    for name, verdict in [*verdicts, *((name, True) for name, _ in sizes if sought or is_limit(name))]:
        if other := benefits_named(name) - subject:
            topics.setdefault(other, verdict)
    result = ledger.messages[deed.places[-1]].text
    term = shorter_term(fields, arguments)
    stated = {number.value for number in numbers_in(result)} if term else set()
    for topic, granted in topics.items():
        own = [(name, size) for name, size in sizes if (benefits_named(name) - subject or subject) == topic]
        limits = limits_of(own, topic, settled=granted and (bool(general) or sought))
        asked = {size for name, size in own if _WANTED.search(name)} | _asked(arguments, question)
        requested = frozenset(size for size in asked if size > max(limits.values(), default=0))
        if granted and sought and term and requested - stated <= {term[1]}:
            limits, requested = {"count": term[0]}, frozenset(term[1:])
        is_empty = not (topic or general) and len(topics) > 1  # the other topics say all that there is
        if limits or ((verdicts or deed.action.changes) and not is_empty):
            mixed = not (limits or granted) and any(general)
            yield Decision(deed, topic, granted or mixed, limits, requested, sought, mixed, question, result)


def _asked(arguments: list[tuple[str, Any]], question: str) -> set[float]:
    """The call's numbers; failing those, the user's amounts."""
    phrases = [value for _, value in arguments if isinstance(value, str) and " " in value and len(value) <= PROSE]
    counts = {value for name, value in arguments if type(value) in (int, float) and not _NAMES_A_RECORD.search(name)}
    given = counts | {size for _, size in sizes_in(arguments)}
    written = {number.value for phrase in phrases for number in numbers_in(phrase)}
    return written | (given or {amount.number.value for amount in amounts_in(question)})


def _by_doing(deed: Deed) -> list[Decision]:
    """A benefit that a call has given, or that someone has since approved, is granted, whatever was said before."""
    if not deed.failed and any(_approves(*field) for field in result_fields(deed)):
        return [Decision(deed, frozenset(), True)]
    if deed.outcome != "succeeded" or not deed.action.changes:
        return []
    gave = benefits_named(spelt_out(deed.call.name))
    return [Decision(deed, gave, True)] if gave or _AMENDS.search(deed.call.name.lower()) else []


def _approves(name: str, value: Any) -> bool:
    return grants(name) if value is True else isinstance(value, str) and len(value) <= PROSE and grants(value)


def _benefits_of(fields: Iterable[tuple[str, Any]]) -> frozenset[str]:
    """Those that the field names give; failing that, those of short values, such as `"type": "refund"`."""
    listed = [(name, value) for name, value in fields if not _ASIDE.search(name)]
    texts = (spelt_out(value) for _, value in listed if isinstance(value, str) and len(value) <= PROSE)
    return benefits_named(" ; ".join(name for name, _ in listed)) or benefits_in(" ; ".join(texts))
