"""How likely each piece of a message is to claim, admit, refuse, offer or ask, by a classifier.

The grammar is exact where it knows the words. This reading is looser, and also covers wordings that are in no list.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from replay.language.claims import claims_in
from replay.language.clauses import Clause, Sentence, parse, segments_of
from replay.language.folding import fold
from replay.language.intentions import intentions_in
from replay.language.wishes import wishes_in
from replay.language.words import Word
from replay.learned import LINEAR, Linear
from replay.learned.linear import Scores, total

LIKELY = 0.5

_MOST_SENTENCES = 40  # of a longer message, only the two ends are read
_PIECES_OF_WORD = (3, 4)  # letters
_PAST = frozenset(["participle", "did", "result", "past"])
_REMEMBERED_WORDS = 50_000


class Piece(Struct, eq=False):
    """What stands between two commas or conjunctions."""

    sentence: Sentence
    clause: Clause
    number: int  # of its sentence
    claims: float = 0  # the assistant: that an action is done
    admits: float = 0  # the assistant: that one failed or waits
    offers: float = 0  # the assistant
    refuses: float = 0
    asks: float = 0  # the user: for a change


@lru_cache(maxsize=2048)
def gist_of(text: str, language: str, speaker: str) -> list[Piece]:
    """`speaker` is "assistant" or "user"."""
    model = LINEAR[speaker]
    pieces = []
    around: tuple[Sentence | None, Scores] = None, ()
    for piece, features in described_pieces(text, language, speaker):
        if piece.sentence is not around[0]:
            around = piece.sentence, total([_scores(model, word)[1] for word in piece.sentence.words])
        own = [_scores(model, word)[0] for word in piece.clause.words]
        for name, chance in zip(model.classes, model.chances([around[1], *own, *model.scores(features)]), strict=True):
            if name != "other":
                setattr(piece, name, chance)
        pieces.append(piece)
    return pieces


def described_pieces(text: str, language: str, speaker: str) -> Iterator[tuple[Piece, list[str]]]:
    """Each piece, with the features that it has beyond those of single words."""
    readers = [wishes_in] if speaker == "user" else [claims_in, intentions_in]
    acts = [act for read in readers for act in read(text, language)]
    sentences = list(enumerate(parse(text, language)))
    ends = _MOST_SENTENCES // 2
    for number, sentence in sentences[:ends] + sentences[ends:][-ends:]:
        parsed = [(f"{act.kind} {act.voice}", set(map(id, act.words))) for act in acts if act.span == sentence.span]
        shared = [f"sentence {min(number, 3)}", *(f"beside {name}" for name, _ in parsed)]
        shared += [f"under {tag}" for tag in sentence.heading.tags | {""}] if sentence.heading else []
        shared += ["opens " + " ".join(map(_spelling, sentence.words[:2])), f"leads on {sentence.text.endswith(':')}"]
        clauses = segments_of(sentence.words)
        for position, clause in enumerate(clauses):
            features = [*shared, *_shape(clause), *(name for name, ids in parsed if id(clause.words[-1]) in ids)]
            features += [f"after {tag}" for tag in clauses[position - 1].tags] if position else []
            features += [f"? {min(len(clauses) - position, 3)}"] if sentence.question else []
            yield Piece(sentence, clause, number), features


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


@lru_cache(maxsize=_REMEMBERED_WORDS)
def _scores(model: Linear, word: Word) -> tuple[Scores, Scores]:
    none = (0,) * len(model.classes)
    return total([none, *model.scores(own_features(word))]), total([none, *model.scores(sentence_features(word))])


def _shape(clause: Clause) -> list[str]:
    words = clause.words
    features = [f"link {clause.link}", f"length {min(len(words), 8)}"]
    verb = next((word for word in words if word.verb and (not word.noun or "participle" in word.tags)), None)
    features += (
        [f"first {_form(verb)}", f"first {verb.lemma}", f"looks {verb.verb == {'look'}}"] if verb else ["no verb"]
    )
    for name in (_spelling, _form):
        features += map(" ".join, pairwise(["^", *map(name, words), "$"]))
    return features


def _spelling(word: Word) -> str:
    return "0" if "id" in word.tags or "number" in word.tags else word.key


@lru_cache(maxsize=_REMEMBERED_WORDS)
def _form(word: Word) -> str:
    return "+".join(sorted(word.tags - {"capital", "joined"})).upper() + ("!" if word.verb - {"look"} else "_")
