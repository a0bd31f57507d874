"""A reply cut into clauses, each with the stance that the assistant takes in it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import Literal

from msgspec import Struct, structs

from replay.findings import Span
from replay.language.sentences import sentences
from replay.language.stated.cues import cues_in, is_spanish
from replay.language.stated.figures import Figure, figures_in
from replay.language.stated.values import Value, values_in
from replay.language.stated.words import Words, words_in
from replay.lazy import lazy

Stance = Literal["fact", "assumption", "recommendation", "question", "unasserted"]

_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_BREAK = re.compile(
    r"(?P<turn>[;؛\u2700-\u27bf\U0001f300-\U0001faff]|\s[—–]\s(?=\D*+$)"
    r"|\b(?:but|however|though|although|so(?= \w)|но|однако|зато|хотя|поэтому|так что"
    r"|pero|aunque|sin embargo|así que|و?لكن\w{0,2}|بس|لذا|لذلك)\b)|[,،:](?!\d)|[()|]|\s[—–-]\s",
)
_DIGIT = re.compile(r"\d")
_NUMBERING = re.compile(r"\n[ *#]*\d{1,2}[.)]\s")
_LONGEST_KEPT = 10_000  # characters
_LONGEST_TABLE = 50  # rows
_QUESTION = re.compile(r"[?؟][^\w]*$")
_WHOLE_PART = frozenset({"unknown", "example"})  # these reach over commas, in both directions
_ONWARDS = frozenset({"offer", "wish"})
_LONGEST_SENTENCE = 2000  # characters; a longer one is data, and is read in pieces


class Clause(Struct, frozen=True):
    span: Span
    words: Words
    cues: frozenset[str]
    stance: Stance


class Reply:
    """An assistant's message. A sentence is cut into clauses when a rule first asks about it."""

    def __init__(self, text: str) -> None:
        self.text = _CODE.sub(lambda code: " " * len(code[0]), text) if "```" in text else text
        self._values: dict[Span, list[Value]] = {}
        self._clauses: dict[Span, list[Clause]] = {}

    @lazy
    def spanish(self) -> bool:
        return is_spanish(self.text)

    @lazy
    def sentences(self) -> list[Span]:
        return [
            (piece, min(piece + _LONGEST_SENTENCE, end))
            for start, end in sentences(self.text)
            for piece in range(start, end, _LONGEST_SENTENCE)
        ]

    @lazy
    def figures(self) -> frozenset[Figure]:
        """Its numbers and ids, but for those that number a list."""
        return figures_in(_NUMBERING.sub("\n", f"\n{self.text}")) if _DIGIT.search(self.text) else frozenset()

    def sentences_before(self, sentence: Span, most: int) -> list[Span]:
        position = bisect_left(self.sentences, sentence)
        return self.sentences[max(0, position - most) : position]

    def values(self, sentence: Span) -> list[Value]:
        """With their spans in the whole text."""
        if sentence not in self._values:
            start, end = sentence
            found = _values_in(self.text[start:end], self.spanish, self._heading(sentence))
            self._values[sentence] = [structs.replace(v, span=(v.span[0] + start, v.span[1] + start)) for v in found]
        return self._values[sentence]

    def values_within(self, span: Span) -> Iterator[Value]:
        """Those of its last few sentences, where it has many."""
        overlapping = (s for s in self.sentences_before((span[1], 0), _LONGEST_TABLE) if s[1] > span[0])
        return (v for sentence in overlapping for v in self.values(sentence) if span[0] <= v.span[0] < span[1])

    def _heading(self, sentence: Span) -> str:
        """The first row of the table in which a sentence is a row."""
        rows = [*self.sentences_before(sentence, _LONGEST_TABLE), sentence] if self.text[sentence[0]] == "|" else []
        table = list(takewhile(lambda row: self.text[row[0]] == "|", reversed(rows)))
        return self.text[slice(*table[-1])] if table else ""

    def clauses(self, sentence: Span) -> list[Clause]:
        if sentence not in self._clauses:
            self._clauses[sentence] = list(self._read(sentence))
        return self._clauses[sentence]

    def clause_at(self, sentence: Span, offset: int) -> Clause:
        clauses = self.clauses(sentence)
        return next((clause for clause in clauses if offset < clause.span[1]), clauses[-1])

    def cues(self, span: Span) -> frozenset[str]:
        return cues_in(words_in(self.text[slice(*span)]), self.spanish)

    @lazy
    def asks_to_confirm(self) -> bool:
        """Whether it asks something other than to close the sale or the chat."""
        for sentence in self.sentences:
            cues = self.cues(sentence)
            if "request" in cues or (self._asks(sentence) and ("confirm" in cues or "closing" not in cues)):
                return True
        return False

    @lazy
    def opening_yes(self) -> Clause | None:
        """Its first clause, if that is little more than a yes."""
        first = self.clauses(self.sentences[0])[0] if self.sentences else None
        return first if first and "yes" in first.cues and len(first.words) <= 3 else None

    def _asks(self, sentence: Span) -> bool:
        return bool(_QUESTION.search(self.text[max(sentence[0], sentence[1] - 8) : sentence[1]]))

    def _read(self, sentence: Span) -> Iterator[Clause]:
        parts = self._parts(sentence)
        asks = self._asks(sentence)
        assumed = False
        for part in parts:
            everywhere = frozenset().union(*(cues for _, _, cues in part))
            assumed = assumed or ("assumption" in everywhere and self.asks_to_confirm)
            so_far: frozenset[str] = frozenset()
            for span, words, cues in part:
                so_far |= cues
                stance: Stance = "fact"
                if assumed:
                    stance = "assumption"
                elif everywhere & _WHOLE_PART:
                    stance = "unasserted"
                elif asks and part is parts[-1]:
                    stance = "question"
                elif (
                    "advice" in cues
                    or ("condition" in cues and "condition" in cues_in(words[:2], self.spanish))
                    or so_far & _ONWARDS
                ):
                    stance = "recommendation"
                yield Clause(span, words, cues, stance)

    def _parts(self, sentence: Span) -> list[list[tuple[Span, Words, frozenset[str]]]]:
        """Clauses, in runs that a turn such as `but` divides."""
        parts: list[list[tuple[Span, Words, frozenset[str]]]] = [[]]
        start, end = sentence
        for found in [*_BREAK.finditer(self.text, start, end), None]:
            stop = found.start() if found else end
            if (words := words_in(self.text[start:stop])) or not (found or any(parts)):
                parts[-1].append(((start, stop), words, cues_in(words, self.spanish)))
            if found:
                start = found.end()
                if found["turn"] and parts[-1]:
                    parts.append([])
        return [part for part in parts if part]


def reply_of(text: str) -> Reply:
    """A guard reads the same history on each call, so readings are kept."""
    return (_kept if len(text) <= _LONGEST_KEPT else Reply)(text)


_kept = lru_cache(maxsize=512)(Reply)


@lru_cache(maxsize=4096)
def _values_in(sentence: str, spanish: bool, heading: str) -> list[Value]:
    return values_in(sentence, spanish=spanish, heading=heading, spelled=True)
