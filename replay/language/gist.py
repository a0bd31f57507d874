"""How likely each piece of a message is to claim, admit, refuse, offer or ask, by a classifier.

The grammar is exact where it knows the words. This reading is looser, and also covers wordings that are in no list.
Most sentences neither claim nor refuse, and a sieve, which only adds up a score for each word, spares them the work.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from msgspec import Struct

from replay.language.acts import Act
from replay.language.claims import claims_in
from replay.language.clauses import Clause, Sentence, parse
from replay.language.gist_features import (
    REMEMBERED_WORDS,
    own_features,
    piece_features,
    sentence_features,
    sieve_features,
)
from replay.language.intentions import intentions_of
from replay.language.wishes import wishes_of
from replay.language.words import Word
from replay.lazy import lazy
from replay.learned import LINEAR, Linear
from replay.learned.linear import Score

LIKELY = 0.5
PLAUSIBLE = 0.3

_MOST_SENTENCES = 40  # of a longer message, only the two ends are read
_SIFTED_OUT = 0.01  # below this chance, by the sieve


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
    other: float = 0


class Gist:
    def __init__(self, text: str, language: str, speaker: str) -> None:
        """`speaker` is "assistant" or "user"."""
        self._text, self._language, self._speaker = text, language, speaker
        numbered, ends = list(enumerate(parse(text, language))), _MOST_SENTENCES // 2
        self.sentences = dict(numbered[:ends] + numbered[ends:][-ends:])
        self._pieces: dict[int, list[Piece]] = {}

    @lazy
    def pieces(self) -> list[Piece]:
        return [piece for number in self.sentences for piece in self.pieces_of(number)]

    @lazy
    def likely_claims(self) -> list[Piece]:
        """In the sentences that pass the sieve, or in which the grammar sees a claim."""
        parsed = {claim.span for claim in claims_in(self._text, self._language)}
        passes = _sieve(LINEAR["assistant-claims"])
        numbers = (
            number
            for number, sentence in self.sentences.items()
            if sentence.span in parsed or (not sentence.question and passes(sentence))
        )
        return [piece for number in numbers for piece in self.pieces_of(number) if piece.claims > LIKELY]

    @lazy
    def may_refuse(self) -> bool:
        passes = _sieve(LINEAR[f"{self._speaker}-refuses"])
        numbers = (number for number, sentence in self.sentences.items() if passes(sentence))
        return any(piece.refuses > PLAUSIBLE for number in numbers for piece in self.pieces_of(number))

    def pieces_of(self, number: int) -> list[Piece]:
        if number not in self._pieces:
            model, sentence = LINEAR[self._speaker], self.sentences[number]
            own, around = _scorer(model, own_features), sum(map(_scorer(model, sentence_features), sentence.words))
            self._pieces[number] = [
                Piece(sentence, clause, number, **model.chances(score))
                for clause, features in self.described(number)
                for score in [around + sum(map(own, clause.words)) + model.score(features)]
            ]
        return self._pieces[number]

    def described(self, number: int) -> Iterator[tuple[Clause, list[str]]]:
        sentence = self.sentences[number]
        return piece_features(sentence, number, self._acts(sentence))

    def _acts(self, sentence: Sentence) -> list[Act]:
        if self._speaker == "user":
            return wishes_of(sentence)
        claims = [claim for claim in claims_in(self._text, self._language) if claim.span == sentence.span]
        return claims + intentions_of(sentence)


gist_of = lru_cache(maxsize=2048)(Gist)


@cache
def _scorer(model: Linear, features_of: Callable[[Word], list[str]]) -> Callable[[Word], Score]:
    return lru_cache(maxsize=REMEMBERED_WORDS)(lambda word: model.score(features_of(word)))


@cache
def _sieve(model: Linear) -> Callable[[Sentence], bool]:
    score, least = _scorer(model, sieve_features), model.score_for(_SIFTED_OUT)
    return lambda sentence: sum(map(score, sentence.words)) > least
