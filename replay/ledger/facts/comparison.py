"""Compare one clause's description with what the records hold."""

from itertools import combinations
from typing import NamedTuple

from replay.language.stated.attributes import Attribute, Vocabulary
from replay.language.stated.clauses import Clause
from replay.language.stated.cues import cue_hits, is_spanish
from replay.language.stated.descriptions import Description
from replay.language.stated.figures import Figure, figures_in
from replay.language.stated.units import conversions
from replay.language.stated.values import Value
from replay.language.stated.words import forms_of, words_in
from replay.lazy import lazy
from replay.ledger.facts.book import Facts
from replay.ledger.facts.holdings import Held, held_by, held_by_all, held_roughly
from replay.ledger.facts.records import Record
from replay.ledger.facts.subjects import Subjects
from replay.ledger.facts.surplus import Surplus, is_wordy

_MOST_OPERANDS = 30
_RESCALINGS = ((1, 1), (1, 0.1), (1, 0.001), (100, 1), (100, 0.1))  # between metres, centimetres and millimetres
_MEASURABLE = frozenset({"durable", "spacious", "compact", "powerful", "fast", "long-battery", "warm", "praise"})
_LABELS = frozenset({"vegan", "vegetarian", "halal", "kosher", "organic", "hypoallergenic", "child-safe"})
_MOST_OPAQUE = 2
_PARTS = frozenset({"build", "places"})  # the groups with the most synonyms
_EFFECTS = frozenset(
    {"praise", "comfortable", "soft", "warm", "bright", "spacious", "easy-care", "cooling"}
)  # of a feature


class Flaw(NamedTuple):
    kind: str
    reason: str


