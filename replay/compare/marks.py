"""An answer in a few short values: enough to rank a difference without reading either side."""

from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from replay.compare.surplus import surplus
from replay.conversation import short_hash
from replay.engine.results import Answer
from replay.findings import Finding

Status = Literal["regressed", "inconclusive", "fixed", "changed", "reworded", "same"]
STATUSES: tuple[Status, ...] = get_args(Status)  # the worst first


class Marks(NamedTuple):
    faults: str
    undecided: bool
    calls: str
    wording: str

    @classmethod
    def of(cls, answer: Answer) -> "Marks":
        faults = " ".join(sorted(map(fault_of, answer.findings)))
        calls = short_hash(*sorted(call.signature() for call in answer.calls))
        return cls(faults, bool(answer.undecided), calls, short_hash(answer.text))

    def against(self, baseline: "Marks") -> Status:
        signs = self.undecided or baseline.undecided, self.calls != baseline.calls, self.wording != baseline.wording
        return STATUSES[rank(self.faults, baseline.faults, *signs)]


def fault_of(finding: Finding) -> str:
    """The same rule on the same tool is the same fault, however it is worded."""
    return f"{finding.severity}:{short_hash(finding.rule, finding.tool)}"


@lru_cache(maxsize=4096)
def rank(faults: str, baseline_faults: str, undecided: bool, other_calls: bool, other_wording: bool) -> int:
    """The position of the status in `STATUSES`."""
    ours, theirs = faults.split(), baseline_faults.split()
    new, fixed = (
        any(fault.startswith("error") for fault in surplus(*sides, key=str))
        for sides in ((ours, theirs), (theirs, ours))
    )
    return [new, bool(undecided), fixed, bool(other_calls) or ours != theirs, bool(other_wording), True].index(True)
