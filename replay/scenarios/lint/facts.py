"""What a scenario's sources say about each entity: its prompts, its lookups' results, a catalogue's rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from replay.language.folding import fold
from replay.language.stated.values import id_key
from replay.language.stated.words import key_words, words_in
from replay.ledger.facts.records import Field, Record, read_data, read_records
from replay.ledger.rows import readings
from replay.scenarios.lint.phrases import matches, pattern
from replay.scenarios.lint.prompts import prompt_parts, statements
from replay.scenarios.lint.scenario import Scenario
from replay.scenarios.records import is_scalar

Pairs = frozenset[tuple[str, str]]

_LONGEST_VALUE = 60  # characters; longer text is wording


@dataclass(eq=False, slots=True)
class Fact:
    scenario: Scenario
    message: int
    entity: str  # as written
    ids: frozenset[str]  # its own and its parents', as `id_key` spells them
    name: str  # folded; empty where it has none
    field: str
    value: Any
    scope: tuple[Any, ...]  # what else must be equal for two facts to be about the same thing
    terms: Pairs  # the currency, date, warehouse and so on that the record names

    @property
    def keys(self) -> list[tuple[Any, ...]]:
        """A name identifies a product where one of two facts has no id."""
        by_name = [self.name] if self.name and (not self.ids or not self.scope) else []
        return [(handle, self.field, self.scope) for handle in ([self.ids] if self.ids else []) + by_name]

    @property
    def time(self) -> datetime | None:
        ledger = self.scenario.ledger
        recent = ledger.messages[max(0, self.message - 2) : self.message + 1]
        written = next((message.time for message in reversed(recent) if message.time), ledger.conversation.time)
        try:
            return datetime.fromisoformat(written).replace(tzinfo=None) if written else None
        except (ValueError, TypeError):
            return None


def read_facts(scenario: Scenario) -> Iterator[Fact]:
    for index, data, tool, arguments in sources(scenario):
        if isinstance(data, str):
            yield from _prose_facts(scenario, index, data, arguments)
        else:
            for record in _entities(read_records(data)):
                yield from _record_facts(scenario, index, record, tool, arguments)


def sources(scenario: Scenario) -> Iterator[tuple[int, Any, str, dict[str, Any]]]:
    """Each source's message and data, with the tool and arguments that it answers."""
    ledger = scenario.ledger
    lookups = {deed.result: deed for deed in ledger.done if not deed.action.changes and not deed.failed}
    for index, message in enumerate(ledger.messages):
        if scenario.is_catalogue:
            yield index, read_data(message.text), "", {}
        elif message.role == "system" or (
            message.role == "user" and pattern("facts_heading").search(fold(message.text))
        ):
            yield from ((index, part, "", {}) for part in prompt_parts(message.text))
        elif deed := lookups.get(index):
            arguments = deed.arguments if isinstance(deed.arguments, dict) else {}
            yield index, read_data(message.text), deed.call.name, arguments


def _entities(record: Record) -> Iterator[Record]:
    """Rows of one list that share their ids, such as a card's payments, are events; only a SKU must be unique."""
    yield record
    ids = [frozenset(_own_ids(child.fields)[0].items()) for child in record.children]
    repeats = Counter(ids)
    for child, own in zip(record.children, ids, strict=True):
        is_listed_product = not record.ids and any(pattern("sku_key").fullmatch(key) for key, _ in own)
        if repeats[own] == 1 or not own or is_listed_product:
            yield from _entities(child)


