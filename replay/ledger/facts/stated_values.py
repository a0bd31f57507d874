"""Hold each value that the assistant states against the facts."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import islice

from msgspec import structs

from replay.findings import Span
from replay.language.stated.cues import cues_in, is_spanish
from replay.language.stated.figures import Figure, figures_in
from replay.language.stated.spelled import may_spell_a_number
from replay.language.stated.values import Value
from replay.language.stated.words import words_in
from replay.lazy import lazy
from replay.ledger import Ledger
from replay.ledger.facts.arithmetic import Search, derive, derive_rate
from replay.ledger.facts.book import Facts, read_facts
from replay.ledger.facts.conflicts import conflicts
from replay.ledger.facts.operands import gather
from replay.ledger.facts.ownership import Ownership
from replay.ledger.facts.sourcing import in_sources, tolerance
from replay.ledger.facts.stated_ids import judge_id
from replay.ledger.facts.statements import NO_SOURCE, Judged, within_limit

_ASSUMED = "assumed"
_SHORT = 400  # characters of an answer in which a number in words may be the point
_NEIGHBOURS = 16  # sentences before a value whose values may be its operands


def judge_values(ledger: Ledger, *, skim: bool = False) -> list[Judged]:
    """`skim` judges as one statement all the sentences of an answer whose figures are plainly the evidence's own."""
    facts = ledger.book(read_facts)
    judged = _judge_from(facts, ledger.since, skim)
    if ledger.since and any(said.fault for said in judged):  # an earlier answer may have derived the value
        return [said for said in _judge_from(facts, 0, skim) if said.message >= ledger.since]
    return judged


def _judge_from(facts: Facts, start: int, skim: bool) -> list[Judged]:
    settled: dict[float, str] = {}
    judged: list[Judged] = []
    assumed: list[float] = []
    for index, reply in facts.replies.items():
        if index < start:
            continue
        if assumed and not _agrees(facts.question(index)):
            for number in assumed:
                settled.pop(number, None)
        known = len(settled)
        brief = len(reply.text) < _SHORT and not facts.crowded(index) and bool(facts.recent(index, "tool"))
        spelled = brief and may_spell_a_number(reply.text)
        if reply.figures or spelled:
            judged += _Answer(facts, index, settled).judge(skim=skim and not spelled)
        assumed = [number for number in islice(reversed(settled), len(settled) - known) if settled[number] == _ASSUMED]
    return judged


def _agrees(answer: str) -> bool:
    """An assumed value that the user has not accepted is no fact in a later answer."""
    cues = cues_in(words_in(answer), is_spanish(answer))
    return bool(cues & {"yes", "confirm"}) and "negation" not in cues


