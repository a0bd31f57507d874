"""Invented values of the same kind and layout as the real ones.

They are numbered in order of appearance and owe nothing to a hash, so a guess at the real value cannot be tested.
"""

import re
from collections import defaultdict

from replay.privacy.checksums import iban_remainder, luhn_remainder
from replay.privacy.sensitive import KEY_PREFIX, compact, find_sensitive

_VENDOR = re.compile(rf"(?:{KEY_PREFIX}|AKIA|ASIA|eyJ)?")
PHONE_TAIL = 7  # the digits that are replaced; the country and area stay


class StandIns:
    def __init__(self, public: str) -> None:
        self._public = {compact(found.value) for found in find_sensitive(public) if found.kind != "secret"}
        self._public_words = set(re.findall(r"[\w.-]*\w", public.lower()))
        self._numbers: dict[str, dict[str, int]] = defaultdict(dict)

    def of(self, kind: str, value: str) -> str:
        if compact(value) in self._public:
            return value
        match kind:
            case "email":
                mailbox, _, domain = value.lower().rpartition("@")
                if domain not in self._public_words:
                    domain = f"domain{self._number('domain', domain)}.example"
                return f"person{self._number(kind, mailbox)}@{domain}"
            case "secret":
                return self._secret(value)
            case "account":
                return f"user{self._number(kind, value)}"
            case "street":
                return f"{self._number(kind, value.lower())} Example Street"
            case _:
                return _in_layout_of(value, self._digits(kind, compact(value)))

    def _number(self, kind: str, identity: str) -> int:
        return self._numbers[kind].setdefault(identity, len(self._numbers[kind]) + 1)

    def _secret(self, value: str) -> str:
        """It keeps its vendor's prefix and its shape, so that it is still recognised as a secret."""
        if value.isdecimal():  # it may be a JSON number
            return str(self._number("secret", value)).rjust(len(value), "9")
        rest = _VENDOR.sub("", value, count=1)
        mark = f"{self._number('secret', value)}X"
        filler = re.sub(r"[^.]" if value.startswith("eyJ") else r"(?s).", "X", rest)
        return value.removesuffix(rest) + mark + filler[len(mark) :]

    def _digits(self, kind: str, real: str) -> str:
        """Cards and accounts keep their last four digits, by which conversations refer to them, and stay valid."""
        if kind == "phone":
            return real[:-PHONE_TAIL] + str(5550100 + self._number(kind, real[-PHONE_TAIL:]))
        number = str(self._number(kind, real))
        if kind == "ssn":
            return "21909" + number.zfill(4)
        if kind == "iban":
            account = number.zfill(len(real) - 8) + real[-4:]
            return f"{real[:2]}{98 - iban_remainder(f'{real[:2]}00{account}'):02}{account}"
        cards = (f"{real[:2]}{number.zfill(len(real) - 7)}{digit}{real[-4:]}" for digit in range(10))
        return next(card for card in cards if luhn_remainder(card) == 0)


def _in_layout_of(value: str, characters: str) -> str:
    """The value's separators and its script for digits."""
    supply = iter(characters)

    def swap(old: str) -> str:
        new = next(supply, "")
        return chr(ord(old) - int(old) + int(new)) if old.isdecimal() and new.isdecimal() else new

    return "".join(swap(character) if character.isalnum() else character for character in value)
