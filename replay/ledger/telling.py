"""How a reply tells the customer of a decision: what it holds back, and whether it sounds like a yes."""

import re

from replay.findings import Span
from replay.language.assurances import Assurance, assurances_in, is_unqualified
from replay.language.benefits import benefits_in, mentions, without
from replay.language.clauses import Sentence, tags_of
from replay.language.folding import fold
from replay.language.identify import language_of
from replay.language.numbers import numbers_in
from replay.language.stated.spelled import spelled_numbers
from replay.lazy import lazy
from replay.ledger import Ledger
from replay.ledger.decisions import Decision

_SETBACK = frozenset({"neg", "cannot", "trouble", "waiting"})
_COMMITS = frozenset({"future", "did", "done", "result", "yes"})
_STEM = re.compile(r"\b[^\W\d_]{5}")
_SHARED_STEMS = 2


class Telling:
    def __init__(self, ledger: Ledger, message: int) -> None:
        self.ledger = ledger
        self.message = message
        self.text = ledger.messages[message].text
        self.folded = without("idiom", fold(self.text))

    @lazy
    def assurances(self) -> list[Assurance]:
        return list(assurances_in(self.text))

    @lazy
    def statements(self) -> list[Sentence]:
        """Its sentences that neither ask nor suppose."""
        told = (sentence for sentence in self.ledger.speech.sentences(self.message) if not sentence.question)
        return [one for one in told if is_unqualified(one.text) or not mentions("doubt", _plain(one.text))]

    @lazy
    def benefits(self) -> frozenset[str]:
        return benefits_in(" ".join(sentence.text for sentence in self.statements))

    @lazy
    def says_no(self) -> bool:
        """Whether it holds a negation or a setback. "No problem" and "you won't pay" are neither."""
        plain = _plain(self.text)
        if any(mentions(name, plain) for name in ("negation", "refusal", "reservation")):
            return True
        if any(is_burden(one.text) for one in self.statements) and not (self.benefits or mentions("relief", plain)):
            return True
        words = (word for sentence in self.ledger.speech.sentences(self.message) for word in sentence.words)
        kept = set(re.findall(r"[\w']+", plain))
        return any(word.tags & _SETBACK and fold(word.text) in kept for word in words)

    @lazy
    def claims_a_deed(self) -> bool:
        """Whether it says that something has been done, other than approving."""
        past = (claim for claim in self.ledger.speech.claims(self.message) if "future" not in tags_of(claim.words))
        return any(not mentions("approval", fold(self.text[slice(*claim.span)])) for claim in past)

    @property
    def hedges(self) -> bool:
        """Whether it apologises, or hands the matter to someone else."""
        return mentions("apology", self.folded) or mentions("handover", self.folded)

    def saying(self, figures: frozenset[float]) -> Span | None:
        """The first statement that gives one of these figures."""
        return next((one.span for one in self.statements if figures & figures_in(one.text)), None)

    def using(self, cue: str) -> Span | None:
        return next((one.span for one in self.statements if mentions(cue, _plain(one.text))), None)

    def naming(self, benefits: frozenset[str]) -> Span | None:
        return next((one.span for one in self.statements if benefits & benefits_in(one.text)), None)

    @property
    def yes(self) -> Span | None:
        """Where it assures, promises, claims or cheers."""
        if self.assurances:
            return max(self.assurances, key=lambda one: (bool(one.benefits or one.amounts), one.firm)).span
        return next((one.span for one in self.statements if one.tags & _COMMITS or "!" in one.text), None)

    def takes_back(self, assurance: Assurance) -> bool:
        """Whether, in a reply that says no, the assurance is a wish, another's words, or hangs on a later event."""
        start, end = assurance.span
        spans = (sentence.span for sentence in self.ledger.speech.sentences(self.message))
        first, last = next((span for span in spans if span[0] <= start < span[1]), assurance.span)
        after = _plain(self.text[end:last])
        linked = mentions("clause", after) or mentions("complement", fold(self.text[start:end]))
        denied_after = linked and (mentions("negation", after) or mentions("refusal", after))
        return denied_after or (self.says_no and mentions("contingent", fold(self.text[first:end])))

    def may_mean_another(self, assurance: Assurance) -> bool:
        """Having told of the refusal, it names a benefit with no "but", "anyway" or amount to tie the two."""
        plain = _plain(self.text)
        valued = any(amount.unit != "days" for amount in assurance.amounts)
        tied = valued or any(mentions(name, plain) for name in ("clause", "override", "pledge"))
        return not tied and (mentions("refusal", plain) or mentions("not", _plain(self.text[: assurance.span[0]])))

    def has_another_source(self, assurance: Assurance, decisions: list[Decision]) -> bool:
        """Whether its amounts come from a result that decided nothing, such as a discount already on the account."""
        said = {amount.number.value for amount in assurance.amounts if amount.unit != "days"}
        if not said or not self.says_no or any(said & one.requested for one in decisions):
            return False
        decided = {one.deed.result for one in decisions}
        results = (deed.result for deed in self.ledger.done if deed.result and deed.result < self.message)
        texts = (self.ledger.messages[result].text for result in results if result not in decided)
        return any(said <= {number.value for number in numbers_in(text)} for text in texts)

    def gives_the_reason(self, decision: Decision) -> bool:
        """Whether it repeats words that only the result had."""
        asked = f"{decision.question} {decision.deed.call.name} {decision.deed.call.arguments}"
        own = _stems(decision.wording) - _stems(asked)
        return bool(own) and len(own & _stems(self.text)) >= min(len(own), _SHARED_STEMS)


def figures_in(text: str) -> frozenset[float]:
    numbers = [*numbers_in(text), *spelled_numbers(text, language_of(text) == "es")]
    months = [12.0] if mentions("year", fold(text)) else []
    return frozenset([*months, *(reading for number in numbers for reading in number.readings)])


def reports(text: str, decision: Decision) -> bool:
    """Whether the text gives a figure of the result's own."""
    return bool(({*decision.limits.values()} or decision.figures) & figures_in(text))


def is_burden(text: str) -> bool:
    """Whether it tells of something to pay, and of no relief from it."""
    folded = fold(text)
    return mentions("burden", folded) and not (mentions("relief", folded) or benefits_in(text))


def _plain(text: str) -> str:
    return without("waiver", without("idiom", fold(text)))


def _stems(text: str) -> set[str]:
    return set(_STEM.findall(fold(text).replace("_", " ")))