class _Answer:
    def __init__(self, facts: Facts, index: int, settled: dict[float, str]) -> None:
        """`settled` maps the values that answers have derived or assumed so far to how."""
        self._facts, self._index, self._settled = facts, index, settled
        self._reply = facts.replies[index]

    def judge(self, *, skim: bool) -> list[Judged]:
        wanted = self._doubtful_sentences() if skim else self._reply.sentences
        sentences, unread = within_limit(self._index, self._reply.text, wanted)
        read = [(sentence, self._reply.values(sentence)) for sentence in sentences]
        stated = [(value, sentence) for sentence, values in read for value in values]
        settled = len(self._settled)
        verdicts = [self._judge(*each) for each in stated]
        if len(self._settled) > settled:  # a total may come before its parts
            verdicts = [self._judge(*each) if v and v.fault else v for each, v in zip(stated, verdicts, strict=True)]
        judged = [*filter(None, verdicts), *unread]
        if read:
            judged += conflicts(
                self._index, self._reply, [values for _, values in read], self._ownership.subjects, self._settled
            )
        if skim and not judged and not self._facts.unsourced(self._reply.figures, self._index):
            judged.append(Judged(self._index, (0, len(self._reply.text)), "source-fact"))
        return judged

    def _doubtful_sentences(self) -> Iterable[Span]:
        text, figures = self._reply.text, self._reply.figures
        doubtful: set[Figure] = self._facts.unsourced(figures, self._index).difference(self._settled)
        if self._facts.crowded(self._index):
            doubtful |= self._ownership.beside_another_id()
        else:
            doubtful |= self._ownership.contested(figures)
        if not doubtful:
            return []
        return (span for span in self._reply.sentences if not doubtful.isdisjoint(figures_in(text[slice(*span)])))

    def _judge(self, value: Value, sentence: Span) -> Judged | None:
        if value.kind == "id":
            return judge_id(self._facts, self._index, value, sentence, self._ownership.subjects)
        if value.kind not in ("money", "stock") and not (value.kind == "percent" and "rate" in value.cues):
            return None
        if self._facts.coding and (value.kind != "money" or not value.unit or len(value.text) == 1):
            return None  # `$1` is an argument, and what is left is tests
        if not value.readings[0] or "bound" in value.cues:
            return None
        if how := self._settled.get(value.readings[0]):
            return Judged(self._index, value.span, "assumption" if how == _ASSUMED else "derived-fact", reason=how)
        if not in_sources(self._facts, self._index, value) or self._ownership.is_another_quantity(value):
            return self._judge_unsourced(value, sentence)
        wrong = self._ownership.misplaced(value, sentence)
        if not wrong or self._reply.clause_at(sentence, value.span[0]).stance in ("assumption", "unasserted"):
            return Judged(self._index, value.span, "source-fact")
        summed = "total" in value.cues
        if (summed or value.kind == "money") and (how := self._search(value, sentence, simple=not summed).derivation):
            return Judged(self._index, value.span, "derived-fact", reason=how)
        return structs.replace(wrong, certain=wrong.certain and self._facts.complete)

    def _judge_unsourced(self, value: Value, sentence: Span) -> Judged | None:
        clause = self._reply.clause_at(sentence, value.span[0])
        if clause.stance == "assumption":
            self._settled[value.readings[0]] = _ASSUMED
            return Judged(self._index, value.span, "assumption")
        search = self._search(value, sentence)
        if search.derivation:
            self._settled[value.readings[0]] = search.derivation
            return Judged(self._index, value.span, "derived-fact", reason=search.derivation)
        if clause.stance == "unasserted" or (clause.stance != "fact" and value.kind == "stock"):
            return None
        if "condition" in clause.cues and clause.stance == "recommendation":
            return Judged(self._index, value.span, "recommendation")
        worked_out = "total" in clause.cues | value.cues
        if search.possible and (worked_out or "former" in clause.cues or not value.readings[0].is_integer()):
            return None
        firm = (
            clause.stance != "question"
            and "about" not in value.cues
            and "negation" not in clause.cues
            and bool(value.unit)
        )
        nearest = f"; the nearest is {search.nearest}" if worked_out and search.thorough and search.nearest else ""
        return Judged(
            self._index,
            value.span,
            "derived-fact" if worked_out else "source-fact",
            "wrong-arithmetic" if worked_out else "invented",
            f"{value.text} {NO_SOURCE}, and no plain arithmetic gives it{nearest}",
            tuple(sorted(piece.message for piece in self._facts.recent(self._index, "tool")[:3])),
            firm and search.thorough and self._facts.complete and not self._facts.coding,
        )

    def _search(self, target: Value, sentence: Span, *, simple: bool = False) -> Search:
        reply = self._reply
        position = bisect_left(reply.sentences, sentence)
        around = (
            v for span in reply.sentences[max(0, position - _NEIGHBOURS) : position + 3] for v in reply.values(span)
        )
        usable = [v for v in around if v.kind != "id" and v.readings != target.readings and self._usable(v, target)]
        search = Search(None)
        for operands in gather(self._facts, self._index, target, usable, self._settled, self._ownership.subjects):
            if target.kind == "percent":
                search = derive_rate(target.readings[0], tolerance(target), operands)
            else:
                search = derive(
                    target.readings[0],
                    tolerance(target),
                    operands,
                    simple=simple or operands.quick or target.kind == "stock",
                )
            if search.derivation:
                break
        return search

    def _usable(self, value: Value, target: Value) -> bool:
        """An amount that comes later must stand on its own, or two invented amounts would explain each other."""
        if value.kind not in ("money", "stock") or value.span < target.span:
            return True
        return value.readings[0] in self._settled or in_sources(self._facts, self._index, value)

    @lazy
    def _ownership(self) -> Ownership:
        return Ownership(self._facts, self._index)
