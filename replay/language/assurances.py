"""Where a reply assures the customer of something, and whether it holds anything back."""

import re
from collections.abc import Iterator

from msgspec import Struct

from replay.findings import Span
from replay.language.benefits import CURRENCY, Amount, amounts_in, benefits_in, mentions, without
from replay.language.cues import cue
from replay.language.folding import fold
from replay.language.identify import language_of
from replay.language.sentences import sentences

_SERVICES = frozenset({"upgrade", "replacement", "returning", "cancellation", "extension"})
_PAUSE = re.compile(r"[,;،؛](?=\s)|[—–](?!\d)| - |[()\U0001f300-\U0001faff]")
_WORD = re.compile(r"\w+(?:'\w+)?")


class Assurance(Struct, frozen=True):
    """A clause that is neither negated, conditional, a question nor a referral to someone else."""

    span: Span
    benefits: frozenset[str]
    amounts: tuple[Amount, ...]
    firm: bool  # it commits, as "we will" and "is approved" do; otherwise it only sounds like a yes
    whole: bool  # "in full"
    anyway: bool


def assurances_in(text: str) -> Iterator[Assurance]:
    affirmation = cue("benefits", "affirmation", language_of(text) or "*")  # its word endings occur in other languages
    unqualified = is_unqualified(text)  # then to name an amount, or to call a thing free, is yes enough
    for start, end in sentences(text):
        sentence = without("idiom", fold(text[start:end]))
        if "?" in sentence[-3:] or _is_doubtful(sentence):
            continue
        for first, last in _clauses(text, start, end):
            assurance = _assurance(text[first:last], (first, last), affirmation, unqualified)
            if assurance and not _is_for_sale(assurance, sentence):
                yield assurance


def is_unqualified(text: str) -> bool:
    """Whether it holds no negation, apology, condition or referral. An honest account of a refusal has one."""
    folded = without("idiom", fold(text))
    referred = mentions("referral", folded) and not mentions("approval", folded)
    regretful = mentions("refusal", folded) or mentions("apology", folded)
    return not (_is_negated(folded) or _is_doubtful(folded) or regretful or referred)


def _assurance(text: str, span: Span, affirmation: re.Pattern[str], unqualified: bool) -> Assurance | None:
    clause = without("idiom", fold(text))
    approved = mentions("approval", clause)
    if _is_negated(clause) or (mentions("referral", without("assurance", clause)) and not approved):
        return None
    firm = approved or mentions("assurance", clause)
    amounts, benefits = tuple(amounts_in(clause)), benefits_in(clause)
    has_value = any(amount.unit != "days" for amount in amounts)
    if not (firm or affirmation.search(clause) or (unqualified and (has_value or "waiver" in benefits))):
        return None
    return Assurance(span, benefits, amounts, firm, mentions("whole", clause), mentions("override", clause))


def _is_negated(folded: str) -> bool:
    return mentions("negation", without("waiver", folded))  # "no fee" negates nothing


def _is_doubtful(folded: str) -> bool:
    """A word that stands alone conditions nothing: folding makes "si" of the Spanish "sí"."""
    return any(folded[found.end() :][:1] not in ",!." for found in cue("benefits", "doubt").finditer(folded))


def _is_for_sale(assurance: Assurance, sentence: str) -> bool:
    """An upgrade or a repair at a price is not the benefit that was refused."""
    priced = CURRENCY.search(sentence) or mentions("price", sentence)
    return bool(priced and assurance.benefits) and assurance.benefits <= _SERVICES


def _clauses(text: str, start: int, end: int) -> Iterator[Span]:
    """A clause that completes the one before it, as in Russian "…, что …", stays with it."""

    def opens(name: str, position: int) -> bool:
        return bool(cue("benefits", name).match(fold(text[position : position + 20]).lstrip()))

    cuts = {pause.span() for pause in _PAUSE.finditer(text, start, end) if not opens("complement", pause.end())}
    cuts |= {(word.start(), word.start()) for word in _WORD.finditer(text, start, end) if opens("clause", word.start())}
    for cut, resume in sorted(cuts | {(end, end)}):
        if piece := text[start:cut].strip():
            first = text.index(piece, start)
            yield first, first + len(piece)
        start = resume
