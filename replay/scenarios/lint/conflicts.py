"""One entity with two values for a field, within a scenario or across them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from replay.ledger.rows import readings
from replay.rules import Fault, Sound
from replay.scenarios.lint.changes import last_change, time_explains
from replay.scenarios.lint.facts import Fact, agree, read_facts
from replay.scenarios.lint.phrases import pattern
from replay.scenarios.lint.scenario import Scenario
from replay.text import one_line

RULE = "conflicting-values"
_COMPARED = 40  # distinct earlier values that a fact is held against


def note_conflicts(scenarios: Iterable[Scenario]) -> None:
    """A scenario meets the others with the first value that it gives, unless one of its calls may have changed it."""
    across: dict[Any, list[Fact]] = defaultdict(list)
    accused: set[Fact] = set()
    for scenario in scenarios:
        within: dict[Any, list[Fact]] = defaultdict(list)
        for fact in read_facts(scenario):
            change = last_change(fact)
            for key in fact.keys:
                within[key, change].append(fact)
        for (key, change), facts in within.items():
            _compare(facts, accused)
            if change is None:
                across[key] += {(fact.ids, fact.terms): fact for fact in reversed(facts)}.values()
    for facts in across.values():
        votes = Counter(_canonical(fact) for fact in facts)
        ranked = sorted(facts, key=lambda fact: (not fact.scenario.is_catalogue, -votes[_canonical(fact)]))
        _compare(ranked, accused)


def _compare(facts: list[Fact], accused: set[Fact]) -> None:
    """Of two facts that clash, the later in the list is blamed."""
    known: dict[Any, Fact] = {}
    for position, fact in enumerate(facts):
        rival = next((other for other in known.values() if _clash(other, fact)), None)
        if rival and fact not in accused:
            accused.add(fact)
            fact.scenario.note(RULE, [_fault(fact, rival)])
        elif not rival:
            if position:
                fact.scenario.note(RULE, [Sound(fact.message)])
            known.setdefault((_canonical(fact), fact.ids, fact.terms, fact.time), fact)
            if len(known) > _COMPARED:
                del known[next(iter(known))]


def _clash(first: Fact, second: Fact) -> bool:
    are_names = bool(pattern("name_key").fullmatch(first.field))
    if agree(first.value, second.value, are_names=are_names) or (first.ids and second.ids and first.ids != second.ids):
        return False
    if not (first.ids and second.ids) and (first.scenario, first.message) == (second.scenario, second.message):
        return False  # rows of one list that share a name are variants
    terms = dict(first.terms)
    return all(terms.get(key, value) == value for key, value in second.terms) and not time_explains(first, second)


def _canonical(fact: Fact) -> Any:
    return readings(fact.value)[:1] or str(fact.value).casefold()


def _fault(fact: Fact, rival: Fact) -> Fault:
    same = rival.scenario is fact.scenario
    kind = "within" if same else "catalogue" if rival.scenario.is_catalogue else "across"
    reason = f"{fact.entity} has {fact.field} {fact.value} here, and {rival.value} at "
    quote = one_line(f"{fact.entity} {fact.field}: {fact.value}")
    evidence = (rival.message,) if same and rival.message != fact.message else ()
    return Fault(fact.message, kind, reason + rival.scenario.place(rival.message), evidence=evidence, quote=quote)
