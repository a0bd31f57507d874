"""What `replay judge` reports."""

from collections import Counter
from typing import Any

from msgspec import Struct, structs

from replay.engine.usage import Usage
from replay.findings import Verdict, decide
from replay.store.judgements import JudgeCost, Judgement


class JudgedRun(Struct):
    run: str
    judgements: list[Judgement]
    overruled: list[Judgement]  # those that a person's label contradicts
    cost: JudgeCost | None  # of its stored verdicts
    candidate_cost: float | None
    unanswered: int  # turns that failed or hold no text, and so were not judged

    def counts(self) -> dict[str, dict[str, int]]:
        counted = Counter[tuple[str, str]]((judgement.rule, judgement.verdict) for judgement in self.judgements)
        counted.update((judgement.rule, "overruled") for judgement in self.overruled)
        names = ("fine", "fault", "discarded", "error", "overruled")
        return {rule: {name: counted[rule, name] for name in names} for rule in sorted({rule for rule, _ in counted})}


class JudgeReport(Struct):
    runs: list[JudgedRun]
    usage: Usage

    @property
    def verdict(self) -> Verdict:
        """Whether the judge did its work. What it found fails nothing."""
        erred = any(judgement.verdict == "error" for run in self.runs for judgement in run.judgements)
        return decide(failed=False, complete=not erred and all(run.judgements for run in self.runs))

    def as_json(self) -> dict[str, Any]:
        runs = [structs.asdict(run) | {"rubrics": run.counts()} for run in self.runs]
        usage = {name: getattr(self.usage, name) for name in ("requests", "cached", "cost", "spent")}
        return {"verdict": self.verdict, "advisory": True, "usage": usage, "runs": runs}
