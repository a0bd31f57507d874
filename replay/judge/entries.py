"""One candidate's answer to one turn, and the part of it that a rubric may see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from replay.contract import Contract
from replay.conversation import Conversation, Message
from replay.engine.judging import transcript
from replay.engine.results import ReplayedTurn, Run
from replay.findings import Span
from replay.judge.rubrics import DIALOGUE, GROUNDING, WITHHELD, Rubric
from replay.language.sentences import sentences
from replay.ledger import Ledger
from replay.ledger.facts.stated_attributes import judge_attributes
from replay.ledger.facts.stated_values import judge_values

_NOT_ABOUT_CONTENT = ("wrong-language", "bad-format", "invariant")  # their findings span a whole reply


@dataclass
class Entry:
    run: Run
    turn: ReplayedTurn
    ledger: Ledger  # of the conversation as the candidate had it, to the end of this answer

    @property
    def history(self) -> list[Message]:
        return self.ledger.messages[: self.turn.start]

    @cached_property
    def replies(self) -> dict[int, str]:
        answer = enumerate(self.turn.candidate.messages, self.turn.start)
        return {index: message.text for index, message in answer if message.role == "assistant" and message.text}

    def open_spans(self, rubric: Rubric) -> dict[int, list[Span]]:
        """For each reply, the runs of sentences that code has not decided."""
        spans: dict[int, list[Span]] = {}
        for index, text in self.replies.items():
            decided = [] if rubric is DIALOGUE else self._decided(index, rubric)
            runs = spans[index] = list[Span]()
            adjacent = False
            for start, end in sentences(text):
                is_open = not any(first < end and start < last for first, last in decided)
                if is_open:
                    runs.append((runs.pop()[0] if adjacent else start, end))
                adjacent = is_open
        return spans

    def shown(self, rubric: Rubric) -> str | None:
        """None where code has left nothing to judge."""
        spans = self.open_spans(rubric)
        if not any(spans.values()):
            return None
        return "\n".join(_with_gaps(self.replies[index], runs) for index, runs in spans.items())

    def verified(self) -> list[str]:
        """The values and attributes that code has traced to a source."""
        judged = [*judge_values(self.ledger), *judge_attributes(self.ledger)]
        sound = (one for one in judged if one.message in self.replies and not one.fault and one.type.endswith("fact"))
        return list(dict.fromkeys(self.replies[one.message][slice(*one.span)] for one in sound))

    def _decided(self, index: int, rubric: Rubric) -> list[Span]:
        """What a rule has flagged; for grounding, also the claims of action, which were held against the calls."""
        answer = self.turn.candidate
        flagged = [
            f.span for f in answer.findings if f.message == index and f.span and f.rule not in _NOT_ABOUT_CONTENT
        ]
        if rubric is not GROUNDING or "false-claim" not in answer.rules:
            return flagged
        return flagged + [
            said.act.span for said in self.ledger.said if (said.message, said.act.kind) == (index, "claim")
        ]


def entries_of(
    run: Run, turns: Sequence[ReplayedTurn], conversation: Conversation, contract: Contract
) -> Iterator[Entry]:
    """`turns` are the run's in this conversation, in order."""
    for turn in turns:
        earlier = [other for other in turns if other.repeat == turn.repeat and other.turn < turn.turn]
        messages = transcript(conversation, [*earlier, turn] if run.mode == "conversation" else [turn])
        yield Entry(run, turn, Ledger(replace(conversation, messages=messages, journal=None), contract))


def _with_gaps(text: str, runs: list[Span]) -> str:
    pieces, position = [], 0
    for start, end in [*runs, (len(text), len(text))]:
        pieces += [WITHHELD if text[position:start].strip() else "", text[start:end]]
        position = end
    return " ".join(filter(None, pieces))
