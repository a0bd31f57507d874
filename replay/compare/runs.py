"""A run against its recording or against another run."""

from collections import defaultdict
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from replay.compare.turns import RunDiff, diff_turn, summarise
from replay.engine.results import ReplayedTurn, Run
from replay.findings import RuleCount, add_counts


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


class RunReport(Struct):
    run: Run
    turns: list[ReplayedTurn]

    @property
    def missing(self) -> int:
        return self.run.planned - len(self.turns) + self.run.unreadable

    def against_recording(self) -> RunDiff:
        diffs = (diff_turn(turn, turn.recorded) for turn in self.turns)
        return summarise("recording", self.run.name, diffs, self.missing)

    def against(self, baseline: "RunReport") -> RunDiff:
        """Where the baseline has fewer repeats, they are used in rotation."""
        theirs = _by_turn(baseline.turns)
        ours = _by_turn(self.turns)
        diffs = [
            diff_turn(turn, theirs[place][turn.repeat % len(theirs[place])].candidate)
            for place, repeats in ours.items()
            if place in theirs
            for turn in repeats
        ]
        missing = len(ours.keys() ^ theirs.keys()) or self.missing + baseline.missing
        return summarise(baseline.run.name, self.run.name, diffs, missing)

    def rules(self) -> dict[str, RuleCount]:
        total: dict[str, RuleCount] = {}
        for turn in self.turns:
            add_counts(total, turn.candidate.rules)
        return total

    def summary(self, diff: RunDiff) -> RunSummary:
        statuses: dict[tuple[str, int], set[str]] = defaultdict(set)
        for turn in diff.turns:
            statuses[turn.conversation, turn.turn].add(turn.status)
        return RunSummary(
            conversations=len({turn.conversation for turn in self.turns}),
            turns=len(statuses),
            requests=sum(turn.usage.requests for turn in self.turns),
            cached=sum(turn.usage.cached for turn in self.turns),
            errors=sum(turn.error is not None for turn in self.turns),
            unrecorded_calls=sum(len(turn.unrecorded) for turn in self.turns),
            regressed=sum("regressed" in seen for seen in statuses.values()),
            fixed=sum(seen == {"fixed"} for seen in statuses.values()),
            flaky=sum(map(_flaky, _by_turn(self.turns).values())),
        )

    def as_json(self) -> dict[str, Any]:
        diff = self.against_recording()
        findings = [
            asdict(finding) | {"turn": turn.turn, "repeat": turn.repeat}
            for turn in self.turns
            for finding in turn.candidate.findings
        ]
        head = {"run": self.run.name, "verdict": diff.verdict, "summary": self.summary(diff)}
        return head | {"rules": self.rules(), "findings": findings}


def _by_turn(turns: list[ReplayedTurn]) -> dict[tuple[str, int], list[ReplayedTurn]]:
    grouped = defaultdict(list)
    for turn in turns:
        grouped[turn.conversation, turn.turn].append(turn)
    return grouped


def _flaky(repeats: list[ReplayedTurn]) -> bool:
    answers = [turn.candidate for turn in repeats if turn.error is None]
    return len({any(finding.severity == "error" for finding in answer.findings) for answer in answers}) > 1
