"""Values that are sensitive because of the field that holds them: names, streets, passwords, phones."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal

from replay.privacy.sensitive import SECRET_NAME

FieldKind = Literal["name", "street", "secret", "phone", "card", "key"]

_PERSON = (
    r"(?:customer|client|user|contact|passenger|travell?er|guest|patient|person|recipient|sender|owner|member|employee"
    r"|attendee|author|assignee|buyer|payee|beneficiary|driver|lead|profile|(?:card|account|policy)?_?holder)s?"
)
_NAME_FIELD = re.compile(
    rf"(?:.*_)?(?:(?:first|last|middle|given|family|full|maiden|legal|nick|sur|fore|{_PERSON})_?name|patronymic)"
    r"|name_on_card|имя|фамилия|отчество|фио|apellidos?|الاسم"
)
_PERSON_FIELD = re.compile(rf"(?:.*_)?{_PERSON}(?:_(?:details|info|record|profile))?")
_PERSONAL_DETAIL = re.compile(r"e_?mail(?:_address)?|phone(?:_number)?|dob|date_of_birth|birth_?date|passport.*")
_OTHER_FIELDS: dict[FieldKind, re.Pattern[str]] = {
    "secret": re.compile(rf"(?:.*_)?(?:{SECRET_NAME}|passport(?:_number|_no)?|ip|ip_address)|token"),
    "phone": re.compile(r"(?:.*_)?(?:(?:tele)?phone|mobile|tel|fax|whatsapp)(?:_?number|_no)?s?"),
    "card": re.compile(r"(?:.*_)?card_?(?:number|no)|pan"),
    "street": re.compile(r"(?:(?:street|home|billing|shipping|delivery)_)?address(?:_?line)?_?1?|street"),
}
_PROPER_NAME = r"[A-ZÀ-ÞА-ЯЁ][^\W\d_]+(?:[ '’-][A-ZÀ-ÞА-ЯЁ][^\W\d_]+){0,3}"
_WRITTEN_AS_NAME = re.compile(rf"{_PROPER_NAME}|[ء-ي ]+")
_INTRODUCTION = re.compile(
    r"(?i:my name is|my name's|меня зовут|me llamo|mi nombre es"
    r"|(?:first|last|full|customer|client|user|passenger|patient)(?:'s)?[_ ]?name(?: is|['\"*]{0,2} ?[:=]))"
    rf"[ '\"*]{{1,4}}({_PROPER_NAME})|\bاسمي ([ء-ي]+)"
)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[ .-]")


def fields_in(value: Any, field: str = "") -> Iterator[tuple[FieldKind, str]]:
    """Look through data, and through text that holds JSON. Every key is reported too, as kind `key`."""
    waiting = [(value, _snake(field))]
    while waiting:
        value, field = waiting.pop()
        if isinstance(value, dict):
            yield from (("key", str(key)) for key in value)
            named = [(item, _snake(str(key))) for key, item in value.items()]
            is_person = _PERSON_FIELD.fullmatch(field) or any(_PERSONAL_DETAIL.fullmatch(key) for _, key in named)
            waiting += [(item, _meaning(key, field, bool(is_person))) for item, key in reversed(named)]
        elif isinstance(value, list | tuple):
            waiting += [(item, field) for item in reversed(value)]
        elif isinstance(value, str) and (data := _decoded(value)) is not None:
            waiting.append((data, field))
        elif isinstance(value, str | int) and not isinstance(value, bool):
            yield from _leaf(str(value), field)


def _leaf(value: str, field: str) -> Iterator[tuple[FieldKind, str]]:
    if _NAME_FIELD.fullmatch(field) or (_PERSON_FIELD.fullmatch(field) and _WRITTEN_AS_NAME.fullmatch(value)):
        if len(value.split()) <= 6 and "@" not in value:
            yield "name", value
    else:
        yield from ((kind, value) for kind, pattern in _OTHER_FIELDS.items() if pattern.fullmatch(field))
        yield from (("name", found[1] or found[2]) for found in _INTRODUCTION.finditer(value))


def _meaning(key: str, parent: str, of_person: bool) -> str:
    """A bare `name` is a product's as often as a person's; its neighbours tell which."""
    is_name = of_person and key in ("name", "display_name", "nombre")
    return "full_name" if is_name or (key in ("first", "last", "given", "family") and parent.endswith("name")) else key


def _snake(key: str) -> str:
    return _WORD_BREAK.sub("_", key[-80:]).lower()


def _decoded(text: str) -> Any:
    try:
        return json.loads(text) if text.lstrip()[:1] in ("{", "[") else None
    except (ValueError, RecursionError):
        return None
