"""A pack's words for actions and things, each mapped to concepts that all languages share."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from replay.language.folding import fold
from replay.language.identify import read_toml
from replay.memo import memo

Concepts = frozenset[str]
NONE: Concepts = frozenset()
WEEKDAYS = frozenset(["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"])

# Things of which a call can be aimed at one in place of another.
CONTRASTS = [
    frozenset(["kitchen", "bedroom", "living", "bathroom", "study", "garage", "hall", "nursery", "garden"]),
    frozenset(["viewer", "editor", "admin"]),
    frozenset(["facebook", "instagram", "linkedin"]),
    frozenset(["front", "rear"]),
    frozenset(["email", "sms"]),
    frozenset(["staging", "production"]),
    frozenset(["savings", "checking"]),
    WEEKDAYS,
]

_PARTS = ("verb", "noun", "participle")  # in the order in which an entry lists them
_SHORTEST_STEM = 3


class Lexicon:
    def __init__(self, code: str) -> None:
        found: dict[str, dict[str, set[str]]] = {part: defaultdict(set) for part in _PARTS}
        for concept, part, entry in _entries(code):
            found[part][fold(entry)].add(concept)
        self.parts = {part: {entry: frozenset(c) for entry, c in entries.items()} for part, entries in found.items()}

    def look_up(self, part: str, lemma: str) -> Concepts:
        """The lemma's own entry, with that of the longest stem (`stem*`) which it begins with."""
        entries = self.parts[part]
        stems = (f"{lemma[:length]}*" for length in range(len(lemma), _SHORTEST_STEM - 1, -1))
        return entries.get(lemma, NONE) | next((entries[stem] for stem in stems if stem in entries), NONE)


@memo
def one_copy(names: frozenset[str]) -> frozenset[str]:
    """Sets of tags and concepts recur, and a copy for each clause would be most of a long message's memory."""
    return names


@cache
def lexicon(code: str) -> Lexicon:
    return Lexicon(code)


@cache
def action_concepts() -> Concepts:
    return frozenset(concept for concepts in lexicon("en").parts["verb"].values() for concept in concepts)


def _entries(code: str) -> Iterator[tuple[str, str, str]]:
    pack = read_toml(code, "lexicon.toml")
    for concept, listed in pack["actions"].items():
        for part, entries in zip(_PARTS, listed.split("|"), strict=False):
            yield from ((concept, part, entry) for entry in entries.split())
    for concept, listed in pack["things"].items():
        yield from ((concept, "noun", entry) for entry in listed.split())
