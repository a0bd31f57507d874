"""The terminal UI. It draws what `replay.api` returns, and holds no logic of its own."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from replay.api.checks import CheckOptions


def launch(db: Path, paths: Sequence[str], options: CheckOptions) -> None:
    # The libraries' objects never die. Left to the collector, they slow the start and later stall a key.
    gc.disable()
    os.environ.setdefault("TEXTUAL_FPS", "120")  # a key may take three frames: the list, the transcript, the ledger
    from replay_tui.app import ReplayApp

    app = ReplayApp(db, paths, options)
    gc.freeze()
    gc.set_threshold(4000, 3, 200)  # brief collections; the other commands' rare ones take as long as a key may
    gc.enable()
    sys.setswitchinterval(0.0005)  # so that a busy worker does not hold up a key
    if failure := app.run():
        raise failure
    if app.return_code:
        raise SystemExit(2)
