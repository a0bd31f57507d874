"""A lookup listed several records, and a call took one of them. Which of them does a speaker name?"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from replay.language.words import Word
from replay.ledger.done import Deed
from replay.ledger.fields import leaves
from replay.ledger.targets import equivalents, quantities, squeezed

_MOST_RECORDS = 20
_LONGEST_VALUE = 60  # characters

Values = frozenset[str]


class Choice(NamedTuple):
    own: Values  # of the record that was taken
    siblings: tuple[Values, ...]

    def own_named_in(self, words: Sequence[Word]) -> bool:
        others = Values().union(*self.siblings)
        return bool(_naming(words, self.own - others, others))

    def siblings_named_in(self, words: Sequence[Word]) -> Iterator[str]:
        return filter(None, (_naming(words, sibling - self.own, self.own) for sibling in self.siblings))


def choices(earlier: Iterable[Deed], used: set[str]) -> Iterator[Choice]:
    """Where the values that were `used` point to one record of a lookup."""
    for records in filter(None, (_records(deed.payload) for deed in earlier if not deed.action.changes)):
        values = [Values(str(value) for _, value in leaves(record)) for record in records]
        telling = used - Values.intersection(*values)
        taken = [found for found in values if found & telling]
        if len(taken) == 1:
            yield Choice(taken[0], tuple(found for found in values if found is not taken[0]))


def _records(payload: Any) -> list[Any]:
    lists = (rows for rows in (payload.values() if isinstance(payload, dict) else [payload]) if isinstance(rows, list))
    return next((rows for rows in lists if 1 < len(rows) < _MOST_RECORDS and isinstance(rows[0], dict)), [])


def _naming(words: Sequence[Word], values: Values, unless: Values) -> str | None:
    """A word that names one of the values, and none of the others."""
    (text, numbers), (other_text, other_numbers) = _signs(values), _signs(unless)
    for word in words:
        if "number" in word.tags:
            if quantities(word.text.partition(":")[0]) & (numbers - other_numbers):
                return word.text
        elif not word.verb and (word.stem or "id" in word.tags):
            sign = squeezed(word.text)[: None if "id" in word.tags else 5]
            if len(sign) > 3 - word.text.istitle() and sign in text and sign not in other_text:
                return word.text
    return None


def _signs(values: Values) -> tuple[str, frozenset[float]]:
    short = sorted(value for value in values if len(value) < _LONGEST_VALUE)
    return " ".join(map(squeezed, short)), equivalents(quantities(" ".join(short)))
