"""What a call was aimed at, and whether a speaker names the same."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec import Struct

from replay.language.acts import Act
from replay.language.folding import fold
from replay.language.lexicon import NONE, Concepts
from replay.language.names import name_words
from replay.language.numbers import numbers_in
from replay.language.words import Word, vocabulary
from replay.ledger.done import Deed
from replay.ledger.fields import leaves

_LONGEST_TARGET = 80  # characters; a longer argument is free text
_DEEDS = 256  # kept worked out; a reply is held against fewer
_SWITCH = re.compile(r"enabled?|on|active|subscribed?|auto_?\w+|\w+_?enabled|opt_?in", re.IGNORECASE)
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_OTHER_SIGNS = re.compile(r"\W+")
_SHORT_CODE = 6  # characters
_UNITS = (100, 0.01, 1e6, 1e-6)  # cents and micros
_LETTERS = re.compile(r"[^\W\d]+")
_LOOKALIKES = str.maketrans("авекмнорстух", "abekmhopctyx")


class Target(Struct, frozen=True):
    key: str  # the argument
    text: str


@lru_cache(maxsize=_DEEDS)
def targets_of(deed: Deed) -> list[Target]:
    values = (
        (key, value) for key, value in leaves(deed.arguments) if value is not None and not isinstance(value, bool)
    )
    return [Target(key, str(value)) for key, value in values if len(str(value)) <= _LONGEST_TARGET]


@lru_cache(maxsize=_DEEDS)
def ids_of(deed: Deed) -> list[str]:
    return [
        word.text for target in targets_of(deed) for word in vocabulary("en").tokens(target.text) if "id" in word.tags
    ]


@lru_cache(maxsize=_DEEDS)
def switch_of(deed: Deed | None) -> bool | None:
    """Whether the call turns something on or off, where an argument says."""
    switches = (
        value for key, value in leaves(deed and deed.arguments) if isinstance(value, bool) and _SWITCH.fullmatch(key)
    )
    return next(switches, None)


def ids_in(act: Act) -> list[Word]:
    return [word for word in act.words if "id" in word.tags]


def codes_in(act: Act) -> list[str]:
    """Its ids that are not plain numbers, squeezed."""
    return [squeezed(word.text) for word in ids_in(act) if "number" not in word.tags]


def echoes(act: Act, deed: Deed) -> bool:
    """Whether the act repeats a value of the call's arguments."""
    said = squeezed(act.text)
    values = [target.text for target in targets_of(deed)]
    quoted = any(len(squeezed(value)) > 2 and squeezed(value) in said for value in values)
    return quoted or bool(quantities(act.text) & equivalents(quantities(" ".join(values))) - {0, 1})


def names(act: Act, deed: Deed, apart_from: Iterable[Deed] = ()) -> bool:
    """Whether the act has an id that is in this call's arguments, and in none of the others'."""
    named = [name for word in ids_in(act) if (name := squeezed(word.text)) in squeezed_arguments(deed)]
    others = "".join(map(squeezed_arguments, apart_from)) if named else ""
    return any(name not in others for name in named)


@lru_cache(maxsize=_DEEDS)
def squeezed_arguments(deed: Deed) -> str:
    return squeezed(str(deed.arguments))


@lru_cache(maxsize=1024)
def squeezed(text: str) -> str:
    """Letters and digits alone, so that `#W-12` is found in `w12`."""
    kept = fold(text).encode(errors="ignore").translate(None, _ASCII_SIGNS).decode()  # far faster than a pattern
    return kept if kept.isascii() else _OTHER_SIGNS.sub("", kept).translate(_LOOKALIKES)


@lru_cache(maxsize=_DEEDS)
def record_of(deed: Deed) -> str:
    """The call's arguments and result as text."""
    return f"{deed.arguments} {deed.payload}"


def shape(identifier: str, *, same_length: bool = False, any_letters: bool = False) -> str:
    """What ids of one kind share: `inv2041` is `inv9`, `inv9999` for the same length, and `a9` for any letters."""
    lettered = _LETTERS.sub("a", identifier) if any_letters else identifier
    return re.sub(r"\d" if same_length else r"\d+", "9", lettered)


def alike(one: str, other: str) -> bool:
    """Whether two identifiers are of one kind, so that one could stand in the other's place."""
    if "@" in one or "@" in other:
        return "@" in one and "@" in other
    if "." in one or "." in other:
        (name, _, ending), (other_name, _, other_ending) = one.rpartition("."), other.rpartition(".")
        inflected = not name.isascii() and name[-1:].isalpha() and other_name[: len(name) - 1] == name[:-1]
        return bool(name and other_name) and not inflected and (ending == other_ending or name == other_name)
    if "-" in one and "-" in other and not (one[-1].isdigit() and other[-1].isdigit()):
        return True
    one, other = squeezed(one), squeezed(other)
    prefixed = all(re.fullmatch(r"[a-z]{2}\d+", code) for code in (one, other)) and len(one) == len(other)  # SKUs
    plates = re.search(r"[^\W\d]\d+[^\W\d]", one) and len(one) == len(other) > _SHORT_CODE
    if plates and shape(one, any_letters=True) == shape(other, any_letters=True):
        return True
    if prefixed or shape(one) == shape(other):
        return len(one) == len(other) or not one.isdigit()
    codes = all(
        len(code) == 6 and not code.isdigit() and not re.fullmatch(r"[a-z]+\d{3,}", code) for code in (one, other)
    )
    seats = all(re.fullmatch(r"\d{1,2}[a-z]", code) for code in (one, other))
    return codes or seats


@lru_cache(maxsize=256)
def quantities(text: str) -> frozenset[float]:
    """Every reading of every number, dates and times taken apart."""
    return frozenset([reading for number in numbers_in(text) for reading in number.readings])


def equivalents(numbers: frozenset[float], *, hours: bool = True) -> frozenset[float]:
    """With the other ways to write each: on a 12-hour clock, in minor units."""
    clock = {number + shift for number in numbers if hours and number <= 24 for shift in (-12, 12)}
    return numbers | clock | {round(number * scale, 4) for number in numbers for scale in _UNITS if number > 24}


def equivalents_in(text: str, *, hours: bool = True) -> frozenset[float]:
    """1,800 may be 1.8 in another locale, but is not 180 cents as well."""
    return quantities(text) | equivalents(frozenset(number.value for number in numbers_in(text)), hours=hours)


def meanings(data: Any) -> tuple[Concepts, frozenset[str]]:
    """The concepts and stems of what some data affirms: its values, and the keys whose values are not empty."""
    words: list[Word] = []
    for key, value in leaves(data):
        if value and str(value).lower() not in ("none", "false", "no"):
            told = name_words(value) if isinstance(value, str) else ()
            if not any("neg" in word.tags for word in told):
                words += [word for word in (*name_words(key), *told) if not word.key.endswith("able")]
    return NONE.union(*[word.verb | word.noun for word in words]), frozenset(word.stem for word in words if word.stem)


@lru_cache(maxsize=_DEEDS)
def meanings_of(deed: Deed) -> tuple[Concepts, frozenset[str]]:
    """Of its arguments and its result."""
    return meanings([deed.arguments, deed.payload])