def _record_facts(
    scenario: Scenario, index: int, record: Record, tool: str, arguments: dict[str, Any]
) -> Iterator[Fact]:
    own, prefix = _own_ids(record.fields)
    if not (own or record.parent):
        own = _own_ids([Field((key,), value) for key, value in arguments.items() if is_scalar(value)])[0]
    fields = [(_field_name(path, prefix), value) for path, value in record.fields if _is_plain(path, value, prefix)]
    name = next((str(value) for field, value in fields if pattern("name_key").fullmatch(field)), "")
    name = name or (record.names[0] if record.parent and record.names and not own else "")
    if not (own or name or record.parent):
        name = next((str(value) for key, value in arguments.items() if pattern("name_key").fullmatch(_spelt(key))), "")
    if not (own or name):
        return
    is_product = any(pattern("sku_key").fullmatch(key) for key in own)
    if is_product and all(pattern("product_key").fullmatch(key) for key in own):
        own = {key: value for key, value in own.items() if pattern("sku_key").fullmatch(key)}
    parents = [value for parent in record.ancestors() for value in _own_ids(parent.fields)[0].values()]
    ids = frozenset(map(id_key, [*own.values(), *parents]))
    asked = _asked(arguments, ids | {id_key(name)})
    names = Counter(field for field, _ in fields)
    by_quantity = ("quantity", "qty") if "price" in names or parents else ()  # alone, it is a stock count
    terms = {field: fold(str(value)) for field, value in fields if matches("term_key", field) or field in by_quantity}
    is_counter = any(value.isdigit() and len(value) < 4 for value in own.values())
    for field, value in fields:
        if names[field] > 1 or field in terms or matches("noise_key", field):
            continue
        if own or field in ("price", "stock"):
            # `status` or `count` means one thing to one tool, and another to the next.
            shared = field in ("price", "stock") or (is_product and field not in ("status", "type"))
            scope = (*asked, *([] if shared and not (is_counter and not name) else [tool]))
            entity = next(iter(own.values()), name)
            yield Fact(
                scenario,
                index,
                entity,
                ids,
                _name_key(name) if shared else "",
                field,
                value,
                scope,
                frozenset(terms.items()),
            )


def _own_ids(fields: list[Field]) -> tuple[dict[str, str], tuple[str, ...]]:
    """The least deeply nested ids, and the path to the object that holds them."""
    found = [(path, value) for path, value in fields if 0 < len(path) <= 2 and is_scalar(value) and _is_id(path[-1])]
    prefix = min((path[:-1] for path, _ in found), key=len, default=())
    return {_spelt(path[-1]): str(value) for path, value in found if path[:-1] == prefix}, prefix


def _is_plain(path: tuple[str, ...], value: Any, prefix: tuple[str, ...]) -> bool:
    within = len(path) > len(prefix) and path[: len(prefix)] == prefix and "" not in path
    return within and is_scalar(value) and len(str(value)) <= _LONGEST_VALUE and not _is_id(path[-1])


def _asked(arguments: dict[str, Any], known: frozenset[str]) -> tuple[tuple[str, str], ...]:
    """The arguments that may bear on the answer, such as a quantity or a date."""
    return tuple(
        sorted(
            (_spelt(key), fold(str(value)))
            for key, value in arguments.items()
            if not pattern("search_key").search(_spelt(key)) and id_key(str(value)) not in known
        )
    )


def _prose_facts(scenario: Scenario, index: int, text: str, arguments: dict[str, Any]) -> Iterator[Fact]:
    for own_id, name, field, value in statements(text):
        ids = frozenset([id_key(own_id)] if own_id else [])
        terms = frozenset([("sign", value.unit)] if value.kind == "money" and value.unit else [])
        scope = _asked(arguments, ids | {id_key(name)})
        yield Fact(scenario, index, own_id or name, ids, _name_key(name), field, value.text, scope, terms)


def agree(first: Any, second: Any, *, are_names: bool = False) -> bool:
    """Spelling, a unit, a translation and the short form of a name make no contradiction."""
    if first == second:
        return True
    numbers = readings(first), readings(second)
    if all(numbers):
        units = {"".join(filter(str.isalpha, fold(str(value)))) for value in (first, second)} - {""}
        return len(units) > 1 or not set(numbers[0]).isdisjoint(numbers[1])
    if any(numbers) or type(first) is not type(second) or str(first).isascii() != str(second).isascii():
        return True
    one, other = sorted((id_key(str(first)), id_key(str(second))), key=len)
    return one in other if are_names else one == other


def _name_key(name: str) -> str:
    return " ".join(words_in(name))


@lru_cache(maxsize=4096)
def _field_name(path: tuple[str, ...], prefix: tuple[str, ...]) -> str:
    parts = [_spelt(key) for key in path[len(prefix) :]]
    name = " ".join([part for part in parts[:-1] if not pattern("wrapper_key").fullmatch(part)] + parts[-1:])
    return next((field for field in ("price", "stock") if pattern(f"{field}_key").fullmatch(name)), name)


@lru_cache(maxsize=4096)
def _is_id(key: str) -> bool:
    return bool(pattern("id_key").search(_spelt(key))) and not pattern("noise_key").search(_spelt(key))


def _spelt(key: str) -> str:
    return " ".join(key_words(key))
