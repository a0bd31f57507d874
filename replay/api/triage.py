"""Work through stored findings.

triage = Triage(store)
worklist = triage.worklist(Query(words="refund"))
triage.verdicts.judge(worklist.first(), "false-alarm", "the refund was made by phone")
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from replay.api.arrivals import Lookout, Topic
from replay.api.checks import CheckOptions, Paths
from replay.api.ledgers import Entry, ledger_view
from replay.errors import ReplayError
from replay.store import Store
from replay.store.conversations import Listed, list_conversations
from replay.store.labels import Judgement, Label, Place
from replay.store.search import matching_spans
from replay.triage.cases import Case, finding_text, message_text, readable, recorded_case
from replay.triage.query import Group, Grouping, Item, Query, Status, find_groups
from replay.triage.replayed import Replayed
from replay.triage.verdicts import Change, Verdicts
from replay.triage.worklist import PAGE, More, Row, Worklist, group_of

__all__ = [
    "PAGE",
    "Case",
    "Change",
    "Group",
    "Grouping",
    "Item",
    "Judgement",
    "Label",
    "Listed",
    "More",
    "Overview",
    "Place",
    "Query",
    "Row",
    "Status",
    "Store",
    "Topic",
    "Triage",
    "Worklist",
    "finding_text",
    "group_of",
    "ledger_of",
    "matching_spans",
    "message_text",
    "open_logs",
    "readable",
]


@dataclass(frozen=True)
class Overview:
    conversations: int
    unchecked: int
    unreadable: int
    first_problem: str = ""  # of logs that were just read


class Triage:
    """One sitting, on one connection. It keeps what `verdicts.undo` needs."""

    def __init__(self, store: Store) -> None:
        self.store = store
        store.db.execute("PRAGMA cache_size = -65536")  # KiB; each letter of a filter reads every finding again
        self.verdicts = Verdicts(store)
        self._lookout = Lookout(store)
        self._runs: dict[str, Replayed] = {}
        self._indexed = ""

    def overview(self) -> Overview:
        tables = "conversations", "conversations WHERE unchecked IS NOT NULL", "unreadable"
        return Overview(*(self.store.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables))

    def worklist(self, query: Query, unwanted: Callable[[], bool] = lambda: False) -> Worklist:
        """A search that becomes `unwanted`, as when the next letter is typed, stops early and lists nothing."""
        if query.run and query.run != self._indexed:
            self.replayed(query.run).index_findings()
            self._indexed = query.run
        return Worklist(self.store, query, find_groups(self.store, query, unwanted))

    def conversations(self, words: str = "", keys: Sequence[str] | None = None, offset: int = 0) -> list[Listed]:
        """A page of them, with or without findings."""
        return list_conversations(self.store, matching=words.strip(), keys=keys, limit=PAGE, offset=offset)

    def case(self, place: Place) -> Case:
        if place.run:
            return self.replayed(place.run).case(place)
        return recorded_case(self.store, place.conversation)

    def runs(self, conversation: str | None = None) -> list[str]:
        """All, or those that replayed this conversation; the oldest first."""
        having = "SELECT 1 FROM replayed_turns WHERE run = name AND conversation = :key"
        sql = f"SELECT name FROM runs WHERE :key IS NULL OR EXISTS ({having}) ORDER BY created"
        return [name for (name,) in self.store.db.execute(sql, {"key": conversation})]

    def replayed(self, run: str) -> Replayed:
        if run not in self._runs:
            self._runs[run] = Replayed(self.store, run)
        return self._runs[run]

    def arrivals(self) -> set[Topic]:
        """What other processes have changed since the last call."""
        if "runs" in (changed := self._lookout.changes()):
            self.forget_runs()
        return changed

    def forget_runs(self) -> None:
        """Read them afresh from now on."""
        self._runs.clear()
        self._indexed = ""


def open_logs(store: Store, paths: Paths, options: CheckOptions) -> tuple[list[str], Overview]:
    """Ingest them, so that verdicts on them are kept. Returns their conversations' keys, and what they came to."""
    from replay.api.storing import ingest

    ingested = ingest(store, paths, options)
    keys, summary = list(dict.fromkeys(ingested.keys)), ingested.report.summary
    unread = (f"{problem.source}: {problem.reason}" for problem in ingested.report.problems if not problem.conversation)
    first_problem = next(unread, "")
    if not keys:
        raise ReplayError(first_problem or "the logs hold no conversation")
    return keys, Overview(len(keys), summary.unchecked, summary.unreadable, first_problem)


def ledger_of(case: Case, options: CheckOptions) -> list[Entry]:
    return ledger_view(case.conversation, options.checker().contract)
