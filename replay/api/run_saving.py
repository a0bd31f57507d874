"""Save a run's turns as they are finished, while conversations may be pruned beside it."""

import time

import msgspec

from replay.engine.results import ReplayedTurn, Run
from replay.findings import RuleCount
from replay.store import Store
from replay.store.conversations import is_stored
from replay.store.runs import run_names, save_turns, start_run, update_run

_SAVE_SECONDS = 1  # turns are saved in batches; the replies behind them are in the cache already


class RunSaver:
    def __init__(self, store: Store, run: Run, planned: dict[str, int]) -> None:
        """`planned` has the number of answers for each conversation."""
        self._store, self._run, self._planned = store, run, planned
        self._counts: dict[bytes, dict[str, RuleCount]] = {}
        self._saved, self._saved_at = 0, time.monotonic()
        self._started = False
        self.turns: list[ReplayedTurn] = []

    def add(self, turn: ReplayedTurn) -> None:
        for answer in (turn.recorded, turn.candidate):  # equal counts are held once; they are most of a turn's memory
            answer.rules = self._counts.setdefault(msgspec.msgpack.encode(answer.rules), answer.rules)
        self.turns.append(turn)
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self._save()

    def finish(self) -> None:
        """What has been pruned is no longer part of the run."""
        with self._store.writing():
            self._save()
            pruned = {key for key in self._planned if not is_stored(self._store, key)}
            self.turns = [turn for turn in self.turns if turn.conversation not in pruned]
            self._run.planned -= sum(self._planned[key] for key in pruned)
            if pruned and self.turns:
                update_run(self._store, self._run, [])

    def _save(self) -> None:
        store, unsaved = self._store, self.turns[self._saved :]
        with store.writing():
            kept = [turn for turn in unsaved if is_stored(store, turn.conversation)]
            # A run that cannot start leaves an earlier one of its name alone. A prune takes a run with its last turn.
            if kept and not (self._started and self._run.name in run_names(store)):
                start_run(store, self._run)
                self._started = True
            save_turns(store, self._run.name, kept)
        self._saved, self._saved_at = len(self.turns), time.monotonic()
