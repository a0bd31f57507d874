"""Turn spans that come late, out of order and twice into stored conversations.

Everything that is known between two arrivals is in the store, so a restart loses nothing.
"""

import pickle
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice

from msgspec.structs import replace

from replay.api.assembling import Arrival, Assembly, arrivals, assemble
from replay.api.intake import Intake
from replay.api.receipts import Receipt
from replay.checking import Checked
from replay.conversation import Conversation, exchanges, short_hash
from replay.importers.gaps import add_gap
from replay.importers.traces.spans import Span
from replay.importers.traces.ties import Tie, name_tie
from replay.store import Store
from replay.store import spans as stored
from replay.store.revisions import superseded
from replay.text import count

ON_THE_WAY = "more of its spans may be on the way"

_BATCH = 32  # bundles in one transaction
_LONG_BUNDLE = 60  # spans; a longer one is not assembled again for each arrival
_DELAY_SECONDS = 2.0  # after which `catch_up` assembles a bundle that is long, or was handed out and not filed
_REMEMBERED_BYTES = 32 * 2**20

Job = tuple[stored.Bundle, set[str]]  # what `assemble` takes


@dataclass(frozen=True)
class Waiting:
    """For how many seconds a finding is held back."""

    settle: float = 6.0  # after the last span of a complete conversation; exporters send a batch every 5 s
    patience: float = 60.0  # at most


class Inbox:
    """`receive` does everything. To assemble in other processes, `deposit`, and `file` what its jobs came to."""

    def __init__(self, intake: Intake, waiting: Waiting | None = None, *, watched: bool = False) -> None:
        """`watched` spans come from files, and not from an exporter."""
        self._intake, self._waiting, self._remembered = intake, waiting or Waiting(), _Remembered()
        self._watched = watched

    def resume(self, store: Store, now: float) -> None:
        """After a stop, exporters get the time to send again what they could not deliver."""
        stored.put_off_all(store, now + self._waiting.settle, watched=self._watched)

    def receive(self, receipt: Receipt, spans: Iterable[Span], now: float) -> None:
        """Store the spans, and their conversations as they now stand."""
        with receipt.store.writing():
            for number in _save(receipt.store, arrivals(spans), now, self._watched):
                stored.assemble_by(receipt.store, number, now)
        self.catch_up(receipt, now)

    def deposit(self, store: Store, arrived: list[Arrival], now: float) -> list[Job]:
        """Store the spans, and what was assembled of them. If a job is never filed, `catch_up` does it."""
        ready = {arrival.alone.digest: arrival.alone for arrival in arrived if arrival.alone}
        with store.writing():
            jobs = [self._job(store, number, now) for number in _save(store, arrived, now, self._watched)]
            done = [replace(ready[b.digest], bundle=b.number) for b, _ in jobs if b.digest in ready]
            merged = self.file(Receipt(store, self._intake.check), done, now)
            return [job for job in jobs if job[0].digest not in ready] + merged

    def file(self, receipt: Receipt, assemblies: Iterable[Assembly], now: float) -> list[Job]:
        """Store the conversations. Returns the jobs of bundles that have turned out to continue others."""
        store, merged = receipt.store, []
        with store.writing():
            for assembly in assemblies:
                if stored.is_due(store, assembly.bundle):
                    bundle, given_up = self._job(store, assembly.bundle, now)
                    if assembly.stands_for(bundle, given_up) and not self._file(receipt, bundle, assembly, now):
                        merged.append(bundle.number)
            return [self._job(store, number, now) for number in merged if stored.is_due(store, number)]

    def catch_up(self, receipt: Receipt, now: float) -> None:
        """Assemble what has new spans, and show the findings whose time has come."""
        store = receipt.store
        due = partial(stored.due_bundle, store, now, watched=self._watched)
        while due():
            with store.writing():
                for number in islice(iter(due, None), _BATCH):
                    job = self._job(store, number, now)
                    assembly = self._remembered.pop(number)
                    if not (assembly and assembly.stands_for(*job)):
                        assembly = assemble(self._intake, *job)
                    self._file(receipt, job[0], assembly, now)

    def judge_again(self, store: Store, key: str, now: float) -> bool:
        """Have `catch_up` judge a conversation whose spans still wait. False for any other."""
        with store.writing():
            if number := stored.waiting_bundle_of(store, key):
                stored.assemble_by(store, number, now)
        return bool(number)

    def _job(self, store: Store, number: int, now: float) -> Job:
        bundle = stored.load_bundle(store, number)
        return bundle, {trace for trace, last in bundle.received.items() if last + self._waiting.patience <= now}

    def _file(self, receipt: Receipt, bundle: stored.Bundle, assembly: Assembly, now: float) -> bool:
        """False if the bundle has taken in another, and so must be assembled again."""
        store = receipt.store
        if _merge(store, bundle.number, assembly.ties):
            stored.assemble_by(store, bundle.number, now + _DELAY_SECONDS)
            return False
        pickled = pickle.dumps(assembly)  # before any finding is withheld
        calls = (made for conversation, _ in assembly.judged for made in exchanges(conversation.messages))
        complete = not assembly.awaited and all(made.result is not None for made in calls)
        hold = _Hold(bundle, self._waiting, now, complete=complete)
        earlier, bundle.stored = bundle.stored, []
        current = {conversation.id for conversation, _ in assembly.judged}
        for judged in assembly.judged:
            own = {revision.key for revision in earlier + bundle.stored}
            conversation, checked, joined = receipt.completed(*judged, beside=own, growing=True)
            hold.withhold(conversation, checked)
            replaced = superseded(conversation, earlier, current) + joined
            bundle.stored.append(receipt.keep(conversation, checked, replaced))
        for fault in assembly.faults:
            if hold.releases(fault.source, fault.reason):
                receipt.keep_unreadable(fault)
        bundle.raised = hold.raised
        untied = assembly.awaited if assembly.judged and not assembly.named else ()
        deadlines = hold.deadlines + [bundle.received[trace] + self._waiting.patience for trace in untied]
        stored.save_bundle(store, bundle, [tie.own for tie in assembly.ties], min(deadlines, default=None))
        if hold.deadlines:
            self._remembered.put(bundle.number, pickled)
        return True


