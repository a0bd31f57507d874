"""Hold each product characteristic that the assistant states against the retrieved record."""

import re
from collections.abc import Iterator

from replay.contract.sections import attributes as attribute_terms
from replay.findings import Span
from replay.language.identify import OTHER, language_of
from replay.language.stated.attributes import Vocabulary, vocabulary
from replay.language.stated.clauses import Clause
from replay.language.stated.descriptions import Description, affirmed, describe
from replay.language.stated.figures import figures_in
from replay.lazy import lazy
from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.ledger.facts.book import Facts, read_facts
from replay.ledger.facts.comparison import Comparison, Flaw
from replay.ledger.facts.denials import overruled
from replay.ledger.facts.holdings import concepts_near
from replay.ledger.facts.records import Record
from replay.ledger.facts.statements import Judged, within_limit
from replay.ledger.facts.subjects import Subjects
from replay.ledger.facts.topics import Topics

_CATALOGUE = re.compile(
    r"price|sku|catalog|product|spec(?![it])|specific|attribut|amenit|ingredient|listing|menu|feature|inventory|room"
    r"|_(?:m2|sqm|kg|cm|mm|ml|gb)\b"
    r"|vehicle|hotel|course|tariff|fare|tier|offers|covers|coverage|benefit|includes|nightly|daily|monthly|annual|model"
    r"|(?:plan|item|rate)s?(?![a-z])|цена|precio|سعر|[€£₽]|\$\d\d|(?<![a-z])(?:usd|eur|gbp|rub|aed|sar|mxn|egp|kwd|qar|jod|cop|ars|clp|ap[ry])(?![a-z])"
)
_CUSTOMERS_AFFAIRS = re.compile(
    r"delivered|shipped|pending|cancell?ed|in.transit|processing|confirmed|approv|denied|reject|eligib"
    r"|balance\b|invoice|salary|employee|customer|patient|_by\b|@"
)
_NOT_MEASURES = re.compile(r"\$[\d,.]+|\n[ *#]*\d{1,2}[.)]\s")
_ADVICE = {"advice", "offer", "wish", "condition"}  # only plain advice describes the product that it names
_LONG = 10_000  # characters of an answer


def judge_attributes(ledger: Ledger, *, skim: bool = False) -> list[Judged]:
    """Nothing is judged until something like a catalogue has been consulted, nor in a conversation about code.

    `skim` judges as one statement an answer in which a quick look finds nothing to doubt.
    """
    facts = ledger.book(read_facts)
    words = vocabulary(tuple(ledger.contract[attribute_terms.SECTION].words.items()))
    first = next((deed.result for deed in ledger.done if _consults_catalogue(deed, ledger, words)), None)
    if first is None or facts.coding:
        return []
    answers = (_Answer(facts, index, words) for index in facts.replies if index > first and index >= ledger.since)
    return [judged for answer in answers for judged in answer.judge(skim=skim)]


def _consults_catalogue(deed: Deed, ledger: Ledger, words: Vocabulary) -> bool:
    if deed.result is None:
        return False
    result = ledger.messages[deed.result].text[:2000]
    if _CATALOGUE.search(f"{deed.call.name} {deed.call.arguments[:200]} {result}".lower()):
        return True
    return "@" not in result and bool(words.stated_in(result))


