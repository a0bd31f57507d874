"""A reply in the smallest pieces that can be cut out of it, and the facts that they state."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from replay.findings import Span
from replay.language.identify import pack_codes, read_toml
from replay.language.stated.attributes import Vocabulary
from replay.language.stated.clauses import Reply


class Fact(NamedTuple):
    span: Span
    is_value: bool  # an amount, a count, a rate or an id; otherwise a piece that has attributes or measures


@cache
def wordings(language: str) -> dict[str, Any]:
    return read_toml(language, "mending.toml")


@cache
def conjunction() -> re.Pattern[str]:
    return re.compile("|".join(wordings(code)["joints"]["conjunction"] for code in pack_codes()))


def jointed(text: str, language: str) -> str:
    """The text with a comma for the space before each conjunction and price, so that each piece is read as a clause."""
    return _joint(language).sub(r",\1", text)


@lru_cache(maxsize=4096)
def facts_in(text: str, language: str, vocabulary: Vocabulary) -> list[Fact]:
    """What it asserts, true or not. Questions, advice, marked assumptions and admitted gaps assert nothing."""
    reply, pieces = Reply(text), Reply(jointed(text, language))
    facts = []
    for sentence in reply.sentences:
        values = reply.values(sentence)
        for piece in pieces.clauses(sentence):
            if reply.clause_at(sentence, piece.span[0]).stance == "fact":
                own = [value for value in values if overlap(value.span, piece.span) and value.kind != "number"]
                facts += [Fact(value.span, True) for value in own if value.kind != "measure"]
                if any(value.kind == "measure" for value in own) or vocabulary.stated_in(text[slice(*piece.span)]):
                    facts.append(Fact(piece.span, False))
    return facts


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


@cache
def _joint(language: str) -> re.Pattern[str]:
    joints = wordings(language)["joints"]
    value = r"(?:[A-Z]{3} |[$€£])?\d"
    return re.compile(rf"(?<=[^\s,;:،|—–-]) ({joints['conjunction']}|(?=(?:{joints['before_a_value']}) ?{value}))")
