"""Speech acts: what a clause does, and which action and things it is about."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from replay.findings import Span
from replay.language.clauses import tags_of
from replay.language.lexicon import NONE, Concepts, action_concepts
from replay.language.words import Tags, Word

ActKind = Literal["claim", "promise", "offer", "refusal", "request", "mention", "assent", "reluctance"]
# own: "I've sent it". passive: "it has been sent". state: "it is sent". terse: "Sent." bare: "Done."
# implied: a plain statement that holds only if the action was done. keep: "leave it as it is".
Voice = Literal["own", "passive", "state", "terse", "bare", "implied", "keep", ""]

# These verbs leave it to their object to name the action: "process the refund".
LIGHT: Concepts = frozenset(["do", "create", "submit", "apply", "confirm", "start", "grant", "run"])
ANY_FORM: Tags = frozenset(["base", "gerund", "present", "participle"])


class Act(Struct, frozen=True):
    kind: ActKind
    span: Span  # its sentence
    verbs: Concepts = NONE  # the predicate's meanings
    named: Concepts = NONE  # the action that a light verb's object names
    things: Concepts = NONE
    verb_stem: str = ""
    words: tuple[Word, ...] = ()
    objects: tuple[Word, ...] = ()  # the content words other than the verb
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
    things = NONE.union(*[word.noun for word in others])
    verbs = (verb.verb or verb.noun & action_concepts()) if verb else NONE
    named = NONE
    if verbs & LIGHT or not verb:
        plain = (word.verb for word in others if not word.noun and word.tags & {"base", "gerund"})
        named = (things & action_concepts()).union(*plain) - {"do", "look"}
    stem = verb.stem if verb else ""
    objects = tuple(word for word in others if word.stem and "participle" not in word.tags)
    return Act(kind, span, verbs, named, things, stem, tuple(words), objects, tags | tags_of(words), voice, conjunct)


def first_verb(words: Sequence[Word], forms: Tags = frozenset(["base", "gerund", "present"])) -> Word | None:
    """The first word that acts as a verb of action; a light one only if no other follows it."""
    found = None
    previous = NONE
    for word in words:
        is_noun = "noun" in word.tags and ("determiner" in previous or found is not None)
        if word.verb - {"look"} and word.tags & forms and not is_noun:
            if word.verb - {"do", "confirm"}:
                return word
            found = found or word
        previous = word.tags
    return found
