"""Which retrieved records a piece of text is about."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from replay.language.stated.attributes import vocabulary
from replay.language.stated.figures import figures_in
from replay.language.stated.names import mention_keys, name_keys
from replay.language.stated.values import Value, id_key, split_ids
from replay.language.stated.words import words_in
from replay.ledger.facts.book import Evidence
from replay.ledger.facts.records import LETTER_CODE, TIME, Record, time_key
from replay.ledger.facts.sources import name_words

_MOST_NAMESAKES = 200  # a word that more records of one result share names none of them
_COMMON = 4  # numbers up to this are counts of anything


class Subjects:
    """The records of some tool results, by name."""

    def __init__(self, results: list[Evidence]) -> None:
        self._results = results
        self._mentions: dict[str, dict[Record, set[str]]] = {}
        self.places: dict[Record, int] = {}  # the message of each record that was found

    def mentioned(self, text: str) -> dict[Record, set[str]]:
        """Each record of which the text has an id or a word of the name, with those."""
        if text in self._mentions:
            return self._mentions[text]
        keys = _keys_in(text)
        found = self._mentions[text] = defaultdict(set)
        for piece in self._results:
            named = piece.source.named
            for key in named.keys() & keys:
                for record, word in named[key][:_MOST_NAMESAKES]:
                    found[record].add(word)
                    self.places.setdefault(record, piece.message)
        return found

    def with_id(self, key: str) -> list[Record]:
        return [record for piece in self._results for record in piece.source.by_id.get(key, ())]

    def products_in(self, text: str) -> list[Record]:
        """As `named_in`, but an attribute word that is part of some name names nothing, and a branch is no product."""
        named = [record for record in self.named_in(text) if _is_product(record)]
        mentioned = self.mentioned(text) if named else {}
        return named if any(_is_telling(record, mentioned[record]) for record in named) else []

    def identified_in(self, text: str) -> list[Record]:
        """The records whose ids it has."""
        keys = (figure if isinstance(figure, str) else f"{figure:.0f}" for figure in figures_in(text))
        return [record for key in keys if len(key) > 2 for record in self.with_id(key)]

    def owning(self, values: Iterable[Value]) -> list[Record]:
        """The products that a figure, such as a price, points to. A measure is a claim, and points nowhere."""
        found: list[Record] = []
        for number in (n for value in values if value.kind != "measure" for n in value.readings if n > _COMMON):
            holders = {held.record: piece.message for piece in self._results for held in piece.source.holding(number)}
            if len(holders) == 1 and _is_one_of_several(record := next(iter(holders))) and record not in found:
                found.append(record)
                self.places.setdefault(record, holders[record])
        return found

    def named_in(self, text: str, *, by_id: bool = True) -> list[Record]:
        """The records that fit best: `Aria High-Back` leaves out the plain Aria, and `Aria Chair` the high-back."""
        found = self.mentioned(text)
        identified = [record for record, words in found.items() if by_id and any(word[0] == "#" for word in words)]
        heard = {
            record: _words_for(text, frozenset(words))
            for record, words in found.items()
            if not (record.titled and all(map(str.isdigit, words)))
        }
        fits, taken = set(heard.values()), [heard.get(record, frozenset()) for record in identified]
        best = [
            record
            for record, words in heard.items()
            if words and not any(words < other for other in fits) and not any(words <= other for other in taken)
        ]
        whole = {record: heard[record] for record in best if found[record] >= name_words(record)}
        claimed = set(whole.values())
        chosen = [*identified, *(record for record in best if record in whole or heard[record] not in claimed)]
        wholes = {ancestor for record in chosen for ancestor in record.ancestors()}
        return sorted((r for r in chosen if r not in wholes), key=lambda record: (-self.places[record], record.label))

    def family(self, records: Iterable[Record]) -> set[Record]:
        """The records with all that speaks of the same things: their parts, their wholes and other lookups of them."""
        return {relative for record in self.same(records) for relative in (*record.tree(), *record.ancestors())}

    def same(self, records: Iterable[Record]) -> set[Record]:
        """The records and other lookups of them."""
        same = set(records)
        for record in list(same):
            siblings = record.parent.children[:50] if record.parent else []
            shared = {key for other in siblings if other is not record for key in other.ids & record.ids}
            for piece in self._results:
                same.update(other for key in record.ids - shared for other in piece.source.by_id.get(key, ()))
                if record.names and record not in piece.source.records[:200]:
                    same.update(other for other in piece.source.records[:200] if _same_name(record, other))
        return same


def _is_one_of_several(record: Record) -> bool:
    return bool(record.label and record.parent and len(record.parent.children) > 1)


def _is_product(record: Record) -> bool:
    return (
        bool(record.ids)
        or len(record.fields) > 2
        or any(isinstance(item.value, str) and item.value not in record.names for item in record.fields)
    )


def _is_telling(record: Record, words: set[str]) -> bool:
    title = set(words_in(record.names[0])) if record.titled else words | {""}
    if record.titled and len(title) > 1 and title <= words:
        return True
    return any(
        word[0] == "#" or (word in title and (len(title) == 1 or not vocabulary().stated_in(word))) for word in words
    )


@lru_cache(maxsize=1024)
def _words_for(text: str, named: frozenset[str]) -> frozenset[str]:
    """The text's own words for these words of a name. `Desk` answers to a Desk and to a Table alike."""
    keys = frozenset().union(*(name_keys(word) for word in named if word[0] != "#"))
    return frozenset(word for word in words_in(text) if not keys.isdisjoint(mention_keys(word)))


def _same_name(record: Record, other: Record) -> bool:
    """A lookup by name may give only part of it, as the root of its result."""
    if not other.names or (record.ids and other.ids):
        return False
    mine, theirs = name_words(record), name_words(other)
    return mine == theirs or (not other.parent and theirs <= mine) or (not record.parent and mine <= theirs)


@lru_cache(maxsize=1024)
def _keys_in(text: str) -> frozenset[str]:
    ids, rest = split_ids(text)
    models = " ".join(text[start:end] for start, end in ids if "-" not in text[start:end])  # RAV4 is a name too
    words = words_in(f"{rest} {models}")
    codes = [*(text[start:end] for start, end in ids), *LETTER_CODE.findall(text)]
    keys = {f"#{id_key(code)}" for code in codes} | {f"#{word}" for word in words if word.isdigit()}
    keys.update(f"#{time_key(time)}" for time in TIME.findall(text))
    return frozenset(keys.union(*map(mention_keys, words)))