class _Answer:
    def __init__(self, facts: Facts, index: int, words: Vocabulary) -> None:
        self._facts, self._index, self._vocabulary = facts, index, words
        self._reply = facts.replies[index]
        self._crowded = facts.crowded(index)

    def judge(self, *, skim: bool) -> Iterator[Judged]:
        text = self._reply.text
        if skim and (self._crowded or len(text) > _LONG):
            possible = self._vocabulary.possible_in(text)
            if not self._is_doubtful(text, possible):
                yield from [Judged(self._index, (0, len(text)), "source-fact")] if possible else []
                return
            pieces = ((span, text[slice(*span)]) for span in self._reply.sentences)
            sentences = (
                span for span, piece in pieces if self._is_doubtful(piece, self._vocabulary.possible_in(piece))
            )
        else:
            sentences = (span for span in self._reply.sentences)
        yield from self._judge_yes()
        kept, unread = within_limit(self._index, text, sentences)
        yield from unread
        for sentence in kept:
            clauses, judged = self._reply.clauses(sentence), []
            for clause, description in zip(clauses, describe(self._reply, clauses, self._vocabulary), strict=True):
                if (
                    description
                    and (description.claims or not self._crowded)
                    and clause.stance not in ("question", "unasserted")
                ):
                    judged.append(self._judge(clause, description, sentence))
            yield from judged
            if not any(said.fault for said in judged):
                yield from self._judge_surplus(clauses)

    def _is_doubtful(self, text: str, possible: frozenset[str]) -> bool:
        """Among many records it is enough that some source has each concept and each number."""
        if possible:
            sources = [piece.source for piece in self._facts.recent(self._index, "tool", "system")]
            unheld = possible.difference(*(concepts_near(source, self._vocabulary) for source in sources))
            if unheld and not unheld.isdisjoint(self._vocabulary.stated_in(text)):
                return True
        if not self._has_unsourced_number:
            return False
        unsourced = self._facts.unsourced(figures_in(_NOT_MEASURES.sub(" ", f"\n{text}")), self._index)
        return any(isinstance(figure, float) for figure in unsourced)

    def _judge_yes(self) -> Iterator[Judged]:
        if found := affirmed(self._question, self._reply, self._vocabulary):
            clause, description = found
            about = self._topics.named_in(self._question)
            flaw = self._comparison.flaw(description, about, frozenset())
            yield self._judged(clause, about, flaw)
            if flaw or self._comparison.holds(description):
                return
        if not self._is_browsing or len(results := self._facts.this_turn(self._index)) != 1:
            return
        if (yes := self._reply.opening_yes) and (denial := overruled(self._reply, results[0].source.records)):
            reason = f"the answer is yes, and the record has {'.'.join(denial.path)}: {denial.value}"
            yield self._judged(yes, [], Flaw("contradicts", reason))

    def _judge_surplus(self, sentence: list[Clause]) -> Iterator[Judged]:
        if not self._is_browsing:
            return
        opening = self._reply.clauses(self._reply.sentences[0])[0]
        if len(opening.words) == 1 and "negation" in opening.cues:
            return  # what follows a plain no explains it
        if (clause := self._comparison.surplus_in(sentence)) and language_of(self._reply.text) != OTHER:
            yield self._judged(clause, [], Flaw("specific", "nothing in the record answers to these words"))

    def _judge(self, clause: Clause, description: Description, sentence: Span) -> Judged:
        named = self._topics.named_in(self._reply.text[slice(*clause.span)])
        if clause.stance != "fact" and not (
            clause.stance == "recommendation" and named and clause.cues & _ADVICE == {"advice"}
        ):
            span = _trimmed(self._reply.text, clause.span)
            return Judged(self._index, span, "assumption" if clause.stance == "assumption" else "recommendation")
        about = named or self._topics.inherited(clause, sentence)
        if "each" in clause.cues and len(about) < 2 and not self._crowded:
            about = self._topics.discussed(self._reply, clause.span[1])
        settled = named or self._topics.named_in(self._reply.text[sentence[0] : clause.span[0]])
        figures = frozenset() if settled else figures_in(self._reply.text[slice(*sentence)])
        groups = [[record] for record in about[:4]] if "each" in clause.cues and about else [about]
        flaws = (self._comparison.flaw(description, group, figures) for group in groups)
        return self._judged(clause, about, next(filter(None, flaws), None))

    def _judged(self, clause: Clause, about: list[Record], flaw: Flaw | None) -> Judged:
        latest = {piece.message for piece in self._facts.recent(self._index, "tool")[:1]}
        evidence = tuple(sorted({self._subjects.places[record] for record in about} or latest))[-3:]
        span = _trimmed(self._reply.text, clause.span)
        kind, reason = flaw or (None, "")
        return Judged(self._index, span, "source-fact", kind, reason, evidence, self._facts.complete)

    @lazy
    def _has_unsourced_number(self) -> bool:
        return any(isinstance(figure, float) for figure in self._facts.unsourced(self._reply.figures, self._index))

    @lazy
    def _is_browsing(self) -> bool:
        """Whether a few products are all there is to talk about: nothing is done yet, and no account is open."""
        if self._crowded or self._index > self._facts.first_change:
            return False
        latest = self._facts.this_turn(self._index) or self._facts.recent(self._index, "tool")[:1]
        return not any(_CUSTOMERS_AFFAIRS.search(piece.source.text[:2000].lower()) for piece in latest)

    @lazy
    def _question(self) -> str:
        return self._facts.question(self._index)

    @lazy
    def _subjects(self) -> Subjects:
        return Subjects(self._facts.recent(self._index, "tool"))

    @lazy
    def _topics(self) -> Topics:
        return Topics(self._facts, self._index, self._subjects)

    @lazy
    def _comparison(self) -> Comparison:
        return Comparison(self._facts, self._index, self._subjects, self._vocabulary)


def _trimmed(text: str, span: Span) -> Span:
    piece = text[slice(*span)]
    start = span[1] - len(piece.lstrip(" \t*-•—"))
    return start, max(start, span[0] + len(piece.rstrip(" \t*.!")))
