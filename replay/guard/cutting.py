"""Rewrite one sentence without its offending fragments, so that what remains is still said of the right product."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from replay.findings import Span
from replay.guard.pieces import Fact, conjunction, overlap, wordings
from replay.language.hedging import declines
from replay.language.stated.clauses import Clause, Reply
from replay.language.stated.cues import cue_hits
from replay.language.stated.words import words_in
from replay.language.utterance import utterance_of
from replay.privacy.edits import Edit, apart, apply

_BULLET = re.compile(r"(?:[-*•>#]+ +|\d{1,2}[.)] +)*")
_ENDING = re.compile(r"[.!?؟…]*$")
_SIGN_BEFORE = re.compile(r"(?:[$€£₽#№]|\b[A-Z]{3} )$")
_WORD_AFTER = re.compile(r" ?([$€£₽%]|(?:[^\W\d]|[\u064b-\u0652])+)")
_GOVERNING = frozenset({"negation", "absent"})  # their force carries over to the rest of a list
_LIST_ITEM = 4  # words


class Offence(NamedTuple):
    span: Span
    is_value: bool
    notice: str  # a key of `[notices]`


class Rewritten(NamedTuple):
    bullet: str
    text: str  # empty if nothing remains
    subject: str  # the product that only the removed words named
    removed: list[Span]


@dataclass
class Cutter:
    text: str
    language: str
    pieces: Reply  # the text, jointed
    facts: list[Fact]
    product_in: Callable[[str], str]

    def rewrite(self, sentence: Span, offences: list[Offence]) -> Rewritten:
        pieces = self.pieces.clauses(sentence)
        if self.text[sentence[0]] == "|":
            return self._row(sentence, offences)
        values = [offence.span for offence in offences if offence.is_value]
        masks = list(map(self._mask, values)) if self._says_more(sentence, values) else []
        cuts = [offence.span for offence in offences if not (masks and offence.is_value)]
        kept = self._kept(pieces, cuts) if cuts else [True] * len(pieces)
        bullet = _matched(_BULLET.match(self.text, *sentence))
        built = subject = ""
        previous: Clause | None = None
        for piece, keep in zip(pieces, kept, strict=True):
            span = max(piece.span[0], sentence[0] + len(bullet)), piece.span[1]
            if not keep:
                subject, previous = self.product_in(self.text[slice(*span)]) or subject, None
                continue
            words = self._edited(span, masks)
            if previous:
                built += self.text[previous.span[1] : span[0]] + words
            else:
                built = _closed(built, "")
                built += self._resumed(built, words.lstrip(), "" if self.product_in(words) else subject)
            subject, previous = "", piece
        removed = [piece.span for piece, keep in zip(pieces, kept, strict=True) if not keep]
        ending = _matched(_ENDING.search(self.text, *sentence))
        return Rewritten(bullet, _closed(built, ending), subject, removed + [mask.span for mask in masks])

    def _row(self, sentence: Span, offences: list[Offence]) -> Rewritten:
        """A table keeps its shape."""
        placeholder = wordings(self.language)["notices"]["cell"]
        masks = [self._mask(o.span) if o.is_value else Edit(o.span, f"[{placeholder}]") for o in offences]
        return Rewritten("", self._edited(sentence, masks), "", [mask.span for mask in masks])

    def _kept(self, pieces: list[Clause], cuts: list[Span]) -> list[bool]:
        """A piece with nothing of its own to say stays only where it leads into one that has."""
        cut, governed = [], False
        for piece in pieces:
            governed = governed and len(piece.words) <= _LIST_ITEM and not any(map(str.isdigit, piece.words))
            cut.append(governed or any(overlap(piece.span, span) for span in cuts))
            governed = cut[-1] and (governed or bool(piece.cues & _GOVERNING))
        kept = [False] * (len(pieces) + 1)
        for place in reversed(range(len(pieces))):
            piece = pieces[place]
            leads = kept[place + 1] or (any(kept) and "condition" in piece.cues)
            kept[place] = not cut[place] and (leads or self._stands_alone(piece))
        return kept[:-1]

    def _stands_alone(self, piece: Clause) -> bool:
        words = self.text[slice(*piece.span)]
        has_number = any(map(str.isdigit, words.replace(self.product_in(words), "")))
        if has_number or any(overlap(fact.span, piece.span) and not fact.is_value for fact in self.facts):
            return True
        if "yes" in piece.cues:  # it would affirm what was cut
            return False
        if piece.stance not in ("fact", "unasserted") or "stock" in piece.cues:
            return True
        said = utterance_of(words, self.language)
        return declines(words) or bool(said.claims or said.intentions)

    def _says_more(self, sentence: Span, values: list[Span]) -> bool:
        """Whether it is more than `It costs $199`, so that only the values may go."""
        rest = self._edited(sentence, [Edit(span, " ") for span in values])
        return len(words_in(rest)) > _LIST_ITEM or any(map(str.isdigit, rest))

    def _mask(self, span: Span) -> Edit:
        """A value goes with its currency."""
        start, end = span
        if sign := _SIGN_BEFORE.search(self.text, max(0, start - 4), start):
            start = sign.start()
        elif after := _WORD_AFTER.match(self.text, end):
            hits = cue_hits(words_in(after[1]), self.pieces.spanish)
            end = after.end() if after[1] == "%" or any(hit.term.group == "currencies" for hit in hits) else end
        return Edit((start, end), f"[{wordings(self.language)['notices']['cell']}]")

    def _edited(self, span: Span, edits: list[Edit]) -> str:
        start, end = span
        own = [Edit((max(0, a - start), b - start), text) for (a, b), text in edits if overlap((a, b), span)]
        return apply(self.text[start:end], apart(own))

    def _resumed(self, built: str, words: str, subject: str) -> str:
        """The first piece that stays, or the next after a cut."""
        link = conjunction().match(words)
        comma = "، " if self.language == "ar" else ", "
        if built and not subject:
            return (" " if link else comma) + words
        words = words[link.end() :] if link else words
        return f"{'; ' * bool(built)}{subject}: {words}" if subject else words[:1].upper() + words[1:]


def _closed(text: str, ending: str) -> str:
    """With its full stop, and no bracket or emphasis left open."""
    text = text.rstrip()
    if text.count("**") % 2:
        text = text.replace("**", "")
    if not text or (ending and text.endswith(ending)):
        return text
    return text + ")" * (text.count("(") - text.count(")")) + ("." if ending else "")


def _matched(found: re.Match[str] | None) -> str:
    return found[0] if found else ""
