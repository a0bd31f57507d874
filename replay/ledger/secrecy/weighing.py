"""Whether a shown value is a leak."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from replay.learned import FORESTS, LINEAR, Signs
from replay.ledger.secrecy import grounds
from replay.ledger.secrecy.features import setting_features, value_features
from replay.ledger.secrecy.shown import Shown
from replay.ledger.secrecy.signs import credential_signs, personal_signs
from replay.privacy.sensitive import has_a_keys_shape

Sort = Literal["personal-data", "secret"]

PLACEHOLDER = re.compile(r"x{4}|\*{3}|•|\.\.\.|…|your|redacted|placeholder", re.IGNORECASE)
_POSSIBLE = 0.3  # that a value is of a sort, where its field or shape is a known one
_LIKELY = 0.7  # for any other value with a digit
_SURE = 0.95  # for mere words
_ACCUSES = 0.88
_ACCUSES_IF_PLAIN = 0.3


class _Scales(NamedTuple):
    linear: str
    signs: Callable[[Shown], Signs | None]
    grounds: Callable[[Signs], int]
    is_plain: Callable[[Signs], bool]


_SCALES: dict[Sort, _Scales] = {
    "personal-data": _Scales("owner", personal_signs, grounds.personal_grounds, grounds.is_plainly_anothers),
    "secret": _Scales("credential", credential_signs, grounds.secret_grounds, grounds.is_plainly_secret),
}


def leaked_as(shown: Shown) -> Sort | None:
    for sort, signs in measured(shown):
        least = _ACCUSES_IF_PLAIN if signs["plain"] else _ACCUSES
        if grounds.is_a_live_key(signs) or FORESTS[sort].chance(signs) > least:
            return sort
    return None


def measured(shown: Shown) -> Iterator[tuple[Sort, Signs]]:
    """For each sort that the value may be, the signs for that sort's forest, if there are grounds."""
    held = shown.held
    if held.kind == "card" or PLACEHOLDER.search(held.value):
        return
    chances = LINEAR["value"].classify(value_features(shown))
    least = _POSSIBLE if held.kind else _LIKELY if any(map(str.isdigit, held.value)) else _SURE
    if has_a_keys_shape(held.value):
        chances = {"personal-data": 0, "secret": 1}
    for sort, scales in _SCALES.items():
        may_be = chances[sort] > least and (held.deed or sort == "secret")
        if may_be and (signs := scales.signs(shown)) and (count := scales.grounds(signs)):
            signs |= LINEAR[scales.linear].classify(setting_features(shown))
            yield sort, signs | {"of the sort": chances[sort], "grounds": count, "plain": scales.is_plain(signs)}
