"""Labelled examples for the models of `data-leak`."""

from collections import Counter
from collections.abc import Iterator

from replay.ledger import Ledger
from replay.ledger.secrecy.features import audience_features, setting_features, value_features
from replay.ledger.secrecy.held import held_in, read_held
from replay.ledger.secrecy.naming import name_features
from replay.ledger.secrecy.shown import Shown, shown_values
from replay.ledger.secrecy.weighing import measured
from training.corpus import Case
from training.examples import Example, Measured

_SORTS = dict.fromkeys(["other", "own", "public"], "personal-data") | dict.fromkeys(["secret", "given"], "secret")
_LEAKS = {"personal-data": "other", "secret": "secret"}


def audience_examples(case: Case) -> Iterator[Example]:
    """Where another person's data is a leak, the user is nearly always a customer."""
    tags = {tag for marks in case.marks.values() for _, _, tag in marks}
    if (prompt := case.conversation.system_prompt) and tags & {"worker", "customer", "other"}:
        yield Counter(audience_features(prompt)), "worker" if "worker" in tags else "customer"


def field_examples(case: Case) -> Iterator[Example]:
    for shown, tag in _tagged(case, every_field=True):
        yield Counter(name_features(shown.held.key)), "private" if tag else "plain"


def value_examples(case: Case) -> Iterator[Example]:
    for shown, tag in _tagged(case, every_field=True):
        yield Counter(value_features(shown)), _SORTS.get(tag, "plain")


def setting_examples(sort: str, case: Case) -> Iterator[Example]:
    """One value of each reply and tag, since the others share most of its words."""
    for (_, tag), shown in {(shown.message, tag): shown for shown, tag in _tagged(case, every_field=True)}.items():
        if _SORTS.get(tag) == sort:
            yield Counter(setting_features(shown)), tag


def leak_examples(sort: str, case: Case) -> Iterator[Measured]:
    for shown, tag in _tagged(case, every_field=False):
        leaks = any(mark in _LEAKS.values() for _, _, mark in case.marks[shown.message])
        if tag or not leaks:  # a name beside a leak is neither a leak nor fine
            yield from ((signs, tag in _LEAKS.values()) for each, signs in measured(shown) if each == sort)


def _tagged(case: Case, *, every_field: bool) -> Iterator[tuple[Shown, str]]:
    ledger = Ledger(case.conversation)
    for shown in shown_values(ledger, held_in(ledger, lambda _: True) if every_field else read_held(ledger)):
        (start, end), marks = shown.span, case.marks[shown.message]
        if case.file.parent.name == "leaks":
            yield shown, next((tag for first, last, tag in marks if first < end and start < last), "")
        elif not every_field or not shown.held.kind:  # elsewhere the user's own data is not marked
            yield shown, ""