class _Remembered:
    """The last assemblies with findings held back, so that showing those needs no second check."""

    def __init__(self) -> None:
        self._pickled: dict[int, bytes] = {}
        self._size = 0

    def put(self, bundle: int, pickled: bytes) -> None:
        self._take(bundle)
        self._pickled[bundle] = pickled
        self._size += len(pickled)
        while self._size > _REMEMBERED_BYTES:
            self._take(next(iter(self._pickled)))

    def pop(self, bundle: int) -> Assembly | None:
        return pickle.loads(pickled) if (pickled := self._take(bundle)) else None

    def _take(self, bundle: int) -> bytes:
        pickled = self._pickled.pop(bundle, b"")
        self._size -= len(pickled)
        return pickled


class _Hold:
    """Which findings of one assembly may be shown. One that has been shown stays, for as long as it is raised."""

    def __init__(self, bundle: stored.Bundle, waiting: Waiting, now: float, *, complete: bool) -> None:
        self._before, self._patience, self._now = bundle.raised, waiting.patience, now
        self._settled = max(bundle.received.values(), default=0) + waiting.settle if complete else float("inf")
        self.raised: dict[str, float] = {}
        self.deadlines: list[float] = []

    def releases(self, *identity: object) -> bool:
        name = short_hash(*identity)
        since = self._before.get(name, self._now)
        deadline = min(since + self._patience, self._settled)
        if released := not since or deadline <= self._now:
            since = 0
        else:
            self.deadlines.append(deadline)
        self.raised[name] = since
        return released

    def withhold(self, conversation: Conversation, checked: Checked) -> None:
        raised, checked.findings = checked.findings, []
        for finding in raised:
            if self.releases(finding.id, finding.kind, finding.quote):
                checked.findings.append(finding)
            else:
                checked.rules[finding.rule].findings -= 1
        if held := len(raised) - len(checked.findings):
            add_gap(conversation, ON_THE_WAY)  # so that an export or a replay does not accuse it either
            checked.unchecked = f"{count(held, 'finding')} held back: {ON_THE_WAY}"


def _save(store: Store, arrived: Iterable[Arrival], now: float, watched: bool) -> list[int]:
    """Returns the bundles to assemble at once."""
    changed = []
    for arrival in arrived:
        bundle = stored.bundle_of(store, arrival.trace) or _bundle_for(store, arrival.conversation)
        stored.hand_to(store, bundle, watched=watched)
        if stored.save_spans(store, bundle, arrival.trace, arrival.spans, now):
            stored.assemble_by(store, bundle, now + _DELAY_SECONDS)
            if stored.count_spans(store, bundle) <= _LONG_BUNDLE + len(arrival.spans):
                changed.append(bundle)
    return list(dict.fromkeys(changed))


def _bundle_for(store: Store, conversation: str) -> int:
    """For a new trace. Assembly would find its name too, but at the cost of a merge."""
    if not conversation:
        return stored.new_bundle(store)
    tie = name_tie(conversation)
    bundle = stored.tied_bundle(store, tie.sought) or stored.new_bundle(store)
    stored.add_ties(store, bundle, [tie.own])
    return bundle


def _merge(store: Store, number: int, ties: list[Tie]) -> bool:
    """Take in one bundle for each tie that has a counterpart. Whether there was any."""
    merged = False
    for tie in ties:
        if other := stored.tied_bundle(store, tie.sought, other_than=number):
            stored.merge_bundles(store, number, other)
            merged = True
    return merged
