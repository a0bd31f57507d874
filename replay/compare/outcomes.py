"""How one candidate did on one turn, over its repeats."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from replay.engine.results import ReplayedTurn
from replay.findings import Verdict, decide

State = Literal["pass", "fail", "flaky", "inconclusive"]


class Outcomes(Struct, frozen=True):
    state: State
    passed: int
    failed: int  # answers with a finding of severity `error`
    undecided: int

    @classmethod
    def of(cls, repeats: Sequence[ReplayedTurn]) -> "Outcomes":
        failed = sum(bool(turn.candidate.errors) for turn in repeats)
        passed = sum(not (turn.candidate.errors or turn.candidate.undecided) for turn in repeats)
        undecided = len(repeats) - failed - passed
        state: State = ("flaky" if passed else "fail") if failed else "inconclusive" if undecided else "pass"
        return cls(state, passed, failed, undecided)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    seen = set(verdicts)
    return decide(failed="fail" in seen, complete=seen == {"pass"})
