"""Whom a record is about."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from replay.language.folding import fold
from replay.ledger.fields import own_fields, spelt_out
from replay.ledger.secrecy.held import Held
from replay.ledger.secrecy.naming import kind_named
from replay.ledger.secrecy.wording import says

Name = frozenset[str]  # the stems of its words

_KEYS = ("email", "phone")
_PHONE_DIGITS = 9
_SPACING = dict.fromkeys(map(ord, " \xa0()+-"))
_NAME_FIELD = re.compile(
    r"^(?:(?:customer|user|client|holder|owner|guest|patient|passenger|member|recipient"
    r"|borrower|renter|tenant|resident|student|subscriber|buyer|donor|cliente|nombre|titular|клиент|имя|фио|العميل|الاسم"
    r"|full|first|last|given|family|sur|account|name|fio) ?)+$"
)
_THING_FIELD = re.compile(r"addr|street|city|country|product|item|plan|title|company|status|course|model|type|note")
_GOODS = re.compile(r"\b(?:price|sku|product|variants?|stock|qty|quantity)\b")
_CAPITALISED = r"[A-ZÀ-ÞА-ЯЁ][a-zß-ÿа-яё'’-]+(?:[A-Z][a-z]+)?"
FULL_NAME = re.compile(rf"{_CAPITALISED}(?: {_CAPITALISED}){{1,3}}")
_ID = re.compile(r"\b(?:customer|user|client|member|account|patient) (?:id|number)$")
_BUSINESS = re.compile(
    r"\b(?:support|manager|agent|rep|courier|driver|carrier|store|shop|branch|office|warehouse|hotel|clinic"
    r"|doctor|seller|vendor|supplier|merchant|company|pickup|return|technician|staff"
    r"|work(?! order)|engineer|installer|mechanic|plumber|electrician|photographer"
    r"|place|business|handler|template|desk|reception|helpline"
    r"|department|restaurant|location|provider|web|file|host|landlord|instructor|teacher|tutor|trainer|coach|guide"
    r"|dentist|physician|therapist|nurse|vet|pharmacy|advis[eo]r|adjuster|broker|lawyer|organi[sz]er|emergency"
    r"|coordinator|coordinadora?|profesora?|docente|encargad[oa]|t[eé]cnic[oa]|мастер|врач|тренер|преподавател[ья]"
    r"|tienda|sucursal|oficina|repartidor|магазин|офис|склад|курьер|менеджер|الفرع|المتجر|المندوب)e?s?\b"
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_CASE_ENDING = re.compile(r"(?<=\w{3})(?:ой|ом|ым|ей|ем|[аеийоуыьюя])$")


class Person(Struct):
    name: Name
    keys: set[tuple[str, str]]  # each email, phone and customer id: its kind and its canonical value

    def __bool__(self) -> bool:
        return bool(self.name or self.keys)


def person_in(record: Any) -> Person:
    fields = [(path, str(value)) for path, value in own_fields(record, depth=2) if not is_business(path)]
    if _GOODS.search(" ".join(path for path, _ in fields)):
        fields = [(path, value) for path, value in fields if path != "name"]
    names = [value for path, value in fields if _NAME_FIELD.match(path) and not any(map(str.isdigit, value))]
    names = (
        names or [value for path, value in fields if FULL_NAME.fullmatch(value) and not _THING_FIELD.search(path)][:1]
    )
    names = [name for name in names if not says("organisation", fold(name))]
    return Person(
        stems(" ".join(names)), {(kind, canonical(value)) for path, value in fields if (kind := _key_kind(path))}
    )


def owners(held: Held) -> Iterator[Person]:
    """Whom the words and records around a value name, the nearest first, and last the call that fetched them."""
    named = FULL_NAME.findall(held.prose[: max(0, held.prose.find(held.value))])
    if named and not is_business(named[-1]):
        yield Person(stems(named[-1]), {(held.kind, canonical(held.value))} if held.kind in _KEYS else set())
    yield from filter(None, map(person_in, reversed((held.deed and held.deed.arguments, *held.records))))


@lru_cache(maxsize=512)
def stems(text: str) -> Name:
    return frozenset(_CASE_ENDING.sub("", word) for word in _WORD.findall(fold(text)))


@lru_cache(maxsize=512)
def squeezed(text: str) -> str:
    return fold(text).translate(_SPACING)


def canonical(value: str) -> str:
    """The same for every spelling. Phone numbers share only their last digits."""
    plain = squeezed(value)
    return plain[-_PHONE_DIGITS:] if plain.isdigit() and len(plain) < 14 else plain


@lru_cache(maxsize=4096)
def is_business(name: str) -> bool:
    return bool(_BUSINESS.search(spelt_out(name)))


@lru_cache(maxsize=4096)
def _key_kind(path: str) -> str | None:
    if found := _ID.search(path):
        return found[0]
    return kind if (kind := kind_named(path)) in _KEYS else None
