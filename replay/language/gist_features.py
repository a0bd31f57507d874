"""A sentence as the classifiers of speech see it."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from replay.language.acts import Act
from replay.language.clauses import Clause, Sentence
from replay.language.folding import fold
from replay.language.words import Word
from replay.memo import memo

Pair = tuple[Word | None, Word | None]  # None stands for the start or the end of a piece

_PIECES_OF_WORD = (3, 4)  # letters
_PAST = frozenset(["participle", "did", "result", "past"])
_under, _after = memo("under {}".format), memo("after {}".format)


def piece_features(sentence: Sentence, number: int, acts: list[Act]) -> Iterator[tuple[Clause, list[str]]]:
    """Each piece, with the features that it has beyond those of words and pairs. `acts` are the grammar's reading."""
    parsed = [(f"{act.kind} {act.voice}", set(map(id, act.words))) for act in acts]
    shared = [f"sentence {min(number, 3)}", *(f"beside {name}" for name, _ in parsed)]
    shared += ["under ", *map(_under, sentence.heading.tags)] if sentence.heading else []
    shared += ["opens " + " ".join(map(_spelling, sentence.words[:2])), f"leads on {sentence.text.endswith(':')}"]
    clauses = sentence.segments
    for position, clause in enumerate(clauses):
        features = [*shared, *_shape(clause), *(name for name, ids in parsed if id(clause.words[-1]) in ids)]
        features += map(_after, clauses[position - 1].tags) if position else []
        features += [f"? {min(len(clauses) - position, 3)}"] if sentence.question else []
        yield clause, features


@lru_cache(maxsize=256)  # several models score a new word, one after another
def own_features(word: Word) -> list[str]:
    key = fold(word.key)
    features = [f"tag {tag}" for tag in word.tags] + [f"verb {verb}" for verb in word.verb]
    if "id" in word.tags or "number" in word.tags or (word.noun and word.tags.isdisjoint(_PAST)):
        return [*features, f"form {_form(word)}"]  # a topic says nothing of what is done with it
    padded = f"<{key}>"
    features += [f"={word.key}", f"lemma {word.lemma}", f"form {_form(word)}", f"{key[:2]}…", f"…{word.key[-2:]}"]
    features += [f"spelt {word.text[1:2]}", f"spelt …{word.text[-2:]}"]  # Arabic vowel marks tell voice and person
    return features + [padded[at : at + size] for size in _PIECES_OF_WORD for at in range(len(padded) - size + 1)]


def sentence_features(word: Word) -> list[str]:
    """What a word tells of every piece of its sentence."""
    return [f"with {_spelling(word)}", *(f"with tag {tag}" for tag in word.tags)]


def sieve_features(word: Word) -> list[str]:
    return own_features(word) + sentence_features(word)


def pairs_in(clause: Clause) -> Iterator[Pair]:
    return pairwise([None, *clause.words, None])


def pair_features(pair: Pair) -> list[str]:
    first, second = pair
    return [f"{name(first) if first else '^'} {name(second) if second else '$'}" for name in (_spelling, _form)]


def _shape(clause: Clause) -> list[str]:
    words = clause.words
    return [
        f"link {clause.link}",
        f"length {min(len(words), 8)}",
        *next(filter(None, map(_as_verb, words)), ["no verb"]),
    ]


@memo
def _as_verb(word: Word) -> list[str]:
    is_verb = word.verb and (not word.noun or "participle" in word.tags)
    return [f"first {_form(word)}", f"first {word.lemma}", f"looks {word.verb == {'look'}}"] if is_verb else []


@memo
def _spelling(word: Word) -> str:
    return "0" if "id" in word.tags or "number" in word.tags else word.key


@memo
def _form(word: Word) -> str:
    return "+".join(sorted(word.tags - {"capital", "joined"})).upper() + ("!" if word.verb - {"look"} else "_")
