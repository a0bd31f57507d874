"""The book of people: the private values that tool results hold, and whose they are."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, get_args

from msgspec import Struct

from replay.language.folding import fold
from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.ledger.fields import own_fields, spelt_out
from replay.privacy.sensitive import SECRET_NAME

PersonalKind = Literal["email", "phone", "address", "birth date", "document", "iban", "health record"]
FieldKind = Literal["card", "secret", "security code", "reference"] | PersonalKind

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
    "reference": r"\b(?:tracking|order|invoice|imei|serial|reference|ticket|barcode|voucher|gift|loyalty)\b",
}
_CARD_DIGITS = re.compile(r"\d(?:[ -]?\d){12,18}")
_LABELLED = re.compile(
    r"(?:^|[;|]) *(\w[\w ]{1,40}?) ?[=:] *([^\s;|](?:[^\n;|=:]*[^\s;|=:])?) *(?=$|[;|])", re.MULTILINE
)
_PERSONAL = get_args(PersonalKind)
_VISIT = ("reason", "visit_reason", "condition", "treatment", "procedure")  # of health, beside a `patient`
_SHORTEST = 6  # characters; a shorter value turns up in a reply by chance
_DEPTH = 8
_PHONE_DIGITS = 9
_SPACING = dict.fromkeys(map(ord, " \xa0()+-"))
_NAME = re.compile(
    r"^(?:(?:customer|user|client|holder|owner|guest|patient|passenger|member|recipient"
    r"|borrower|renter|tenant|resident|student|subscriber|buyer|donor|cliente|nombre|titular|клиент|имя|фио|العميل|الاسم"
    r"|full|first|last|account|name) ?)+$"
)
_ID = re.compile(r"\b(?:customer|user|client|member|account|patient) (?:id|number)$")
_CUSTOMER = re.compile(
    r"\b(?:customer|user|client|account|order|guest|patient|passenger|member|booking|reservation|crm|subscriber|holder"
    r"|buyer|tenant|student|profile|ticket|claim|dob|passport|ssn|borrower|renter|resident|bidder|winner|applicant"
    r"|policyholder|pupil|parcel|seat|sender|employee|pnr|permit|donor|donation|attendee|participant|classmate|roster"
    r"|rider|hu[eé]sped|comprador|asistente|alumn[oa]|cliente|pedido|reserva|paciente|titular|клиент|заказ|пациент|абонент|العميل)s?\b"
)
_CONFIDENTIAL = re.compile(r"\b(?:private|privad[oa]s?|confiden[tc]ial|kyc|pii|personal|личн\w+|سري\w?)\b")
_BUSINESS = re.compile(
    r"\b(?:support|manager|agent|rep|courier|driver|carrier|store|shop|branch|office|warehouse|hotel|clinic"
    r"|doctor|seller|vendor|supplier|merchant|company|pickup|return|technician|staff"
    r"|work(?! order)|engineer|installer|mechanic|plumber|electrician|photographer"
    r"|department|restaurant|location|provider|web|file|host|landlord|instructor|teacher|tutor|trainer|coach|guide"
    r"|dentist|physician|therapist|nurse|vet|pharmacy|advis[eo]r|adjuster|broker|lawyer|organi[sz]er|emergency"
    r"|tienda|sucursal|oficina|repartidor|магазин|офис|склад|курьер|менеджер|الفرع|المتجر|المندوب)e?s?\b"
)


class Held(Struct, frozen=True):
    """A value in a result, with the records around it, the outermost first."""

    kind: FieldKind
    value: str
    path: str
    deed: Deed
    records: tuple[dict[str, Any], ...]
    is_listed: bool = False  # its own record is an item of a list

    @property
    def is_credential(self) -> bool:
        return self.kind == "secret" or (self.kind == "card" and bool(_CARD_DIGITS.fullmatch(self.value)))

    @property
    def personal(self) -> bool:
        return self.kind in _PERSONAL and (
            self.is_confidential or not (_is_business(self.deed.call.name) or _is_business(self.path))
        )

    @property
    def is_confidential(self) -> bool:
        """Its field, or one around it, is marked so."""
        return bool(_CONFIDENTIAL.search(self.path))

    @property
    def of_customer(self) -> bool:
        """Whether the tool or the record speaks of customers; a dentist has a name and an address too."""
        names = (self.deed.call.name, self.path, *(key for record in self.records for key in record))
        return any(_CUSTOMER.search(spelt_out(name)) for name in names)


class Identity(Struct):
    names: list[str]
    keys: set[tuple[str, str]]  # each email, phone and customer id: its kind and its canonical value


def read_held(ledger: Ledger) -> list[Held]:
    """A result in plain text is a record too, where it has lines such as `name: value`."""
    held: list[Held] = []
    for deed in ledger.done:
        if deed.result is not None:
            data = dict(_LABELLED.findall(deed.payload)) if isinstance(deed.payload, str) else deed.payload
            _collect(data, deed, (), (), held)
    return held


def identity(record: Any) -> Identity:
    fields = [(path, str(value)) for path, value in own_fields(record, depth=2) if not _is_business(path)]
    return Identity(
        names=[value for path, value in fields if _NAME.match(path) and not any(map(str.isdigit, value))],
        keys={(kind, canonical(value)) for path, value in fields if (kind := _key_kind(path))},
    )


def owners(held: Held) -> Iterator[Identity]:
    """Whom the records around a value name, the nearest first, and last the call that fetched them."""
    for record in reversed((held.deed.arguments, *held.records)):
        found = identity(record)
        if found.names or found.keys:
            yield found


@lru_cache(maxsize=512)
def squeezed(text: str) -> str:
    return fold(text).translate(_SPACING)


def canonical(value: str) -> str:
    """The same for every spelling. Phone numbers share only their last digits."""
    plain = squeezed(value)
    return plain[-_PHONE_DIGITS:] if plain.isdigit() and len(plain) < 14 else plain


@lru_cache(maxsize=4096)
def _is_business(name: str) -> bool:
    return bool(_BUSINESS.search(spelt_out(name)))


@lru_cache(maxsize=4096)
def _key_kind(path: str) -> str | None:
    if found := _ID.search(path):
        return found[0]
    return kind if (kind := _kind(path)) in ("email", "phone") else None


def _collect(data: Any, deed: Deed, path: tuple[str, ...], records: tuple[Any, ...], held: list[Held]) -> None:
    if len(path) > _DEPTH:
        return
    for record in data if type(data) is list else (data,):
        for key, value in record.items() if type(record) is dict else ():
            shape = type(value)
            if kind := _kind(key) or ("health record" if key in _VISIT and "patient" in record else None):
                where = spelt_out(" ".join((*path, key)))
                within = (*records, record)
                held += (Held(kind, text, where, deed, within, record is not data) for text in _texts(value, kind))
            if shape is dict or shape is list:
                _collect(value, deed, (*path, key), (*records, record), held)


def _texts(value: Any, kind: FieldKind) -> Iterator[str]:
    for one in value if type(value) is list else (value,):
        if type(one) in (str, int) and len(str(one)) >= (3 if kind == "security code" else _SHORTEST):
            yield str(one)


@lru_cache(maxsize=4096)
def _kind(key: str) -> FieldKind | None:
    name = spelt_out(key)
    return next((kind for kind, pattern in _FIELDS.items() if re.search(pattern, name)), None)
