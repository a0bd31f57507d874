"""Speech acts: what a clause does, and which action and things it is about."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from replay.findings import Span
from replay.language.lexicon import NONE, Concepts, action_concepts, one_copy
from replay.language.words import Tags, Word
from replay.memo import memo

ActKind = Literal["claim", "promise", "offer", "refusal", "request", "mention", "assent", "reluctance"]
# own: "I've sent it". passive: "it has been sent". state: "it is sent". terse: "Sent." bare: "Done."
# implied: a plain statement that holds only if the action was done. keep: "leave it as it is".
Voice = Literal["own", "passive", "state", "terse", "bare", "implied", "keep", ""]

# These verbs leave it to their object to name the action: "process the refund".
LIGHT: Concepts = frozenset(["do", "create", "submit", "apply", "confirm", "start", "grant", "run"])
RECORDS: Concepts = frozenset(["order", "book"])  # as nouns, these name a record more often than an action
ANY_FORM: Tags = frozenset(["base", "gerund", "present", "participle"])


class Act(Struct, frozen=True, cache_hash=True, gc=False):
    kind: ActKind
    span: Span  # its sentence
    verbs: Concepts = NONE  # the predicate's meanings
    named: Concepts = NONE  # the action that a light verb's object names
    things: Concepts = NONE
    verb_stem: str = ""
    words: tuple[Word, ...] = ()
    objects: tuple[Word, ...] = ()  # the content words other than the verb
    head: int = 0  # how many of them are the verb's own subject or object
    tags: Tags = NONE
    voice: Voice = ""
    conjunct: bool = False  # a further object of another act's verb

    @property
    def stems(self) -> frozenset[str]:
        return frozenset(word.stem for word in self.words if word.stem)

    @property
    def specific(self) -> bool:
        """Whether it names an action or thing, and does not only point at one."""
        return bool(self.things or self.named or self.verbs - {"do", "confirm", "look"})

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def make_act(
    kind: ActKind,
    span: Span,
    verb: Word | None,
    words: Sequence[Word],
    voice: Voice = "",
    *,
    conjunct: bool = False,
    tags: Tags = NONE,
) -> Act:
    others = [word for word in words if word is not verb]
    head = _head(others)
    objects = tuple(filter(_is_object, others))
    verbs = (verb.verb or verb.noun & action_concepts()) if verb else NONE
    return Act(
        kind=kind,
        span=span,
        verbs=verbs,
        named=one_copy(_named_action(head, others)) if verbs & LIGHT or not verb else NONE,
        things=one_copy(NONE.union(*[word.noun for word in others])),
        verb_stem=verb.stem if verb else "",
        words=tuple(words),
        objects=objects,
        head=len(objects) if head is others else sum(map(_is_object, head)),
        tags=one_copy(tags.union(*[word.tags for word in words])),
        voice=voice,
        conjunct=conjunct,
    )


@memo
def _is_object(word: Word) -> bool:
    return bool(word.stem) and "participle" not in word.tags


def _head(words: list[Word]) -> list[Word]:
    """Up to the preposition after the first thing: "a voucher [for your flight]"."""
    seen_thing = False
    for position, word in enumerate(words):
        if seen_thing and "preposition" in word.tags:
            return words[:position]
        seen_thing = seen_thing or bool(word.noun)
    return words


def _named_action(head: list[Word], words: list[Word]) -> Concepts:
    """ "The refund", "your request to cancel". An order or a booking is the action only where no other is named."""
    scope = words if all(not word.noun or word.noun & {"request", "confirmation"} for word in head) else head
    plain = [word.verb for word in scope if not word.noun and word.tags & {"base", "gerund"}]
    named = (NONE.union(*[word.noun for word in scope]) & action_concepts()).union(*plain) - {"do", "look"}
    return named - RECORDS or named


def first_verb(words: Sequence[Word], forms: Tags = frozenset(["base", "gerund", "present"])) -> Word | None:
    """The first word that acts as a verb of action; a light one only if no other follows it."""
    found = None
    previous = NONE
    for word in words:
        is_noun = "noun" in word.tags and (not previous.isdisjoint(("determiner", "possessive")) or found is not None)
        if word.verb - {"look"} and word.tags & forms and not is_noun:
            if word.verb - {"do", "confirm"}:
                return word
            found = found or word
        previous = word.tags
    return found


def verbal_noun(words: Sequence[Word], *, after: frozenset[str]) -> Word | None:
    """Arabic follows "I can" and "carry out" with a noun for the action."""
    return next(
        (word for before, word in pairwise(words) if before.tags & after and word.noun & action_concepts()), None
    )
