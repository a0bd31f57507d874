"""A run, laid out for triage. The judge's findings stand beside those of the rules."""

from collections import defaultdict

import msgspec
from msgspec.structs import replace

from replay.engine.attempt import Attempt
from replay.engine.results import ReplayedTurn
from replay.errors import ReplayError
from replay.findings import Finding
from replay.store import Store
from replay.store.conversations import load_conversation
from replay.store.findings import insert_findings
from replay.store.judgements import load_judgements
from replay.store.labels import Place, labels_at, verdicts
from replay.store.runs import load_run, load_turns
from replay.triage.cases import Case
from replay.triage.query import RUN_FINDINGS


class Replayed:
    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self.run = load_run(store, name)
        self.advice: dict[Place, list[Finding]] = defaultdict(list)
        judgements = load_judgements(store, name)
        self.advised_rules = {judged.rule for judged in judgements}
        for judged in judgements:
            if judged.finding:
                place = Place(judged.conversation, name, judged.turn, judged.repeat)
                self.advice[place].append(replace(judged.finding, kind=f"advisory, by {judged.model}"))

    def place_of(self, turn: ReplayedTurn) -> Place:
        return Place(turn.conversation, self.run.name, turn.turn, turn.repeat)

    def findings_of(self, turn: ReplayedTurn) -> list[Finding]:
        return [*turn.candidate.findings, *self.advice.get(self.place_of(turn), ())]

    def turns_of(self, conversation: str) -> list[ReplayedTurn]:
        rows = self._store.db.execute(
            "SELECT body FROM replayed_turns WHERE run = ? AND conversation = ? ORDER BY turn, repeat",
            [self.run.name, conversation],
        )
        return [msgspec.json.decode(body, type=ReplayedTurn) for (body,) in rows]

    def case(self, place: Place) -> Case:
        chain = [t for t in self.turns_of(place.conversation) if t.repeat == place.repeat and t.turn <= place.turn]
        if not chain or chain[-1].turn != place.turn:
            raise ReplayError(f"run {place.run} no longer has this answer")
        own_history = self.run.mode == "conversation"
        attempt = Attempt(
            self.run, load_conversation(self._store, place.conversation), chain if own_history else chain[-1:]
        )
        findings, labels = self.findings_of(attempt.turn), labels_at(self._store, place)
        return Case(place, attempt.seen(), findings, labels, attempt.turn.candidate.undecided, attempt)

    def find(self, finding_id: str) -> tuple[Case, Finding] | None:
        """Repeats that answer alike share an id; this is the first."""
        sql = "SELECT conversation FROM replayed_turns WHERE run = ? AND instr(body, ?)"
        keys = [key for (key,) in self._store.db.execute(sql, [self.run.name, f'"id":"{finding_id}"'])]
        keys += [place.conversation for place, advice in self.advice.items() if any(f.id == finding_id for f in advice)]
        for turn in (turn for key in dict.fromkeys(keys) for turn in self.turns_of(key)):
            for finding in self.findings_of(turn):
                if finding.id == finding_id:
                    return self.case(self.place_of(turn)), finding
        return None

    def worst(self, *, conversation: str | None = None, rule: str | None = None) -> tuple[Case, Finding] | None:
        """The first error, or else the first warning, that is no false alarm."""
        labels = verdicts(self._store, self.run.name)
        turns = load_turns(self._store, self.run.name) if conversation is None else self.turns_of(conversation)
        standing = [
            (self.place_of(turn), finding)
            for turn in turns
            for finding in self.findings_of(turn)
            if rule in (None, finding.rule) and labels.get((self.place_of(turn), finding.id)) != "false-alarm"
        ]
        if not standing:
            return None
        place, finding = min(standing, key=lambda found: found[1].severity != "error")
        return self.case(place), finding

    def index_findings(self) -> None:
        """Put them where a query on a run looks, in place of another run's. The table ends with the connection."""
        db = self._store.db
        db.executescript(f"""
            DROP TABLE IF EXISTS {RUN_FINDINGS};
            CREATE TABLE {RUN_FINDINGS} AS SELECT *, 0 AS turn, 0 AS repeat FROM findings LIMIT 0;
            CREATE INDEX temp.run_finding_numbers ON run_findings (number);
            CREATE INDEX temp.run_finding_places ON run_findings (conversation, turn);
        """)
        with db.conn:
            for turn in reversed(load_turns(self._store, self.run.name)):
                columns = {"turn": turn.turn, "repeat": turn.repeat, "model": self.run.candidate}
                insert_findings(self._store, RUN_FINDINGS, turn.conversation, self.findings_of(turn), **columns)
            db.execute(f"UPDATE {RUN_FINDINGS} SET number = rowid")
