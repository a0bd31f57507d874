"""Turn spans that come late, out of order and twice into stored conversations.

Everything that is known between two arrivals is in the store, so a restart loses nothing.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from replay.api.intake import Intake, Receipt
from replay.checking import Checked
from replay.conversation import Conversation, exchanges, short_hash
from replay.importers import Unreadable
from replay.importers.formats import otlp
from replay.importers.fragments import assembled_so_far
from replay.importers.gaps import add_gap
from replay.importers.traces.spans import Span
from replay.importers.traces.ties import Tie, history_ties, name_tie
from replay.store import Store
from replay.store import spans as stored
from replay.store.revisions import superseded
from replay.text import count

ON_THE_WAY = "more of its spans may be on the way"

_BATCH = 32  # bundles in one transaction
_LONG_BUNDLE = 60  # spans; a longer one is not assembled again for each arrival
_LONG_BUNDLE_SECONDS = 2.0


@dataclass(frozen=True)
class Waiting:
    """For how many seconds a finding is held back."""

    settle: float = 6.0  # after the last span of a complete conversation; exporters send a batch every 5 s
    patience: float = 60.0  # at most


class Inbox:
    def __init__(self, intake: Intake, waiting: Waiting | None = None) -> None:
        self._intake, self._waiting = intake, waiting or Waiting()

    def resume(self, store: Store, now: float) -> None:
        """After a stop, exporters get the time to send again what they could not deliver."""
        stored.put_off_all(store, now + self._waiting.settle)

    def receive(self, receipt: Receipt, spans: Iterable[Span], now: float) -> None:
        """Store the spans, and their conversations as they now stand."""
        store = receipt.store
        traces: defaultdict[str, list[Span]] = defaultdict(list)
        for span in spans:
            traces[span.trace].append(span)
        with store.writing():
            for trace, own in traces.items():
                bundle = stored.bundle_of(store, trace) or _bundle_for(store, own)
                if stored.save_spans(store, bundle, own, now):
                    is_long = stored.count_spans(store, bundle) > _LONG_BUNDLE + len(own)
                    stored.assemble_by(store, bundle, now + is_long * _LONG_BUNDLE_SECONDS)
        self.catch_up(receipt, now)

    def catch_up(self, receipt: Receipt, now: float) -> None:
        """Assemble what has new spans, and show the findings whose time has come."""
        store = receipt.store
        while stored.due_bundle(store, now):
            with store.writing():
                for number in islice(iter(lambda: stored.due_bundle(store, now), None), _BATCH):
                    self._assemble(receipt, number, now)

    def _assemble(self, receipt: Receipt, number: int, now: float) -> None:
        store = receipt.store
        while True:
            bundle = stored.load_bundle(store, number)
            awaited = self._awaited_traces(bundle, now)
            conversations, faults = _read(bundle.spans)
            ids = [each.id for each in conversations] or map(otlp.conversation_of, bundle.spans)
            named = {name for name in ids if name and name not in bundle.received}
            # A root may yet bring the name, so only traces that have theirs are tied by what was said.
            ties = [*map(name_tie, named)] or history_ties(span for span in bundle.spans if span.trace not in awaited)
            if not _merge(store, number, ties):
                break
        complete = not awaited and all(made.result is not None for c in conversations for made in exchanges(c.messages))
        hold = _Hold(bundle, self._waiting, now, complete=complete)
        earlier, bundle.stored = bundle.stored, []
        current = {conversation.id for conversation in conversations}
        for conversation in conversations:
            try:
                checked = self._intake.check(conversation)
            except Exception as error:  # or this bundle would stay due, and stop all the others
                faults.append(Unreadable(conversation.source, f"a rule failed on {conversation.id}: {error!r}"))
                continue
            hold.withhold(conversation, checked)
            bundle.stored.append(receipt.keep(conversation, checked, superseded(conversation, earlier, current)))
        for fault in faults:
            if hold.releases(fault.source, fault.reason):
                receipt.keep_unreadable(fault)
        bundle.raised = hold.raised
        untied = awaited.values() if conversations and not named else ()
        stored.save_bundle(store, bundle, [tie.own for tie in ties], min([*hold.deadlines, *untied], default=None))

    def _awaited_traces(self, bundle: stored.Bundle, now: float) -> dict[str, float]:
        """Those that lack their root or another parent, each with the time when it is given up."""
        present = {(span.trace, span.id) for span in bundle.spans}
        lacking = otlp.unfinished_traces(bundle.spans)
        lacking |= {span.trace for span in bundle.spans if span.parent and (span.trace, span.parent) not in present}
        deadlines = {trace: bundle.received[trace] + self._waiting.patience for trace in lacking}
        return {trace: deadline for trace, deadline in deadlines.items() if deadline > now}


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


def _bundle_for(store: Store, spans: list[Span]) -> int:
    """For a new trace. Assembly would find its name too, but at the cost of a merge."""
    names = map(otlp.conversation_of, sorted(spans, key=lambda span: not span.is_root))
    if not (name := next(filter(None, names), "")):
        return stored.new_bundle(store)
    tie = name_tie(name)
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


def _read(spans: list[Span]) -> tuple[list[Conversation], list[Unreadable]]:
    records = list(assembled_so_far(otlp.assemble, spans))
    return [r for r in records if isinstance(r, Conversation)], [r for r in records if isinstance(r, Unreadable)]
