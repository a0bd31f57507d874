"""Which products a clause of an answer speaks of, whether or not it names them."""

from replay.findings import Span
from replay.language.stated.clauses import Clause, Reply
from replay.language.stated.cues import cues_in
from replay.language.stated.words import words_in
from replay.lazy import lazy
from replay.ledger.facts.book import Facts
from replay.ledger.facts.records import Record
from replay.ledger.facts.subjects import Subjects

_LOOK_BACK = 30  # clauses in which an unnamed subject is sought
_REACH = 2000  # characters in which the products under discussion are sought


class Topics:
    def __init__(self, facts: Facts, index: int, subjects: Subjects) -> None:
        self._facts, self._index, self._subjects = facts, index, subjects
        self._reply, self._question = facts.replies[index], facts.question(index)
        self._crowded = facts.crowded(index)

    def inherited(self, clause: Clause, sentence: Span) -> list[Record]:
        """The subject of a clause that names none: the last one named, or else the one asked about."""
        if self._crowded:
            return []
        sentences = [*self._reply.sentences_before(sentence, _LOOK_BACK), sentence]
        earlier = [c for span in sentences for c in self._reply.clauses(span) if c.span <= clause.span]
        later = self.named_in(self._reply.text[clause.span[1] : sentence[1]])
        if len(owners := self._priced(clause.span)) == 1:
            return owners
        for previous in reversed(earlier[-_LOOK_BACK:]):
            if named := self.named_in(self._reply.text[slice(*previous.span)]):
                return named if previous.span[0] >= sentence[0] else named + later
            if "another" in previous.cues:
                return []
        if asked := self.named_in(self._question):
            return asked + later
        if owners := self._priced((0, len(self._reply.text))):
            return owners + later if len(owners) == 1 else []
        return [] if later else self._last_discussed

    def _priced(self, span: Span) -> list[Record]:
        """The products whose figures it gives. Beside the size or colour of another, it is the figure that is wrong."""
        owners = self._subjects.owning(self._reply.values_within(span))
        return owners if set(self._subjects.named_in(self._reply.text[slice(*span)])) <= set(owners) else []

    @lazy
    def _last_discussed(self) -> list[Record]:
        """The one product of the previous answer, where nothing has been looked up since."""
        previous = next((i for i in range(self._index - 1, -1, -1) if i in self._facts.replies), None)
        moved_on = "another" in cues_in(words_in(self._question), self._reply.spanish)
        if previous is None or moved_on or self._facts.this_turn(self._index):
            return []
        reply = self._facts.replies[previous]
        discussed = self.discussed(reply, len(reply.text))
        return discussed if len(discussed) == 1 else []

    def discussed(self, reply: Reply, end: int) -> list[Record]:
        """The products that an answer has named or priced up to this place."""
        span = max(0, end - _REACH), end
        named, priced = self.named_in(reply.text[slice(*span)]), self._subjects.owning(reply.values_within(span))
        return list(dict.fromkeys(named + priced))

    def named_in(self, text: str) -> list[Record]:
        return [] if self._crowded else self._subjects.products_in(text)
