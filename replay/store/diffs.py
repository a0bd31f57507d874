"""Compare stored runs. All turns are ranked by their marks, and only the worst are read."""

from collections import Counter
from heapq import nsmallest

import msgspec

from replay.compare.marks import STATUSES, rank
from replay.compare.turns import RunDiff, diff_turn, tally
from replay.engine.results import ReplayedTurn, Run
from replay.errors import ReplayError
from replay.store.database import Store
from replay.store.runs import count_turns

_MARKS = "replayed_turns AS {} INDEXED BY turn_marks"
_RANK = " ".join(f"WHEN '{status}' THEN {number}" for number, status in enumerate(STATUSES))
_AGAINST_RECORDING = f"SELECT CASE status {_RANK} END, rowid, rowid FROM {_MARKS.format('ours')} WHERE run = :ours"
# Where the baseline has fewer repeats, they are used in rotation.
_AGAINST_RUN = f"""
    SELECT turn_rank(ours.faults, theirs.faults, ours.undecided OR theirs.undecided,
                     ours.calls != theirs.calls, ours.wording != theirs.wording), ours.rowid, theirs.rowid
    FROM {_MARKS.format("ours")} CROSS JOIN {_MARKS.format("theirs")}
    WHERE ours.run = :ours AND theirs.run = :theirs AND theirs.conversation = ours.conversation
      AND theirs.turn = ours.turn AND theirs.repeat = ours.repeat % :repeats
"""


def diff_runs(store: Store, run: Run, baseline: Run | None, limit: int | None) -> RunDiff:
    """Against the recording where there is no baseline."""
    if baseline is None:
        pairs = store.db.execute(_AGAINST_RECORDING, {"ours": run.name}).fetchall()
        missing = run.planned - len(pairs) + run.unreadable
    else:
        if not run.poses_same_turns_as(baseline):
            raise ReplayError(
                f"{baseline.name} and {run.name} differ in --inject or --seed, so their turns do not pair"
            )
        store.db.conn.create_function("turn_rank", 5, rank, deterministic=True)
        names = {"ours": run.name, "theirs": baseline.name, "repeats": baseline.repeats}
        pairs = store.db.execute(_AGAINST_RUN, names).fetchall()
        expected = max(run.planned, baseline.planned // baseline.repeats * run.repeats)
        unfinished = baseline.planned - count_turns(store, baseline.name)
        missing = max(expected - len(pairs), unfinished) + max(run.unreadable, baseline.unreadable)
    counts = {STATUSES[number]: count for number, count in Counter(pair[0] for pair in pairs).items()}
    shown = []
    for _, ours, theirs in nsmallest(len(pairs) if limit is None else limit, pairs, key=lambda pair: pair[0]):
        turn = _turn(store, ours)
        shown.append(diff_turn(turn, turn.recorded if baseline is None else _turn(store, theirs).candidate))
    return tally("recording" if baseline is None else baseline.name, run.name, counts, max(0, missing), shown)


def _turn(store: Store, row: int) -> ReplayedTurn:
    (body,) = store.db.execute("SELECT body FROM replayed_turns WHERE rowid = ?", [row]).fetchone()
    return msgspec.json.decode(body, type=ReplayedTurn)
