"""Where a catalogue disagrees with itself."""

import re
from collections import defaultdict
from functools import lru_cache

from replay.audit.items import Catalogue, Item, field_key
from replay.audit.results import Check, Tally
from replay.ledger.rows import same_value, sku_key, state_of
from replay.scenarios.descriptions import two_figures

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_SHORTEST_DESCRIPTION = 20  # characters

_two_figures = lru_cache(maxsize=4096)(two_figures)


def duplicate_skus(catalogue: Catalogue) -> Check:
    """A SKU may have one row in each language. Inactive rows count, as a lookup may return them."""
    tally = Tally()
    for items in catalogue.by_sku.values():
        tally.observations += 1
        by_language = defaultdict(list)
        for item in items:
            by_language[item.language].append(item)
        if twins := next((rows for rows in by_language.values() if len(rows) > 1), None):
            detail = f"{twins[0].sku} at {', '.join(item.source for item in twins)}"
            if sum(item.active for item in twins) < 2:
                tally.fault("inactive-row", "warning", "", detail)
            else:
                tally.fault("rows-differ" if _differ(twins) else "rows-agree", "error", "", detail)
    return tally.check()


def conflicting_descriptions(catalogue: Catalogue) -> Check:
    tally = Tally()
    for item in catalogue.active:
        for path, text in item.fields.items():
            words = text.split() if isinstance(text, str) and len(text) >= _SHORTEST_DESCRIPTION else []
            if len(words) < 2:
                continue
            tally.observations += 1
            if len(set(_NUMBER.findall(text))) > 1 and (found := _two_figures(text.replace("\u00a0", " "))):
                quantity, first, second = found[0]
                tally.fault(quantity, "error", ".".join(path), f"{item.sku} at {item.source}: “{first}” and “{second}”")
    return tally.check()


def _differ(twins: list[Item]) -> bool:
    first, *others = (
        {
            field_key(path): value
            for path, value in item.fields.items()
            if state_of(value) != "not_in_source" and sku_key(value) != sku_key(item.sku)
        }
        for item in twins
    )
    return any(
        other.keys() != first.keys() or not all(same_value(first[k], other[k]) for k in first) for other in others
    )
