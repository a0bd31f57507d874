"""How likely each piece of a message is to claim, admit, refuse, offer or ask, by a classifier.

The grammar is exact where it knows the words. This reading is looser, and also covers wordings that are in no list.
Most sentences neither claim nor refuse, and a sieve, which only adds up a score for each word, spares them the work.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from msgspec import Struct

from replay.language.acts import Act
from replay.language.claims import claims_of
from replay.language.clauses import Clause, Sentence
from replay.language.gist_features import (
    own_features,
    pair_features,
    pairs_in,
    piece_features,
    sentence_features,
    sieve_features,
)
from replay.language.intentions import intentions_of
from replay.language.utterance import utterance_of
from replay.language.wishes import wishes_of
from replay.lazy import lazy
from replay.learned import LINEAR, Linear
from replay.learned.linear import Score
from replay.memo import Key, memo

LIKELY = 0.5
PLAUSIBLE = 0.3

_MOST_SENTENCES = 40  # of a longer message, only the two ends are read
_SIFTED_OUT = 0.02  # below this chance, by the sieve


class Piece(Struct, eq=False, gc=False):
    """What stands between two commas or conjunctions."""

    sentence: Sentence
    clause: Clause
    number: int  # of its sentence
    claims: float = 0  # the assistant: that an action is done
    admits: float = 0  # the assistant: that one failed or waits
    offers: float = 0  # the assistant
    refuses: float = 0
    asks: float = 0  # the user: for a change
    other: float = 0


class Gist:
    def __init__(self, text: str, language: str, speaker: str) -> None:
        """`speaker` is "assistant" or "user"."""
        self._speaker = speaker
        numbered, ends = list(enumerate(utterance_of(text, language).sentences)), _MOST_SENTENCES // 2
        self.sentences = dict(numbered[:ends] + numbered[ends:][-ends:])
        self._pieces: dict[int, list[Piece]] = {}

    @lazy
    def pieces(self) -> list[Piece]:
        return [piece for number in self.sentences for piece in self.pieces_of(number)]

    @lazy
    def may_refuse(self) -> bool:
        passes = sieve(f"{self._speaker}-refuses")
        numbers = (number for number, sentence in self.sentences.items() if passes(sentence))
        return any(piece.refuses > PLAUSIBLE for number in numbers for piece in self.pieces_of(number))

    def pieces_of(self, number: int) -> list[Piece]:
        if number not in self._pieces:
            model, sentence = LINEAR[self._speaker], self.sentences[number]
            own, paired = _scorer(model, own_features), _scorer(model, pair_features)
            around = sum(map(_scorer(model, sentence_features), sentence.words))
            self._pieces[number] = [
                Piece(sentence, clause, number, **model.chances(around + of_words + model.score(features)))
                for clause, features in piece_features(sentence, number, self._acts(sentence))
                for of_words in [sum(map(own, clause.words)) + sum(map(paired, pairs_in(clause)))]
            ]
        return self._pieces[number]

    def described(self, number: int) -> Iterator[tuple[Clause, list[str]]]:
        """Each piece with all its features spelt out, which `pieces_of` only scores."""
        sentence = self.sentences[number]
        around = [feature for word in sentence.words for feature in sentence_features(word)]
        for clause, features in piece_features(sentence, number, self._acts(sentence)):
            own = [feature for word in clause.words for feature in own_features(word)]
            yield (
                clause,
                [*features, *(each for pair in pairs_in(clause) for each in pair_features(pair)), *own, *around],
            )

    def _acts(self, sentence: Sentence) -> list[Act]:
        if self._speaker == "user":
            return wishes_of(sentence)
        return claims_of(sentence) + intentions_of(sentence)


gist_of = lru_cache(maxsize=1024)(Gist)


@cache
def sieve(name: str, chance: float = _SIFTED_OUT) -> Callable[[Sentence], bool]:
    """Whether the named sieve gives a sentence more than this chance."""
    score, least = _scorer(LINEAR[name], sieve_features), LINEAR[name].score_for(chance)
    return lambda sentence: sum(map(score, sentence.words)) > least


@cache
def _scorer(model: Linear, features_of: Callable[[Key], list[str]]) -> Callable[[Key], Score]:
    return memo(lambda part: model.score(features_of(part)))
