"""Runs as the TUI lays them out: a grid of scenarios, and one conversation turn by turn."""

from replay.api.scorecards import scorecard
from replay.api.triage import Triage
from replay.compare.outcomes import Outcomes
from replay.compare.scorecard import Scenario, Scorecard
from replay.store import Store
from replay.store.runs import run_names
from replay.triage.comparison import CallPair, Comparison, Step, TurnPair, align, worst_status

__all__ = [
    "CallPair",
    "Comparison",
    "Outcomes",
    "Scenario",
    "Scorecard",
    "Step",
    "TurnPair",
    "compare",
    "ranked_scorecard",
    "worst_status",
]


def compare(triage: Triage, conversation: str, run: str, baseline: str = "") -> Comparison:
    """With the recording, unless a `baseline` run is named."""
    return align(conversation, triage.replayed(run), triage.replayed(baseline) if baseline else None)


def ranked_scorecard(store: Store) -> Scorecard | None:
    """Of every run, if there is one. Scenarios on which candidates differ come first, then those that all fail."""

    def rank(scenario: Scenario) -> tuple[bool, bool, bool]:
        cells = scenario.cells.values()
        return not any(cell.failed for cell in cells), scenario.suspect, not any(cell.undecided for cell in cells)

    if not run_names(store):
        return None
    card = scorecard(store)
    card.grid.sort(key=rank)
    return card
