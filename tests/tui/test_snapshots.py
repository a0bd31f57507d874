"""`pytest tests/tui --snapshot-update` redraws these."""

from pathlib import Path

import pytest
from replay_tui.app import ReplayApp

from replay.api.ledgers import Entry
from tests.tui.driving import DB, User

NARROW, WIDE = (80, 24), (130, 38)
LEDGER = [
    Entry(1, "done", "succeeded", "search_catalog", ""),
    Entry(4, "consent", "granted", "create_quote", "Quote me 12, please."),
    Entry(5, "done", "failed", "create_quote", "pricing service timed out"),
    Entry(7, "said", "claim", "prepare quote", "I've prepared your quote."),
]
SCREENS = {
    "findings": (NARROW, []),
    "findings-wide-light": (WIDE, ["T"]),
    "false-alarm": (NARROW, ["x", "w"]),
    "replay": (NARROW, ["r"]),
    "help": (NARROW, ["question_mark"]),
    "conversations": (NARROW, ["2", "j"]),
    "runs": (NARROW, ["3"]),
    "diff-stacked": (NARROW, ["d", "right_square_bracket"]),
    "diff-side-by-side": (WIDE, ["d", "right_square_bracket"]),
    "no-store": (NARROW, []),
}


@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, monkeypatch, name):
    monkeypatch.setattr("replay_tui.screens.reading.ledger_of", lambda case, options: LEDGER)
    # The scorecard's wording is tested with `replay report`.
    monkeypatch.setattr("replay_tui.widgets.runs.scorecard_lines", lambda card: [run.name for run in card.runs])
    size, keys = SCREENS[name]

    async def press(pilot):
        await User(pilot).settle()
        await User(pilot).press(*keys)

    assert snap_compare(ReplayApp(Path("none.db") if name == "no-store" else DB), terminal_size=size, run_before=press)
