"""The changes in a test's results that a person may accept."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from replay.conversation import Call
from replay.goldens.golden import Expected
from replay.goldens.layout import rewrite_expected
from replay.goldens.results import GateReport, TurnResult


class Proposal(Struct, frozen=True):
    path: Path
    result: TurnResult
    stable: bool  # every repeat made the same change; otherwise there is no one thing to accept

    def accept(self, results: dict[Call, str] | None = None) -> None:
        """`results` says what the tools would answer to calls that the golden has never seen."""
        supplied = results or {}
        expected = [Expected(item.call, supplied.get(item.call, item.result)) for item in self.result.made]
        rewrite_expected(self.path, self.result.turn, expected)


def proposals(report: GateReport) -> Iterator[Proposal]:
    """A turn that could not be judged to its end proposes nothing."""
    for golden in report.goldens:
        for _, group in groupby(golden.turns, key=lambda turn: turn.turn):
            repeats = list(group)
            changed = [turn for turn in repeats if turn.changes]
            if changed and not any(turn.undecided for turn in repeats):
                yield Proposal(golden.path, changed[0], all(turn.changes == changed[0].changes for turn in repeats))
