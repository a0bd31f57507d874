"""Whether a tool changes something or only looks: by its verbs, and by a classifier where that is sure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replay.language.clauses import tags_of
from replay.language.names import name_words
from replay.language.words import Word
from replay.learned import LINEAR

_CONTENT_KEYS = frozenset(["body", "content", "subscribe", "enabled", "value", "recipient"])
_GIVEN_KEYS = frozenset(["amount", "text", "message"])  # a lookup may take these too
_SEARCH_KEYS = frozenset(["query", "q", "search", "keyword", "keywords", "limit"])
_EDITS = frozenset(["change", "cancel", "delete"])
_FETCHING = frozenset(["get", "fetch", "describe"])  # never the name of a thing
_UNLIKELY, _LIKELY = 0.12, 0.7  # what it takes to overrule the verbs


class Usage(NamedTuple):
    """A tool, with the operations that a call's arguments ask of it."""

    tool: str
    description: str
    parameters: tuple[str, ...]
    operations: tuple[str, ...]

    @property
    def verb(self) -> Word | None:
        return main_verb(name_words(self.tool)) or main_verb(name_words(self.description)[:1])

    @property
    def is_guessed(self) -> bool:
        """Whether nothing but its name tells what it does, and that has no word which can only be a verb."""
        return not (self.description or self.operations) and (self.verb is None or bool(self.verb.noun))

    @property
    def asked_verbs(self) -> list[Word]:
        return [verb for operation in self.operations if (verb := main_verb(name_words(operation)))]


def changes_something(usage: Usage) -> bool:
    parsed = _verbs_tell_of_change(usage)
    if (parsed and usage.operations) or (
        usage.asked_verbs and all(each.verb == {"look"} for each in usage.asked_verbs)
    ):
        return parsed
    chance = LINEAR["effect"].classify(effect_features(usage))["changes"]
    return chance > (_UNLIKELY if parsed else _LIKELY)


def effect_features(usage: Usage) -> set[str]:
    named, described = name_words(usage.tool), name_words(usage.description)
    features = {
        f"parsed {_verbs_tell_of_change(usage)}",
        f"parsed {_verbs_tell_of_change(usage)} with operations {bool(usage.operations)}",
        *_described("name", named),
        *_described("first", named[:1]),
        *_described("last", named[-1:]),
        *_described("opening", described[:1]),
        *(f"parameter {word.stem}" for key in usage.parameters for word in name_words(key)),
    }
    return features.union(*[_described("operation", name_words(operation)[:4]) for operation in usage.operations])


def main_verb(words: Sequence[Word]) -> Word | None:
    """`order_cancel` cancels, `book_order` books, and `order_lookup` only looks."""
    if len(words) == 2 and words[1].key in _FETCHING:
        return words[1]
    verbs = [word for word in words if word.verb and word.tags & {"base", "present"}]
    plain = [word for word in verbs if not word.noun or (word.verb & _EDITS and "deploy" not in word.verb)]
    return next(iter(plain or [word for word in verbs if "base" in word.tags]), None)


def _described(place: str, words: Sequence[Word]) -> Iterator[str]:
    for word in words:
        verb = "looks" if word.verb == {"look"} else "acts" if word.verb else ""
        yield from (f"{place} {word.key}", f"{place} is {verb} {bool(word.noun)} {'lookup' in word.tags}")


def _verbs_tell_of_change(usage: Usage) -> bool:
    named, parameters, verb, asked = name_words(usage.tool), usage.parameters, usage.verb, usage.asked_verbs
    if any(word.verb & {"approve", "reject"} for word in asked) and "decision" in parameters:
        return True  # to review a request is to decide it
    if asked and (verb is None or verb not in named or verb.verb != {"look"}):
        return any(word.verb != {"look"} for word in asked)
    writes = not _CONTENT_KEYS.isdisjoint(parameters) and (verb is None or verb.verb != {"look"})
    writes = writes or (not _GIVEN_KEYS.isdisjoint(parameters) and verb is not None and verb.verb != {"look"})
    only_searches = (
        verb is None and bool(parameters) and _SEARCH_KEYS.issuperset(parameters) and "sql" not in usage.tool
    )
    return (_name_tells_of_change(verb, named, name_words(usage.description)) and not only_searches) or (
        writes and "lookup" not in tags_of(named)
    )


def _name_tells_of_change(verb: Word | None, named: Sequence[Word], described: Sequence[Word]) -> bool:
    """The name's verb tells; where it could be a noun, as in `ads_report`, the description's first word does."""
    looks_up = "lookup" in tags_of(named)
    if "changing" in tags_of([verb] if verb else named) and not looks_up:
        return True
    if verb and (not verb.noun or (verb is named[0] and len(named) > 1 and (not looks_up or verb.verb & _EDITS))):
        return verb.verb != {"look"}
    if described:
        opening = described[0]
        if (
            opening.verb
            and opening.tags & {"base", "present"}
            and not (opening.noun and "of" in tags_of(described[1:2]))
        ):
            return opening.verb != {"look"}
        acts_on = (
            not opening.noun and opening.tags <= {"capital"} and tags_of(described[1:2]) & {"determiner", "or", "and"}
        )
        return not looks_up and bool(
            acts_on or (not opening.noun and opening.stem and any(opening.stem == last.stem for last in named[-1:]))
        )
    names_a_thing = "record" in tags_of(named[-1:]) or all(
        word.noun or not word.stem for word in (*named[:1], *named[-1:])
    )
    return not looks_up and (verb is not None or not names_a_thing)
