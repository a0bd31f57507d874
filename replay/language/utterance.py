"""One message, with each reading of it worked out when first asked for."""

from replay.language.acts import Act
from replay.language.claims import claims_in
from replay.language.clauses import Sentence, parse
from replay.language.intentions import intentions_of
from replay.language.wishes import wishes_of
from replay.lazy import lazy
from replay.memo import Recent

_KEPT = 300_000  # characters


class Utterance:
    def __init__(self, text: str, language: str) -> None:
        self.sentences: list[Sentence] = parse(text, language)

    @lazy
    def claims(self) -> list[Act]:
        return claims_in(self.sentences)

    @lazy
    def intentions(self) -> list[Act]:
        """An assistant's offers, promises and refusals."""
        return [act for sentence in self.sentences for act in intentions_of(sentence)]

    @lazy
    def wishes(self) -> list[Act]:
        """A user's requests, assents and refusals."""
        return [act for sentence in self.sentences for act in wishes_of(sentence)]


utterance_of = Recent(Utterance, _KEPT)  # a guard reads the same history on each call
