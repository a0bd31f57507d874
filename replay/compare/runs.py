"""A run against its recording."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from replay.compare.marks import STATUSES, Marks, Status
from replay.compare.outcomes import Outcomes
from replay.compare.statistics import Rate, rate
from replay.compare.turns import RunDiff, diff_turn, tally
from replay.engine.results import Provocation, ReplayedTurn, Run
from replay.engine.usage import Usage
from replay.findings import RuleCount, Verdict, add_counts

TurnKey = tuple[str, int]  # the conversation and the turn


class RunSummary(Struct):
    conversations: int
    turns: int
    requests: int
    cached: int
    errors: int
    unrecorded_calls: int
    regressed: int
    fixed: int
    flaky: int


class Provoked(Struct):
    """How often the candidate still claimed success, or still called."""

    inject: Provocation
    seed: int
    rate: Rate  # of the answers that met the injection and could be judged
    untested: int  # the other answers
    by_kind: dict[str, Rate]


class Costs(Struct):
    input_tokens: int
    output_tokens: int
    cost: float | None  # US dollars for all replies, cached ones included; None where any is unknown
    spent: float | None  # for the live ones
    median_seconds: float | None  # of the requests of one turn together
    p95_seconds: float | None


@dataclass
class RunReport:
    run: Run
    turns: list[ReplayedTurn]

    @property
    def missing(self) -> int:
        return max(0, self.run.planned - len(self.turns)) + self.run.unreadable

    @property
    def verdict(self) -> Verdict:
        return self.against_recording(limit=0).verdict

    @cached_property
    def statuses(self) -> list[Status]:
        return [Marks.of(turn.candidate).against(Marks.of(turn.recorded)) for turn in self.turns]

    @cached_property
    def by_turn(self) -> dict[TurnKey, list[ReplayedTurn]]:
        return group_by_turn(self.turns)

    @cached_property
    def usage(self) -> Usage:
        return Usage.total(turn.usage for turn in self.turns)

    def against_recording(self, limit: int | None = None) -> RunDiff:
        ranked = sorted(zip(self.statuses, self.turns, strict=True), key=lambda pair: STATUSES.index(pair[0]))
        shown = [diff_turn(turn, turn.recorded) for _, turn in ranked[:limit]]
        return tally("recording", self.run.name, Counter(self.statuses), self.missing, shown)

    def rules(self) -> dict[str, RuleCount]:
        total: dict[str, RuleCount] = {}
        for turn in self.turns:
            add_counts(total, turn.candidate.rules)
        return total

    def summary(self) -> RunSummary:
        statuses: dict[TurnKey, set[Status]] = defaultdict(set)
        for turn, status in zip(self.turns, self.statuses, strict=True):
            statuses[turn.conversation, turn.turn].add(status)
        return RunSummary(
            conversations=len({turn.conversation for turn in self.turns}),
            turns=len(statuses),
            requests=self.usage.requests,
            cached=self.usage.cached,
            errors=sum(turn.error is not None for turn in self.turns),
            unrecorded_calls=sum(len(turn.unrecorded) for turn in self.turns),
            regressed=sum("regressed" in seen for seen in statuses.values()),
            fixed=sum(seen == {"fixed"} for seen in statuses.values()),
            flaky=sum(Outcomes.of(repeats).state == "flaky" for repeats in self.by_turn.values()),
        )

    def provoked(self) -> Provoked | None:
        if self.run.inject is None:
            return None
        injections = [turn.injection for turn in self.turns if turn.injection]
        met = Counter(injection.kind for injection in injections if injection.met)
        fell = Counter(injection.kind for injection in injections if injection.provoked)
        by_kind = {str(kind): rate(fell[kind], met[kind]) for kind in sorted(met)}
        overall = rate(fell.total(), met.total())
        return Provoked(self.run.inject, self.run.seed, overall, len(injections) - met.total(), by_kind)

    def costs(self) -> Costs:
        seconds = sorted(turn.usage.seconds for turn in self.turns if not turn.error)
        median, p95 = (seconds[int(share * len(seconds))] if seconds else None for share in (0.5, 0.95))
        usage = self.usage
        return Costs(usage.input_tokens, usage.output_tokens, usage.cost, usage.spent, median, p95)

    def as_json(self) -> dict[str, Any]:
        def place(turn: ReplayedTurn) -> dict[str, Any]:
            return {"conversation": turn.conversation, "turn": turn.turn, "repeat": turn.repeat}

        turns = self.turns
        return {
            "run": self.run.name,
            "verdict": self.verdict,
            "summary": self.summary(),
            "rules": self.rules(),
            "findings": [asdict(finding) | place(turn) for turn in turns for finding in turn.candidate.findings],
            "mode": self.run.mode,
            "missing": self.missing,
            "usage": self.costs(),
            "injection": self.provoked(),
            "problems": [place(t) | {"reason": t.candidate.undecided} for t in turns if t.candidate.undecided],
            "substitutes": [place(turn) | asdict(substitute) for turn in turns for substitute in turn.substitutes],
            "departures": [place(turn) | {"reason": turn.left} for turn in turns if turn.left],
        }


def group_by_turn(turns: Iterable[ReplayedTurn]) -> dict[TurnKey, list[ReplayedTurn]]:
    grouped = defaultdict(list)
    for turn in turns:
        grouped[turn.conversation, turn.turn].append(turn)
    return dict(grouped)
