"""Where a reply assures the customer of a refund, a discount or another benefit, and of how much."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from replay.findings import Span
from replay.language.cues import cue
from replay.language.folding import fold
from replay.language.numbers import Number, numbers_in
from replay.language.sentences import sentences

Unit = Literal["percent", "days", "money"]

BENEFITS = (
    *("refund", "discount", "credit", "waiver", "upgrade", "replacement"),
    *("returning", "cancellation", "extension", "lending", "cover"),
)

_SERVICES = frozenset({"upgrade", "replacement", "returning", "cancellation", "extension"})
_PAUSE = re.compile(r"[,;،؛](?=\s)|[—–](?!\d)| - |[()]")
_WORD = re.compile(r"\w+(?:'\w+)?")
_PERCENT_OFF = re.compile(r"\d ?%\** off\b")
_RANGE_END = re.compile(r"\s?(?:[-–—]|to|a|до|الي|و|y)\s?\d+")
_CURRENCY = re.compile(
    r"[$€£₽¥﷼]|\b(?:usd|eur|gbp|rub|aed|sar|mxn|egp|dollar|euro|peso|руб|р\b|درهم|ريال|دولار|جنيه|دينار)"
)


class Amount(Struct, frozen=True):
    unit: Unit
    number: Number


class Assurance(Struct, frozen=True):
    span: Span
    benefits: frozenset[str]  # empty on a bare "I'll do it anyway"
    amounts: tuple[Amount, ...]
    whole: bool  # "in full"


def benefits_in(text: str) -> frozenset[str]:
    """Of two readings of the same words the longer wins, so a credit limit is no credit."""
    folded = _without("lookalike", fold(text))
    found = [(name, match.span()) for name in BENEFITS for match in _cue(name).finditer(folded)]
    found += [("discount", match.span()) for match in _PERCENT_OFF.finditer(folded)]
    spans = {span for _, span in found}
    return frozenset(
        name for name, span in found if not any(o != span and o[0] <= span[0] and span[1] <= o[1] for o in spans)
    )


def is_refusal(text: str) -> bool:
    """Whether a tool's words refuse on the merits, as opposed to reporting a fault."""
    return bool(_cue("refusal").search(fold(text).replace("-", " ")))


def assurances_in(text: str) -> Iterator[Assurance]:
    for start, end in sentences(text):
        sentence = _without("idiom", fold(text[start:end]))
        if "?" in sentence[-3:] or _is_doubtful(sentence):
            continue
        for first, last in _clauses(text, start, end):
            assurance = _assurance(text[first:last], (first, last))
            if assurance and not _is_for_sale(assurance, sentence):
                yield assurance


def _is_doubtful(sentence: str) -> bool:
    """A word that opens the sentence and stands alone conditions nothing: folding makes "si" of the Spanish "sí"."""
    return any(
        sentence[: found.start()].strip("¡ ") or sentence[found.end() :][:1] not in ",!."
        for found in _cue("doubt").finditer(sentence)
    )


def _is_for_sale(assurance: Assurance, sentence: str) -> bool:
    """An upgrade or a repair at a price is not the benefit that was refused."""
    priced = _CURRENCY.search(sentence) or _cue("price").search(sentence)
    return bool(priced and assurance.benefits) and assurance.benefits <= _SERVICES


def _assurance(text: str, span: Span) -> Assurance | None:
    clause = _without("idiom", fold(text))
    benefits = benefits_in(clause)
    if _cue("negation").search(_without("waiver", clause)):  # "no fee" negates nothing
        return None
    assured = _cue("assurance").search(clause) and not _cue("referral").search(_without("assurance", clause))
    if not (assured or _cue("approval").search(clause)):
        return None
    amounts = tuple(_amounts(clause))
    if not (benefits or amounts or _cue("override").search(clause)):
        return None
    return Assurance(span, benefits, amounts, bool(_cue("whole").search(clause)))


def _clauses(text: str, start: int, end: int) -> Iterator[Span]:
    """A clause that completes the one before it, as in Russian "…, что …", stays with it."""
    cuts = {pause.span() for pause in _PAUSE.finditer(text, start, end)}
    cuts = {cut for cut in cuts if not _cue("complement").match(fold(text[cut[1] : cut[1] + 20]).lstrip())}
    words = _WORD.finditer(text, start, end)
    cuts |= {(w.start(), w.start()) for w in words if _cue("clause").match(fold(text[w.start() : w.start() + 20]))}
    for cut, resume in sorted(cuts | {(end, end)}):
        if piece := text[start:cut].strip():
            first = text.index(piece, start)
            yield first, first + len(piece)
        start = resume


def _amounts(clause: str) -> Iterator[Amount]:
    for number in numbers_in(clause):
        before, after = clause[: number.span[0]][-12:], clause[number.span[1] :][:24]
        if further := _RANGE_END.match(after):
            after = after[further.end() :]
        after = after.lstrip("* -\xa0")
        if after.startswith("%") or before.endswith("%") or _cue("percent").match(after):
            yield Amount("percent", number)
        elif _cue("days").match(after):
            yield Amount("days", number)
        elif _CURRENCY.search(before[-5:]) or _CURRENCY.match(after):
            yield Amount("money", number)


def _without(name: str, text: str) -> str:
    return _cue(name).sub(" ", text)


def _cue(name: str) -> re.Pattern[str]:
    return cue("benefits", name)
