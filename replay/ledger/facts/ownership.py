"""Whether a value that the sources hold is stated for the record that holds it."""

import re

from replay.findings import Span
from replay.language.numbers import format_number
from replay.language.stated.figures import Figure, figures_in
from replay.language.stated.values import Value
from replay.language.stated.words import key_words
from replay.ledger.facts.book import Facts
from replay.ledger.facts.records import TIME, Record
from replay.ledger.facts.sources import Holding, number_of
from replay.ledger.facts.statements import Judged
from replay.ledger.facts.subjects import Subjects

_ID_AND_AMOUNT = re.compile(r"\d{3}[^\d\n.,:-][^\n]*?[$€£]\d|[$€£]\d[^\n]*?[^\d\n.,$]\d{3}")
_NOT_A_PRICE = re.compile(r"^(?!.*(?:price|cost|fee|rate|per|value)).*\b(?:stock|qty|quantity|kg|cm|mm|watts)\b")
_PRICE = re.compile(r"\bprice\b")
_MOST_HOLDERS = 20
_SMALLEST_ID = 1e6  # a bare number from here up may be an id
_LOOK_BACK = 10  # sentences in which an unnamed subject is sought
_LONGEST_LINE = 400


class Ownership:
    """Judges the values of one answer."""

    def __init__(self, facts: Facts, index: int) -> None:
        self._facts, self._index = facts, index
        self._reply = facts.replies[index]
        self._results = facts.recent(index, "tool")
        self.subjects = Subjects(self._results)

    def contested(self, figures: frozenset[Figure]) -> set[Figure]:
        """The figures that belong to a field of some record."""
        sources = (piece.source for piece in self._results if not figures.isdisjoint(piece.source.figures))
        return {figure for source in sources for figure in figures & source.owned}

    def is_another_quantity(self, value: Value) -> bool:
        """Whether a price is only in the evidence as a size or a stock count, or a stock count only as a price."""
        other = _NOT_A_PRICE if value.kind == "money" else _PRICE if value.kind == "stock" else None
        holdings = self._holdings(value) if other and not self._facts.crowded(self._index) else []
        if (
            not other
            or not holdings
            or not all(other.search(" ".join(key_words(" ".join(h.field.path)))) for h in holdings)
        ):
            return False
        said = self._facts.recent(self._index, "user", "system", "call")
        return all(piece.source.numbers.isdisjoint(value.readings) for piece in said)

    def beside_another_id(self) -> set[Figure]:
        """The amounts that share a line with an id, and that only records without that id hold."""
        found: set[Figure] = set()
        for line in self._reply.text.split("\n"):
            if len(line) < _LONGEST_LINE and _ID_AND_AMOUNT.search(line):
                figures = figures_in(line)
                amounts = {f for f in figures if isinstance(f, float) and f < _SMALLEST_ID}
                ids = {f if isinstance(f, str) else f"{f:.0f}" for f in figures - amounts}
                for amount in amounts if ids else ():
                    holdings = [held for piece in self._results for held in piece.source.holding(amount)]
                    if amount > 9 and holdings and all(ids.isdisjoint(held.record.ids) for held in holdings):
                        found.add(amount)
        return found

    def misplaced(self, value: Value, sentence: Span) -> Judged | None:
        holdings = self._holdings(value)
        holders = {holding.record for holding in holdings}
        if not holdings or not all(record.label for record in holders):
            return None
        subjects, named = self._subjects(value, sentence, holders)
        if not subjects or not holders.isdisjoint(subjects):
            return None
        if {record.label for record in holders} & {record.label for record in subjects if record.ids}:
            return None
        if not holders.isdisjoint(self.subjects.family(subjects)) or self._told(value):
            return None
        paths = {holding.field.path for holding in holdings}
        rivals = [
            (record, number)
            for record in sorted(
                self.subjects.same(subjects), key=lambda record: (record not in subjects, record.label)
            )
            for field in record.fields
            if field.path in paths and (number := number_of(field)) is not None
        ]
        stated = figures_in(self._reply.text[slice(*sentence)]) if named else self._reply.figures
        if not rivals or any(number in stated for _, number in rivals):
            return None
        if self._reply.clause_at(sentence, value.span[0]).cues & {"former", "another"}:
            return None
        (holder, field), (subject, own) = holdings[0], rivals[0]
        key = ".".join(filter(None, field.path)) or "value"
        reason = f"{value.text} is the {key} of {holder.label}; that of {subject.label} is {format_number(own)}"
        places = {piece.message for piece in self._results if {holder, subject} & set(piece.source.records)}
        certain = named and len({record.label for record in subjects}) == 1 and not TIME.fullmatch(subject.label)
        return Judged(self._index, value.span, "source-fact", "other-record", reason, tuple(sorted(places)), certain)

    def _holdings(self, value: Value) -> list[Holding]:
        """The fields that hold it; none if a result has it only in running text, which has no owner."""
        found: list[Holding] = []
        for piece in self._results:
            for reading in piece.source.numbers.intersection(value.readings):
                if not (holdings := piece.source.holding(reading)):
                    return []
                found += holdings[: _MOST_HOLDERS + 1]
        return found if len(found) <= _MOST_HOLDERS else []

    def _told(self, value: Value) -> bool:
        said = (piece.source for piece in self._facts.recent(self._index, "user", "system", "call"))
        values = (told for source in said if value.readings[0] in source.numbers for told in source.values)
        return any(told.kind == value.kind and told.readings[:1] == value.readings[:1] for told in values)

    def _subjects(self, value: Value, sentence: Span, holders: set[Record]) -> tuple[list[Record], bool]:
        """The records that the value is said of, and whether its own sentence names them."""
        text, named_in = self._reply.text, self.subjects.named_in
        peers = [other.span for other in self._reply.values(sentence) if other.kind == value.kind]
        if self._facts.crowded(self._index):
            return self.subjects.identified_in(text[slice(*sentence)]) if len(peers) == 1 else [], True
        start = max((end for _, end in peers if end <= value.span[0]), default=sentence[0])
        stop = min((begin for begin, _ in peers if begin >= value.span[1]), default=sentence[1])
        before = named_in(text[start : value.span[0]])
        if not holders.isdisjoint(before):
            return before, True
        leading = named_in(text[sentence[0] : peers[0][0]])
        end = min(stop, self._reply.clause_at(sentence, value.span[0]).span[1]) if before else stop
        if named := before + (named_in(text[value.span[1] : end]) if stop == sentence[1] or not leading else []):
            return named, True
        if not holders.isdisjoint(named_in(text[slice(*sentence)])):
            return [], False
        return leading or self._inherited(sentence, holders), False

    def _inherited(self, sentence: Span, holders: set[Record]) -> list[Record]:
        """The last named, with any that were named together with it, such as the legs of one trip."""
        earlier = reversed(self._reply.sentences_before(sentence, _LOOK_BACK))
        groups = [named for span in earlier if (named := self.subjects.named_in(self._reply.text[slice(*span)]))]
        if not groups:
            return self.subjects.named_in(self._facts.question(self._index))
        together = (group for group in groups if not holders.isdisjoint(group) and set(group) >= set(groups[0]))
        return next(together, groups[0])
