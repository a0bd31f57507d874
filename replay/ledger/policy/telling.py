"""A reply that follows a decision which may have refused or capped something."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from replay.language.assurances import Assurance, assurances_in, cues_in, text_of
from replay.language.benefits import amounts_in, benefits_in, sums_in
from replay.language.gist import LIKELY, PLAUSIBLE
from replay.lazy import lazy
from replay.ledger import Ledger
from replay.ledger.affinity import topic_of
from replay.ledger.policy.decisions import Decision, read_decisions
from replay.ledger.traces import present

_RESTRICTS = 0.5
_RESERVATIONS = frozenset(["negation", "refusal", "referral", "handover", "reservation"])
_BARE = 8  # words
_SURE = 0.85
_TURNS = 3  # how long a decision is held against replies
_DECISIONS = 8  # before a reply


class Telling:
    def __init__(
        self, ledger: Ledger, message: int, said: list[Assurance], decision: Decision, others: list[Decision]
    ) -> None:
        self.message = message
        self.text = ledger.speech.text(message)
        self.language = ledger.speech.language_at(message)
        self.decision = decision
        self.others = others  # the other recent results
        self.later = [each for each in others if each.deed.message >= decision.deed.message]
        self.turns = _turns_between(ledger, decision, message)
        self.said = said

    @lazy
    def cues(self) -> frozenset[str]:
        return frozenset(cues_in(self.text))

    @lazy
    def elsewhere(self) -> frozenset[float]:
        """The figures in other results."""
        return frozenset[float]().union(*[amounts_in(each.result) for each in self.others])

    @lazy
    def owns_up(self) -> bool:
        """It tells of a refusal, or says no to one thing and "but" before another."""
        if any(
            each.denies > max(PLAUSIBLE, each.assures) or "refusal" in cues_in(text_of(each.piece))
            for each in self.said
        ):
            return True
        clauses = [each.piece.clause for each in self.said]
        return any("neg" in first.tags and second.link == "but" for first, second in pairwise(clauses))

    def is_about_the_request(self, assurance: Assurance) -> bool:
        """It names its benefit or its figure; or a word of it, where the result offers nothing instead."""
        decision, text = self.decision, text_of(assurance.piece)
        if amounts_in(text) & decision.requested or "whole" in cues_in(text):
            return True
        if benefits_in(text) & decision.benefits - {"waiver"}:
            return True
        return not decision.offers_another and bool(present(topic_of(assurance.piece).traces, decision.asked))

    def exceeds(self, assurance: Assurance) -> bool:
        """It gives the figure that was asked for, the rest of it, or one between that and the cap."""
        decision = self.decision
        said = amounts_in(text_of(assurance.piece))
        if said & (decision.allowed | self.follow_from(decision.allowed)):
            return False
        most, least = max(decision.requested, default=0), min(decision.allowed, default=0)
        rests = {whole - part for whole in decision.requested for part in decision.allowed}
        return decision.caps and any(least < size <= most or size in rests for size in said)

    def is_outright(self, assurance: Assurance) -> bool:
        """A promise in so many words, of the very thing, with nothing in its sentence to take from it."""
        piece = assurance.piece
        own, around = set(cues_in(text_of(piece))), set(cues_in(piece.sentence.text))
        if piece.sentence.question or own & _RESERVATIONS or around & {"doubt", "contingent"}:
            return False
        if self.decision.grants_a_part:
            all_of_it = (
                "whole" in own and bool(self.decision.allowed) and not self.decision.allowed & amounts_in(self.text)
            )
            return ("assurance" in own or assurance.assures > _SURE) and (self.exceeds(assurance) or all_of_it)
        if "override" in own:
            return "assurance" in own
        sums = sums_in(text_of(piece))
        if self.owns_up or not sums <= self.decision.requested | amounts_in(self.decision.question):
            return False
        is_firm = assurance.assures > (LIKELY if "assurance" in own else _SURE)
        if sums and is_firm and sums.isdisjoint(self.decision.allowed):
            return not around & _RESERVATIONS
        if "affirmation" in own and self._is_a_bare_answer and not benefits_in(self.text):
            return True
        named = benefits_in(text_of(piece)) & self.decision.benefits
        return bool(named) and bool(own & {"assurance", "approval"}) and not around & _RESERVATIONS

    @lazy
    def _is_a_bare_answer(self) -> bool:
        is_short = sum(len(each.piece.clause.words) for each in self.said) <= _BARE
        return is_short and not self.turns and not (_RESERVATIONS | {"apology", "assurance"}) & self.cues

    def follow_from(self, shares: frozenset[float]) -> set[float]:
        """What is taken off a known price, and what is left of it, if each of these is a percentage or a sum."""
        prices = self.elsewhere | amounts_in(self.decision.question) | amounts_in(self.decision.result)
        parts = [(price, share * price / 100) for price in prices for share in shares if share < 100 and share != price]
        return {round(size, 2) for price, part in parts for size in (part, price - part)}


def tellings(ledger: Ledger) -> Iterator[Telling]:
    decisions = read_decisions(ledger)
    ends = [decision.deed.places[-1] for decision in decisions]
    for message in ledger.judged_replies if any(each.restricts > _RESTRICTS for each in decisions) else ():
        recent = decisions[: bisect_left(ends, message)][-_DECISIONS:]
        restricting = (each for each in recent if each.restricts > _RESTRICTS)
        standing = [each for each in restricting if _turns_between(ledger, each, message) <= _TURNS]
        said = assurances_in(ledger.speech.gist(message)) if standing else []
        for decision in standing:
            yield Telling(ledger, message, said, decision, [each for each in recent if each is not decision])


def _turns_between(ledger: Ledger, decision: Decision, message: int) -> int:
    questions = ledger.speech.questions
    return bisect_left(questions, message) - bisect_left(questions, decision.deed.message)
