"""A quick reading of a text's numbers and ids that does not ask what they are."""

import re
from itertools import filterfalse

from replay.language.numbers import numbers_in
from replay.language.stated.values import id_key, split_ids
from replay.memo import memo

Figure = float | str  # a number, or an id as `id_key` spells it

_ACROSS_WORDS = re.compile(r"[0-9٠-٩][ \u00a0\u202f\u2009](?:[0-9٠-٩]{3}(?![0-9])|th|tr|mi|ml|bi|bn|k\b|[тмкأاآمت])")
_DIGIT = re.compile(r"\d")
_DECIMAL = re.compile(r"\d{1,30}(?:\.\d{1,30})?")
_LONGEST_KEPT = 200  # characters of a word


def figures_in(text: str) -> frozenset[Figure]:
    """Words recur far more than sentences do, so each is read once."""
    words = set(filterfalse(str.isalpha, text.replace('"', " ").split()))
    read = _kept if len(text) < _LONGEST_KEPT or max(map(len, words), default=0) < _LONGEST_KEPT else _read
    found = list(filter(None, map(read, words)))
    if _ACROSS_WORDS.search(text):
        found.append(_read(text))
    return frozenset().union(*found)


def _read(text: str) -> frozenset[Figure]:
    if not _DIGIT.search(text):
        return frozenset()
    ids, rest = split_ids(text)
    numbers = [reading for number in numbers_in(rest) for reading in number.readings]
    if "[" in rest:  # the commas of a list with no spaces
        numbers += map(float, _DECIMAL.findall(rest))
    return frozenset([*numbers, *(id_key(text[start:end]) for start, end in ids)])


_kept = memo(_read)
