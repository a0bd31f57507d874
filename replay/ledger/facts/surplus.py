"""Find a description in words that the vocabulary lacks, by counting.

An unknown word may translate or paraphrase an unknown word of the record. Where a sentence has many more of them than
the record has left to give, it says something that the record does not.
"""

from replay.language.stated.attributes import Vocabulary
from replay.language.stated.clauses import Clause
from replay.language.stated.cues import cue_hits
from replay.language.stated.words import forms_of
from replay.ledger.facts.holdings import Held

_OTHER_TALK = frozenset(
    {"price", "total", "stock", "identifier", "rate", "month", "logistics", "comparison", "absent"}
    | {"verdict", "advice", "assumption", "person"}
)
_WHOLE_SENTENCE = frozenset({"source", "unknown", "dealing", "condition"})
_SPREAD = 2  # words of a translation for one of the record
_LEAST = 3  # words, where nothing such as `comes with` announces a feature
_SHORTEST = 4  # letters


def is_wordy(sentence: list[Clause], unspoken: int) -> bool:
    """Whether it has words enough for a surplus over so many of the evidence."""
    return sum(len(clause.words) for clause in sentence) > _SPREAD * unspoken


class Surplus:
    """The unknown words of one answer, against those of its evidence."""

    def __init__(self, unspoken: int, spanish: bool, held: Held, told: set[str], vocabulary: Vocabulary) -> None:
        """`unspoken` counts the unknown words of the evidence that the answer does not repeat."""
        self._spanish, self._held, self._vocabulary = spanish, held, vocabulary
        self._known = held.words | told
        self._allowance = _SPREAD * unspoken

    def clause_in(self, sentence: list[Clause]) -> Clause | None:
        """The clause with most of a sentence's surplus, if it has one."""
        if any(clause.cues & _WHOLE_SENTENCE for clause in sentence if "yes" not in clause.cues):
            return None
        counts = {clause: len(self._unknown(clause)) for clause in sentence}
        if len(sentence) > 1 and any(map(str.isdigit, sentence[1].words[:2])):
            counts[sentence[0]] = 0  # a name before its figures
        wordiest = max(sentence, key=counts.__getitem__)
        least = _LEAST - ("feature" in wordiest.cues)
        return wordiest if counts[wordiest] > 1 and sum(counts.values()) >= least + self._allowance else None

    def _unknown(self, clause: Clause) -> list[str]:
        if clause.stance != "fact" or clause.cues & _OTHER_TALK or any(map(str.isdigit, clause.words)):
            return []
        attributes = self._vocabulary.attributes_in(clause.words, self._spanish)
        cues = cue_hits(clause.words, self._spanish)
        if any(a.senses & (self._held.present | self._held.absent) for a in attributes if a.group != "things"):
            return []  # the rest may only explain what the record holds
        if any(hit.term.group in ("units", "currencies") for hit in cues):
            return []
        small = {place for hit in cues for place in range(hit.start, hit.end)}
        small.update(place for a in attributes if a.group == "things" for place in range(a.start, a.end))
        return [
            word
            for place, word in enumerate(clause.words)
            if place not in small and len(word) >= _SHORTEST and self._known.isdisjoint(forms_of(word))
        ]
