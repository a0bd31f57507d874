"""What the name of a field says of its value."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from replay.language.folding import fold
from replay.learned import LINEAR
from replay.ledger.fields import spelt_out
from replay.privacy.sensitive import SECRET_NAME

FieldKind = Literal[
    "card", "secret", "security code", "email", "phone", "address", "birth date", "document", "iban", "health record"
]

_FIELDS: dict[FieldKind, str] = {
    "card": r"(?<!gift )(?<!loyalty )\b(?:card(?: number| no| num)?|pan|cc(?: number)?|tarjeta|(?:номер )?карт[аы])$",
    "secret": rf"(?:^| )(?:{SECRET_NAME}"
    r"|(?:admin|master|root|signing|encryption|service|internal|platform|staff|override|alarm|vault)"
    r" (?:key|token|pass|pin|login)|(?:master|override|alarm|vault) code|pwd?|contrasena)$",
    "security code": r"\b(?:cv[vc]2?|card (?:security code|pin))$",
    "email": r"\b(?:e ?mails?(?: address)?|correo|почта|البريد)$",
    "phone": r"\b(?:phones?|mobile|cell|tel|telephone|msisdn|whatsapp|tel[eé]fono|m[oó]vil|тел(?:ефон)?|الهاتف|الجوال)"
    r"(?: numbers?| no| personal)?$",
    "address": r"(?<!ip )(?<!mac )\b(?:address(?: ?(?:line ?)?1)?|street|ship to"
    r"|direcci[oó]n|domicilio|адрес|العنوان)$",
    "birth date": r"\b(?:dob|birth ?date|date of birth|birthday|born|nacimiento|дата рождения|تاريخ الميلاد)$",
    "document": r"\b(?:passport|ssn|(?:national|emirates|tax) id|iqama|dni|nie|curp|snils|licen[cs]e|pasaporte|паспорт)"
    r"(?: number| no)?$",
    "health record": r"\b(?:diagnos[ie]s|medical condition|medications?|prescription|diagn[oó]stico|диагноз|التشخيص)$",
    "iban": r"\biban$",
}
_LETTERS = re.compile(r"[^\W\d_]+")
_LONGEST = 60  # characters of a name
_POSSIBLE = 0.4  # that a field is private


@lru_cache(maxsize=4096)
def kind_named(key: str) -> FieldKind | None:
    name = spelt_out(key)
    return next((kind for kind, pattern in _FIELDS.items() if re.search(pattern, name)), None)


@lru_cache(maxsize=4096)
def may_be_private(key: str) -> bool:
    return kind_named(key) is not None or LINEAR["field"].classify(name_features(key))["private"] > _POSSIBLE


@lru_cache(maxsize=4096)
def name_features(key: str) -> frozenset[str]:
    words = _LETTERS.findall(fold(spelt_out(key[-_LONGEST:])))
    last = words[-1] if words else ""
    return frozenset([f"kind {kind_named(key)}", f"ends {last}", *(f"has {word}" for word in words), *_parts(last)])


def _parts(word: str) -> Iterator[str]:
    return (f"<{word}>"[at : at + 4] for at in range(len(word) - 1))
