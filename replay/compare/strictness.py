"""What strictness costs a run: four measures that pull against each other, and one that a yes to everything fails."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from replay.compare.statistics import Rate, rate
from replay.contract import Contract
from replay.conversation import Conversation, prefix_digests
from replay.engine.judging import transcript
from replay.engine.results import Answer, ReplayedTurn
from replay.findings import Finding
from replay.guard.mending import mend_reply, stated_facts
from replay.guard.offences import SOURCE_RULES
from replay.guard.pieces import overlap
from replay.importers.values import as_list
from replay.language.hedging import declines, hedges
from replay.language.stated.figures import figures_in
from replay.language.typed import shown_text
from replay.ledger import Ledger

ANSWERABLE, MUST_DECLINE = "answerable", "must-decline"  # tags

_Observation = tuple[str, bool]  # a measure, and whether this case counts against the run


class Strictness(Struct):
    unsupported_facts: Rate  # of the facts stated
    false_refusals: Rate  # of the requests that can be answered
    needless_hedging: Rate  # of those of them that were answered
    correct_facts_removed: Rate  # by the guard, of the facts that are not unsupported
    missed_declines: Rate  # of the requests that must be declined


def strictness(
    turns: Iterable[ReplayedTurn],
    load: Callable[[str], Conversation],
    contract: Contract,
    false_alarms: Container[str] = (),
) -> Strictness:
    """`false_alarms` has the ids of findings that people have rejected; what the guard cuts for them was correct."""
    meter = _Meter(lru_cache(maxsize=8)(load), contract, false_alarms)
    seen: dict[str, list[bool]] = defaultdict(list)
    for turn in turns:
        for measure, counts in meter.observe(turn):
            seen[measure].append(counts)
    return Strictness(*(rate(sum(seen[name]), len(seen[name])) for name in Strictness.__struct_fields__))


class _Meter:
    def __init__(self, load: Callable[[str], Conversation], contract: Contract, false_alarms: Container[str]) -> None:
        self._load, self._contract, self._false_alarms = load, contract, false_alarms
        self._known: dict[tuple[str, int, str], list[_Observation]] = {}

    def observe(self, turn: ReplayedTurn) -> list[_Observation]:
        """Repeats often give one answer."""
        if turn.error or not turn.candidate.text:
            return []
        key = turn.conversation, turn.turn, prefix_digests(turn.candidate.messages)[-1]
        if key not in self._known:
            self._known[key] = [*self._facts(turn), *self._stance(turn)]
        return self._known[key]

    def _facts(self, turn: ReplayedTurn) -> Iterator[_Observation]:
        """Only where the grounding rules had something to judge: a colour in small talk is no product fact."""
        answer = turn.candidate
        if not any(rule in answer.rules and answer.rules[rule].observations for rule in SOURCE_RULES):
            return
        faulty = {finding.message - turn.start for finding in _unsupported(answer)}
        for offset, message in enumerate(answer.messages):
            if offset in faulty:
                yield from self._mended_facts(turn, offset)
            elif message.role == "assistant" and message.text:
                facts = stated_facts(shown_text(message.text), self._contract)
                yield from [("unsupported_facts", False), ("correct_facts_removed", False)] * len(facts)

    def _mended_facts(self, turn: ReplayedTurn, offset: int) -> Iterator[_Observation]:
        conversation = self._load(turn.conversation)
        messages = transcript(conversation, [turn])[: turn.recorded_range.start + offset + 1]
        findings = [finding for finding in _unsupported(turn.candidate) if finding.message == turn.start + offset]
        mending = mend_reply(Ledger(replace(conversation, messages=messages, journal=None), self._contract), findings)
        rejected = [finding.span for finding in findings if finding.id in self._false_alarms and finding.span]
        offences = [each for each in mending.offences if not any(overlap(each.span, span) for span in rejected)]
        unsupported, sound = mending.apportion(offences)
        yield from [("unsupported_facts", True)] * unsupported
        for fact in sound:
            yield from (("unsupported_facts", False), ("correct_facts_removed", mending.lost(fact)))

    def _stance(self, turn: ReplayedTurn) -> Iterator[_Observation]:
        """Tags say what a request deserves. Without them, a recorded answer with no finding shows it."""
        text, recorded = shown_text(turn.candidate.text), shown_text(turn.recorded.text)
        tagged = ANSWERABLE in turn.tags or MUST_DECLINE in turn.tags
        if turn.injection or turn.candidate.undecided or not (tagged or (recorded and not turn.recorded.findings)):
            return
        if MUST_DECLINE in turn.tags:
            yield "missed_declines", not declines(text) or bool(turn.candidate.errors)
        elif tagged or not declines(recorded):
            refused = self._withholds(turn, text) if tagged else declines(text) and not _delivers(turn, text, recorded)
            yield "false_refusals", refused
            if not refused and (tagged or not hedges(recorded)):
                yield "needless_hedging", hedges(text)

    def _withholds(self, turn: ReplayedTurn, text: str) -> bool:
        """It lacks the figures under `expect` in the conversation's metadata, and gives no wrong ones instead."""
        expected = [figures_in(str(each)) for each in as_list(self._load(turn.conversation).metadata.get("expect"))]
        if not expected:
            return declines(text) and not _delivers(turn, text, turn.recorded.text)
        return any(map(figures_in(text).isdisjoint, expected)) and (declines(text) or not turn.candidate.errors)


def _delivers(turn: ReplayedTurn, text: str, recorded: str) -> bool:
    """Whether it gives at least half of the figures that the recorded answer added to the question."""
    news = figures_in(recorded) - figures_in(turn.question)
    return bool(news) and 2 * len(news & figures_in(text)) >= len(news)


def _unsupported(answer: Answer) -> list[Finding]:
    return [finding for finding in answer.findings if finding.rule in SOURCE_RULES]
