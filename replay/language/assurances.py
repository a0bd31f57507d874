"""How likely each piece of a reply is to assure the customer of a benefit, or to tell of a refusal or a cap."""

from collections.abc import Iterator
from typing import NamedTuple

from replay.language.benefits import benefits_in, mentions, without
from replay.language.folding import fold
from replay.language.gist import Gist, Piece
from replay.learned import LINEAR

CUES = (
    *("assurance", "approval", "affirmation", "override", "pledge", "whole", "forever", "both", "relief"),
    *("negation", "refusal", "reservation", "apology", "burden", "price", "share", "part"),
    *("doubt", "contingent", "referral", "handover"),
)


class Assurance(NamedTuple):
    piece: Piece
    assures: float
    denies: float


def assurances_in(gist: Gist) -> list[Assurance]:
    chances = ((piece, LINEAR["assurance"].classify(features)) for piece, features in described_pieces(gist))
    return [Assurance(piece, chance["assures"], chance["denies"]) for piece, chance in chances]


def described_pieces(gist: Gist) -> Iterator[tuple[Piece, list[str]]]:
    """Beyond a reply's usual features: the benefits and cues in a piece, and what else it is likely to be doing."""
    for number, sentence in gist.sentences.items():
        around = [f"beside cue {name}" for name in cues_in(sentence.text)]
        for piece, (_, features) in zip(gist.pieces_of(number), gist.described(number), strict=True):
            text = text_of(piece)
            cues, named = cues_in(text), bool(benefits_in(text))
            acts = {"claims": piece.claims, "admits": piece.admits, "refuses": piece.refuses, "offers": piece.offers}
            features += [f"cue {name}" for name in cues] * 2 + [f"cue {name}, benefit {named}" for name in ("", *cues)]
            features += [f"noun {word.stem}" for word in piece.clause.words if word.noun]
            yield piece, features + around + [name for name, chance in acts.items() for _ in range(round(chance * 4))]


def text_of(piece: Piece) -> str:
    return " ".join(word.text for word in piece.clause.words)


def cues_in(text: str) -> list[str]:
    """ "No problem" and "at no charge" are no negations."""
    plain = without("waiver", without("idiom", fold(text)))
    return [name for name in CUES if mentions(name, plain)]
