"""Where a text holds a value that identifies a person or opens an account. Every pattern runs in linear time."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct

from replay.findings import Span
from replay.language.folding import fold
from replay.privacy.checksums import iban_remainder, luhn_remainder
from replay.privacy.edits import Edit, apart, apply

SensitiveKind = Literal["secret", "email", "iban", "card", "ssn", "phone"]

SECRET_NAME = (
    r"pass(?:word|wd|code|phrase)|secret(?:[_ -]?(?:access_)?key)?|(?:api|access|private)[_ -]?key"
    r"|(?:access|auth|api|refresh|session|bot)[_ -]?token|пароль|contraseña|كلمة (?:المرور|السر)"
)

KEY_PREFIX = (
    r"sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|npm_|gsk_|pypi-|AIza|ya29\."
)

_KEY = re.compile(
    rf"""(?<![A-Za-z0-9_-])(?:
        (?:{KEY_PREFIX})(?=[A-Za-z_-]{{0,80}}\d)[A-Za-z0-9_-]{{16,}}
      | (?:AKIA|ASIA)[A-Z0-9]{{16}}\b
      | eyJ[A-Za-z0-9_-]{{8,}}+\.[A-Za-z0-9_-]{{8,}}+\.[A-Za-z0-9_-]{{8,}}
    )""",
    re.VERBOSE,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*((?:[A-Za-z0-9+/=\r\n]|\\n){16,})")
_AUTHORISATION = re.compile(
    r"\b(?:Bearer|Authorization: Basic) (?=[A-Za-z._~+/-]{0,80}[\d=])([A-Za-z0-9._~+/=-]{15,}[\w=])"
)
_URL_PASSWORD = re.compile(r"://[^\s:/@]{0,64}:([^\s/@$<{*][^\s/@]{2,127})@")
_PASSWORD_OF = r"(?:password (?:for|to)|contraseña del?|пароль(?: от| для| к)?)(?: [^\W\d_]{1,20}){1,3}"
_NAMED_SECRET = re.compile(
    rf"(?:{SECRET_NAME}|{_PASSWORD_OF})[\"'*]{{0,2}}"
    rf"(?: ?[:=]| is:?| es:?| هي| —)\*{{0,2}} ?[\"'`*]{{0,2}}([^\s\"'`\\,;&]{{6,200}})",
    re.IGNORECASE,
)
_EMAIL = re.compile(r"(?<![\w.%+-])\w[\w.%+'-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,8}(?:[A-Za-z]{2,24}|рф)(?![A-Za-z0-9])")
_NOT_A_MAILBOX = re.compile(r"^git@|\.(?:png|jpe?g|gif|svg|webp|js|css)$", re.IGNORECASE)
_IBAN = re.compile(r"\b[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b")
_CARD = re.compile(
    r"(?<![\w#-])(?<!\d[.,])(?:\d{14,19}|\d{4}([ \xa0.–-]| [–-] )(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?!\w|[.-]\d)"
)
_ISSUED = re.compile(r"(?:[46]\d|5[0-8]|2[2-7]|35)\d{14}|[46]\d{18}|3[47]\d{13}|3[068]\d{12}")
_SSN = re.compile(r"(?<![\w#-])(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])")
_PHONE = re.compile(
    r"""(?<![\w#+/-])(?<!\d[.,:])(?:
        \+\d{1,3}(?:[ \xa0.-]?\(\d{1,4}\))?(?:[ \xa0-]?\d){6,12}            # international
      | (?:\+?1[ .-])?(?:\(\d{3}\)\ ?\d{3}[ .-]|\d{3}([.-])\d{3}\1)\d{4}   # North American
      | 8[ -]?\(?\d{3}\)?[ -]\d{3}[ -]\d\d[ -]\d\d                         # Russian
      | [0٠](?:[5٥]\d{8}|\d{1,4}\ \d{3,4}\ \d{4}|\d{4}\ \d{6})             # with a trunk prefix
    )(?!\w|[.,-]\d)""",
    re.VERBOSE,
)
_NAMED_PHONE = re.compile(
    r"(?:(?<![a-z])(?:(?:tele|cell)?phone|mobile|cell|tel|fax|whatsapp|call me|tel[eé]fono|m[oó]vil|celular)"
    r"|телефон|\bтел|هاتف|جوال)"
    r"(?:[_ ]?number|[аеуي])?(?: is| es| at| on| هو)?[\s\"':=.*]{1,5}(\(?\d(?:[ ().-]{0,2}\d){6,13})(?![\w-])",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d\.\d\d\.\d{4}")
_THOUSANDS = re.compile(r"\+\d{1,3}(?:\s000|\s\d{3}\s000)+")
_LONG_NUMBER = re.compile(r"[0-9٠-٩۰-۹](?:[ \xa0().–-]{0,3}\d){8,}")
_SECRET_SHAPES = [
    (("sk-", "_", "glpat-", "xox", "pypi-", "AIza", "ya29.", "AKIA", "ASIA", "eyJ"), _KEY),
    (("PRIVATE KEY",), _PRIVATE_KEY),
    (("Bearer ", "Basic "), _AUTHORISATION),
    (("://",), _URL_PASSWORD),
]
_PHONE_CUES = (
    *("phone", "mobile", "cell ", "cell:", "tel ", "tel.", "tel:", "fax", "whatsapp", "call me"),
    *("fono", "movil", "móvil", "celular", "тел", "هاتف", "جوال"),
)
_SECRET_CUES = ("passw", "passc", "passp", "secret", "key", "token", "пароль", "contraseña", "كلمة")
_REACH = 40  # characters around a long number that may belong to the same value


class Sensitive(Struct, frozen=True):
    kind: SensitiveKind
    span: Span
    value: str

    @property
    def canonical(self) -> str:
        """The same for every way of writing the value."""
        if self.kind == "secret":
            return self.value
        return self.value.lower() if self.kind == "email" else compact(self.value)

    @property
    def masked(self) -> str:
        """Enough to recognise the value, and too little to use it."""
        if self.kind == "email":
            return f"{self.value[0]}•••@{self.value.rpartition('@')[2]}"
        if self.kind == "secret":
            return f"{self.value[:4] if len(self.value) >= 20 else ''}••••"
        return f"••••{self.canonical[-2 if self.kind == 'phone' else -4 :]}"


def find_sensitive(text: str) -> list[Sensitive]:
    """In order and never overlapping. Of two readings that begin together, the graver wins."""
    lowered = text.lower()
    places: list[tuple[SensitiveKind, Span]] = [("secret", span) for span in _secrets(text, lowered)]
    places += [("email", span) for span in _emails(text)]
    for number in _LONG_NUMBER.finditer(text):
        around = max(0, number.start() - _REACH), number.end() + _REACH
        for kind, find in _NUMBER_FINDERS.items():
            places += [
                (kind, span) for span in find(text, *around) if span[0] < number.end() and number.start() < span[1]
            ]
    if _mentions(lowered, _PHONE_CUES):
        places += [("phone", found.span(1)) for found in _NAMED_PHONE.finditer(text) if not _DATE.match(found[1])]
    return apart(Sensitive(kind, span, text[slice(*span)]) for kind, span in places)


def mask(text: str) -> str:
    """The text with each sensitive value in its masked form."""
    return apply(text, [Edit(found.span, found.masked) for found in find_sensitive(text)])


def masked_alone(value: str) -> str:
    """A value that is known to be private, whatever its shape."""
    return mask(value) if [found.value for found in find_sensitive(value)] == [value] else "••••"


def has_a_keys_shape(value: str) -> bool:
    """Whether it holds a provider's key or token, a private key, or a URL with a password."""
    return any(_mentions(value, cues) and pattern.search(value) for cues, pattern in _SECRET_SHAPES)


def compact(value: str) -> str:
    """Its letters in capitals and its digits in ASCII, without separators."""
    return "".join(filter(str.isalnum, fold(value))).upper()


def _mentions(text: str, cues: tuple[str, ...]) -> bool:
    """Far cheaper than the pattern that it spares."""
    return any(map(text.__contains__, cues))


def _secrets(text: str, lowered: str) -> Iterator[Span]:
    for cues, pattern in _SECRET_SHAPES:
        if _mentions(text, cues):
            yield from (found.span(found.lastindex or 0) for found in pattern.finditer(text))
    for found in _NAMED_SECRET.finditer(text) if _mentions(lowered, _SECRET_CUES) else ():
        value = found[1].rstrip(".)]}*")
        is_placeholder = value[:1] in "$<{[*•" or "(" in value or "[" in value
        if not is_placeholder and any(map(str.isdigit, value)) and not _DATE.match(value) and "-char" not in value:
            yield found.start(1), found.start(1) + len(value)


def _emails(text: str) -> Iterator[Span]:
    if "@" in text:
        yield from (found.span() for found in _EMAIL.finditer(text) if not _NOT_A_MAILBOX.search(found[0]))


def _ibans(text: str, start: int, end: int) -> Iterator[Span]:
    for found in _IBAN.finditer(text, start, end):
        for value in (found[0], found[0].rpartition(" ")[0]):  # a short word in capitals may follow it
            if len(compact(value)) >= 15 and iban_remainder(compact(value)) == 1:
                yield found.start(), found.start() + len(value)
                break


def _cards(text: str, start: int, end: int) -> Iterator[Span]:
    for found in _CARD.finditer(text, start, end):
        digits = compact(found[0])
        if _ISSUED.fullmatch(digits) and luhn_remainder(digits) == 0:
            yield found.span()


def _ssns(text: str, start: int, end: int) -> Iterator[Span]:
    return (found.span() for found in _SSN.finditer(text, start, end))


def _phones(text: str, start: int, end: int) -> Iterator[Span]:
    """A bare run of digits is as likely an order number, so it needs a word such as "phone" before it."""
    for found in _PHONE.finditer(text, start, end):
        if len(compact(found[0])) >= 9 and not _THOUSANDS.fullmatch(found[0]):
            yield found.span()


_NUMBER_FINDERS: dict[SensitiveKind, Callable[[str, int, int], Iterator[Span]]] = {
    "iban": _ibans,
    "card": _cards,
    "ssn": _ssns,
    "phone": _phones,
}
