"""One conversation in a run, aligned turn by turn with the recording or with another run."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from replay.compare.calls import ArgumentChange, CallChange
from replay.compare.turns import STATUSES, Status, TurnDiff, diff_turn
from replay.compare.wording import Piece, diff_words
from replay.conversation import Call, exchanges
from replay.engine.results import Answer
from replay.errors import ReplayError
from replay.findings import Finding
from replay.store.labels import Place
from replay.triage.replayed import Replayed

_COMPARED_CHARACTERS = 20_000  # of a reply; comparing words takes quadratic time at worst


@dataclass(frozen=True)
class Step:
    call: Call
    result: str


@dataclass(frozen=True)
class CallPair:
    change: Literal["same", "added", "dropped", "changed"]
    before: Step | None
    after: Step | None
    arguments: tuple[ArgumentChange, ...] = ()


@dataclass(frozen=True)
class TurnPair:
    place: Place
    diff: TurnDiff
    findings_before: list[Finding]
    findings_after: list[Finding]
    calls: list[CallPair]
    wording: list[Piece]


@dataclass(frozen=True)
class Comparison:
    conversation: str
    run: str
    baseline: str  # empty: the recording
    repeats: list[list[TurnPair]]
    unpaired: int  # answers to turns that the baseline did not replay

    def worst(self, turn: int | None = None) -> tuple[int, int]:
        """The repeat and the turn: of all, or of this turn where the run has it."""
        diffs = ((repeat, pair.diff) for repeat, pairs in enumerate(self.repeats) for pair in pairs)
        repeat, diff = min(diffs, key=lambda found: (found[1].turn != turn, STATUSES.index(found[1].status)))
        return repeat, diff.turn


def align(conversation: str, run: Replayed, baseline: Replayed | None = None) -> Comparison:
    """Where the baseline has fewer repeats, they are used in rotation."""
    if baseline and not run.run.poses_same_turns_as(baseline.run):
        raise ReplayError(f"{baseline.run.name} and {run.run.name} were given different injections, and do not pair")
    repeats: dict[int, list[TurnPair]] = {}
    unpaired = 0
    theirs = baseline.turns_of(conversation) if baseline else []
    for turn in run.turns_of(conversation):
        rivals = [rival.candidate for rival in theirs if rival.turn == turn.turn]
        if baseline and not rivals:
            unpaired += 1
            continue
        before = rivals[turn.repeat % len(rivals)] if rivals else turn.recorded
        diff = diff_turn(turn, before)
        calls = list(_pair_calls(_steps(before), _steps(turn.candidate), diff.calls))
        wording = diff_words(_clipped(diff.text_before), _clipped(diff.text_after))
        pair = TurnPair(run.place_of(turn), diff, before.findings, run.findings_of(turn), calls, wording)
        repeats.setdefault(turn.repeat, []).append(pair)
    if not repeats:
        both = f" that {baseline.run.name} has too" if baseline else ""
        raise ReplayError(f"run {run.run.name} has no turn of {conversation}{both}")
    name = baseline.run.name if baseline else ""
    return Comparison(conversation, run.run.name, name, [repeats[repeat] for repeat in sorted(repeats)], unpaired)


def worst_status(pairs: Iterable[TurnPair]) -> Status:
    return min((pair.diff.status for pair in pairs), key=STATUSES.index)


def _clipped(reply: str) -> str:
    more = len(reply) - _COMPARED_CHARACTERS
    return f"{reply[:_COMPARED_CHARACTERS]} [{more:,} more characters]" if more > 0 else reply


def _steps(answer: Answer) -> list[Step]:
    messages = answer.messages
    return [Step(made.call, "" if made.result is None else messages[made.result].text) for made in exchanges(messages)]


def _pair_calls(before: list[Step], after: list[Step], changes: list[CallChange]) -> Iterator[CallPair]:
    """In the order of the baseline's calls, then the added ones."""
    pending = [change for change in changes if change.change == "changed"]
    for old in before:
        name, arguments = old.call.name, old.call.parsed_arguments()
        change = next((change for change in pending if (change.tool, change.before) == (name, arguments)), None)
        if new := _take(after, name, arguments):
            yield CallPair("same", old, new)
        elif change and (new := _take(after, name, change.after)):
            pending.remove(change)
            yield CallPair("changed", old, new, change.arguments)
        else:
            yield CallPair("dropped", old, None)
    yield from (CallPair("added", None, new) for new in after)


def _take(steps: list[Step], name: str, arguments: object) -> Step | None:
    found = next((step for step in steps if (step.call.name, step.call.parsed_arguments()) == (name, arguments)), None)
    if found:
        steps.remove(found)
    return found
