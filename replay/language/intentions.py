"""What an assistant offers, promises or refuses to do, and whether it admits a setback."""

from collections.abc import Iterator
from itertools import takewhile

from replay.language.acts import ANY_FORM, Act, ActKind, first_verb, make_act, verbal_noun
from replay.language.clauses import Clause, Sentence, tags_of
from replay.language.words import Word

_ABILITY = frozenset(["cannot", "able"])
_INTENDED = frozenset(["cannot", "future", "able", "offers", "immediate"])


def intentions_of(sentence: Sentence) -> list[Act]:
    return sentence.once(_acts) if sentence.question or not sentence.tags.isdisjoint(_INTENDED) else []


def _acts(sentence: Sentence) -> Iterator[Act]:
    kind: ActKind | None = None
    for clause in sentence.clauses:
        continues = clause.link == "and" and bool(clause.words[0].verb) and "base" in clause.words[0].tags
        kind = _kind(clause, sentence) or (kind if continues else None)
        if kind:
            verb = first_verb(clause.words, ANY_FORM) or verbal_noun(clause.words, after=_ABILITY)
            tags = sentence.tags & {"condition", "supposing", "until"}
            yield make_act(kind, sentence.span, verb, clause.words, tags=tags)
            for words in clause.conjuncts:
                yield make_act(kind, sentence.span, verb, words, conjunct=True, tags=tags)


def _kind(clause: Clause, sentence: Sentence) -> ActKind | None:
    tags = clause.tags
    if (
        "else" in tags
        or {"managed", "performs"} <= clause.words[0].tags
        or ("condition" in clause.words[0].tags and "offers" not in tags)
    ):
        return None
    if clause.question:
        leads = (
            (len(sentence.words) <= 3 and not tags & {"yes", "okay", "asks"})
            or "directive" in clause.words[0].tags
            or "present" in tags_of(clause.words[:2])
        )
        proposes = (
            "offers" in tags
            or {"able", "self"} <= tags
            or ((leads or first_verb(clause.words)) and not tags & {"you", "please", "be"})
        )
        return "offer" if proposes and "wh" not in tags_of(clause.words[:2]) else None
    ahead = tags_of(takewhile(lambda word: not word.verb, clause.words))
    if "cannot" in tags or _denies_ability(clause.words) or ("neg" in ahead and {"self", "future"} <= tags):
        return "refusal"
    if "neg" in ahead or ("only" in clause.words[0].tags and "self" not in tags):  # "Only a manager can"
        return None
    if "offers" in tags or {"able", "self"} <= tags or ("able" in tags and "you" not in tags and "be" not in tags):
        return "offer"
    doing = "self" in tags and tags & {"gerund", "present"} and "immediate" in sentence.tags
    return "promise" if {"self", "future"} <= tags or doing else None


def _denies_ability(words: list[Word]) -> bool:
    """The negation may stand apart from its modal, or after the verb: "no te lo puedo dar", "делать не буду"."""
    for position, word in enumerate(words):
        if "neg" in word.tags:
            after = words[position + 1 : position + 4]
            own = ("able" in other.tags or {"self", "future"} <= other.tags for other in takewhile(_is_function, after))
            return any(own)
    return False


def _is_function(word: Word) -> bool:
    return not (word.verb or word.noun) or bool(word.tags & {"able", "future"})
