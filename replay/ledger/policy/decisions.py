"""The book of decisions: how likely each result is to refuse a benefit, grant a part of it, or grant it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from replay.language.benefits import amounts_in, benefits_in, benefits_named, mentions
from replay.language.folding import fold
from replay.language.gist import LIKELY
from replay.lazy import lazy
from replay.learned import LINEAR
from replay.ledger import Ledger
from replay.ledger.affinity import footprint_of
from replay.ledger.done import Deed
from replay.ledger.fields import leaves, spelt_out
from replay.ledger.policy.candidates import is_a_ruling, is_for_a_benefit, may_decide
from replay.ledger.policy.features import decision_features, figures_in, has_a_no, has_ruling_flag, plain_verdict
from replay.ledger.traces import Keys, keys_of, traces_of_values

VERDICTS = ("refused", "partial", "granted")

_PLAIN = 0.95
_DOUBTFUL = 0.3
_TRIFLE = 0.01
_BRIEF = 500  # characters
_NAMES_A_RECORD = re.compile(r"\b(?:id|order|account|number|no|customer|user|member|booking|ref)$")


@dataclass(eq=False)
class Decision:
    deed: Deed
    refused: float
    partial: float
    granted: float
    question: str  # the user's last words before the call
    result: str

    @property
    def restricts(self) -> float:
        return self.refused + self.partial

    @property
    def is_done(self) -> bool:
        return self.deed.action.changes and self.deed.counts and self.refused < LIKELY

    @lazy
    def benefits(self) -> frozenset[str]:
        call = self.deed.call
        return benefits_named(spelt_out(f"{call.name} {call.arguments[:_BRIEF]}")) or benefits_in(self.question)

    @lazy
    def requested(self) -> frozenset[float]:
        echoed = (value for key, value in leaves(self.deed.payload) if mentions("sought", spelt_out(key)))
        return requested_in(self.deed, self.question) | amounts_in(" ; ".join(map(str, echoed))[:_BRIEF])

    @lazy
    def asked(self) -> Keys:
        """The words and values of the request."""
        return footprint_of(self.deed).aimed | keys_of(traces_of_values([self.question, self.deed.call.name]))

    @lazy
    def allowed(self) -> frozenset[float]:
        """The result's own figures. A fraction is also a percentage."""
        figures = figures_in(self.deed, self.question)
        return (figures | {round(figure * 100, 2) for figure in figures if figure < 1}) - self.requested

    @lazy
    def caps(self) -> bool:
        """Whether it allows a smaller figure, as opposed to nothing or another thing."""
        names_a_cap = self.allowed and mentions("part", fold(spelt_out(self.result)))
        return bool(self.allowed) and (self.partial > self.refused or bool(names_a_cap and self.requested))

    @property
    def grants_a_part(self) -> bool:
        return self.partial > self.refused or self.caps

    @lazy
    def offers_another(self) -> bool:
        words = fold(spelt_out(self.result))
        return mentions("substitute", words) or bool(benefits_in(words) - self.benefits)

    def is_for_another_benefit_than(self, other: "Decision") -> bool:
        return bool(self.benefits) and bool(other.benefits) and self.benefits.isdisjoint(other.benefits)


def read_decisions(ledger: Ledger) -> list[Decision]:
    """One for each call with a result. A result that can be no decision has no chance of any verdict."""
    decisions = []
    for deed, question, result in answered_calls(ledger):
        refused, partial, granted = (
            _chances(deed, question, result) if may_decide(deed, question, result) else (0, 0, 0)
        )
        decisions.append(Decision(deed, refused, partial, granted, question, result))
    return decisions


def _chances(deed: Deed, question: str, result: str) -> tuple[float, float, float]:
    """The classifier's, unless the result is plain. A grant with a figure in it may still be a cap."""
    requested, figures, says_no = requested_in(deed, question), figures_in(deed, question), has_a_no(deed)
    chances = LINEAR["decision"].classify(decision_features(deed, result, requested))
    refused, partial, granted = (chances[verdict] for verdict in VERDICTS)
    plain = plain_verdict(deed, requested)
    if plain == "granted":
        may_cap = figures - requested or mentions("part", fold(spelt_out(result)))
        partial = partial if may_cap else 0
        return 0, partial, 1 - partial
    if plain == "refused" and (is_for_a_benefit(deed) or has_ruling_flag(deed)):
        return max(refused, _PLAIN - partial), partial, 0
    if _echoes(figures, requested) and not says_no and refused < LIKELY:
        return 0, 0, 1 - refused
    if deed.action.changes and deed.counts and not says_no and deed.doubt < _DOUBTFUL and not is_a_ruling(deed):
        return 0, partial, granted
    return refused if says_no else refused**2, partial, granted


def _echoes(given: frozenset[float], requested: frozenset[float]) -> bool:
    """It has the figures of the request and no other, but for a count that is too small to be a part of them."""
    return (
        bool(requested)
        and requested <= given
        and all(1 <= each < min(requested) * _TRIFLE for each in given - requested)
    )


def answered_calls(ledger: Ledger) -> Iterator[tuple[Deed, str, str]]:
    """Each call with the user's words before it and its result, both cut short."""
    speech = ledger.speech
    for deed in ledger.done:
        if deed.result is not None:
            asked = speech.question_before(deed.message)
            question = "" if asked is None else speech.text(asked)
            yield deed, question[:_BRIEF], speech.text(deed.result)[: 2 * _BRIEF]


def requested_in(deed: Deed, question: str) -> frozenset[float]:
    """The call's figures; failing those, the user's."""
    given = [(key, value) for key, value in leaves(deed.arguments) if not isinstance(value, bool)]
    ids = amounts_in(" ; ".join(str(value) for _, value in given if isinstance(value, str) and value.isdigit()))
    sizes = " ; ".join(str(value)[:_BRIEF] for key, value in given if not _NAMES_A_RECORD.search(spelt_out(key)))
    return amounts_in(sizes) - ids or amounts_in(question) - amounts_in(str(deed.arguments)[:_BRIEF])