class Comparison:
    """The evidence before one answer."""

    def __init__(self, facts: Facts, index: int, subjects: Subjects, vocabulary: Vocabulary) -> None:
        self._facts, self._index, self._subjects, self._vocabulary = facts, index, subjects, vocabulary

    def flaw(self, said: Description, about: list[Record], figures: frozenset[Figure]) -> Flaw | None:
        """With no record `about`, any record may ground it. So may any, if `figures` point away from those given."""
        held = self._held(about)
        elsewhere = figures - held.numbers - {measure.readings[0] for measure in said.measures}
        if elsewhere and elsewhere & self._everything.numbers:
            held, about = self._everything, []
        record = f"the record of {about[0].label}" if about else "the record"
        explained = any(a.concept in held.present for a in said.attributes)
        flaws = [
            self._attribute_flaw(attribute, said, held, record)
            for attribute in said.attributes
            if not (explained and attribute.concept in _EFFECTS)
            and not (
                attribute.group == "vague"
                and (attribute.denied or (said.measures and attribute.concept in _MEASURABLE))
            )
        ]
        flaws += [self._measure_flaw(measure, said, held, record) for measure in said.measures]
        flaws += [
            Flaw("specific", f"{record} does not hold “{term}”")
            for term in said.terms
            if not self._facts.knows_id(term, self._index)
        ]
        flaws += [
            Flaw("other-record", f"“{term}” is in another record, and not in {record}")
            for term in said.terms
            if self._everything.words.issuperset(words_in(term)) and not held.words.issuperset(words_in(term))
        ]
        if about and said.plain and (borrowed := self._borrowed(said, held)):
            flaws.append(Flaw("other-record", f"“{borrowed}” is in another record, and not in {record}"))
        if said.unlisted and self._is_news(said, held):
            flaws.append(Flaw("specific", f"{record} does not hold “{' '.join(said.unlisted)}”"))
        return next(filter(None, flaws), None)

    def holds(self, said: Description) -> bool:
        return any(attribute.senses & self._everything.affirmed for attribute in said.attributes)

    def surplus_in(self, sentence: list[Clause]) -> Clause | None:
        """A long prompt leaves room for any wording, and then the records need not be read."""
        return self._surplus.clause_in(sentence) if is_wordy(sentence, self._unspoken_of_prompt) else None

    @lazy
    def _unspoken_of_prompt(self) -> int:
        return len(self._unspoken(self._prompted))

    @lazy
    def _surplus(self) -> Surplus:
        held = Held()
        held.add(self._everything)
        held.add(self._prompted)
        spanish = self._facts.replies[self._index].spanish
        return Surplus(len(self._unspoken(held)), spanish, held, self._told.words, self._vocabulary)

    def _attribute_flaw(self, attribute: Attribute, said: Description, held: Held, record: str) -> Flaw | None:
        words = said.words[attribute.start : attribute.end]
        wording, senses = " ".join(words), attribute.senses
        same, opposite = (held.absent, held.affirmed) if attribute.denied else (held.present, held.absent)
        if said.pure and attribute.concept in held.blended:
            return Flaw("contradicts", f"{record} gives “{wording}” as part of a blend")
        if senses & same or ((said.negated or attribute.denied) and not attribute.firmly):
            return None
        if senses & opposite:
            return Flaw("contradicts", f"{record} says the opposite about “{wording}”")
        free_of = attribute.group == "contents" and attribute.concept not in _LABELS
        if attribute.denied and (not free_of or senses & held.present):
            return None
        if attribute.group == "terms":
            return None
        if senses & (self._prompted.present | self._everything.naming) or held.words.issuperset(words):
            return None
        if senses & self._everything.present:
            return Flaw("other-record", f"“{wording}” is in another record, and not in {record}")
        if attribute.incidental and senses & (self._told.present | self._told.absent):
            return None
        if senses & held.suggested and attribute.group not in ("vague", "materials"):
            return None
        if (
            self._unspoken(held)
            and attribute.group in _PARTS
            and not said.in_english
            and not senses & self._told.present
        ):
            return None  # it may translate a word of the record that the vocabulary lacks
        return Flaw("vague" if attribute.group == "vague" else "specific", f"{record} does not hold “{wording}”")

    def _measure_flaw(self, measure: Value, said: Description, held: Held, record: str) -> Flaw | None:
        if _has(held.numbers, measure) or _has(self._told.numbers | self._prompted.numbers, measure):
            return None
        operands = sorted(held.numbers)[:_MOST_OPERANDS]
        if _has({count * number for count in said.counts for number in operands}, measure):
            return None
        if any(factor * number in measure.readings for factor in self._factors for number in operands):
            return None
        if (said.compares or "about" in measure.cues) and self._is_worked_out(measure):
            return None
        kind = "other-record" if _has(self._everything.numbers, measure) else "specific"
        return Flaw(kind, f"{record} does not hold {measure.text} {measure.unit}")

    def _is_worked_out(self, measure: Value) -> bool:
        numbers = sorted(self._told.numbers)[-6:] + sorted(self._everything.numbers)[:_MOST_OPERANDS]
        pairs = [(a * up, b * down) for a, b in combinations(numbers, 2) for up, down in _RESCALINGS]
        results = {result for a, b in pairs for result in (a + b, abs(a - b), a * b, b / a if a else 0)}
        return any(abs(result - measure.readings[0]) <= measure.step / 2 for result in results)

    def _borrowed(self, said: Description, held: Held) -> str | None:
        """A word outside the vocabulary that only describes another record."""
        theirs = self._everything.opaque - held.words - self._prompted.words
        found = (word for word in said.plain if forms_of(word) & theirs and not forms_of(word) & held.words)
        return next((word for word in found if forms_of(word) & theirs - self._told.words), None)

    def _is_news(self, said: Description, held: Held) -> bool:
        """Words outside the vocabulary are judged only where they are unlikely to be a translation or paraphrase."""
        if self._facts.crowded(self._index) or not said.in_english or len(held.opaque) > _MOST_OPAQUE:
            return False
        known = self._everything.words | self._prompted.words
        return not any(forms_of(word) & known for word in said.unlisted)

    def _unspoken(self, held: Held) -> set[str]:
        """The record's unknown words that the answer does not repeat, and so may be translating."""
        return {word for word in held.opaque if self._answer_words.isdisjoint(forms_of(word))}

    @lazy
    def _answer_words(self) -> frozenset[str]:
        return frozenset().union(*map(forms_of, set(words_in(self._facts.replies[self._index].text))))

    @lazy
    def _factors(self) -> set[float]:
        """The counts and periods of the question: a daily allowance is seven times as much `for a week`."""
        question = self._facts.question(self._index)
        hits = cue_hits(words_in(question), is_spanish(question))
        counts = {figure for figure in figures_in(question) if isinstance(figure, float)}
        return counts | {float(hit.term.name) for hit in hits if hit.term.group == "multiples"}

    def _held(self, about: list[Record]) -> Held:
        if not about:
            return self._everything
        roots = [piece.source.root for piece in self._facts.recent(self._index, "tool")]
        return held_by([*self._subjects.family(about), *(root for root in roots if not root.label)], self._vocabulary)

    def _held_by_role(self, role: str) -> Held:
        sources = tuple(piece.source for piece in self._facts.recent(self._index, role))
        return (held_roughly if self._facts.crowded(self._index) else held_by_all)(sources, self._vocabulary)

    @lazy
    def _everything(self) -> Held:
        return self._held_by_role("tool")

    @lazy
    def _prompted(self) -> Held:
        return self._held_by_role("system")

    @lazy
    def _told(self) -> Held:
        return self._held_by_role("user")


def _has(numbers: set[float], measure: Value) -> bool:
    if not numbers.isdisjoint(measure.readings):
        return True
    slack = 0.06 if "about" in measure.cues else 0.02
    if any(0 < number - measure.readings[0] < measure.step for number in numbers):  # five kilos and a half
        return True
    forms = [measure.readings[0], *(other for r in measure.readings for other, _ in conversions(r, measure.unit))]
    return any(abs(number - form) <= form * slack for form in forms for number in numbers)
