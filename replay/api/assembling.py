"""The costly steps of taking in spans. They need no store, so any process can do them."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from replay.api.intake import Intake
from replay.checking import Checked
from replay.conversation import Conversation
from replay.importers import Unreadable
from replay.importers.formats import otlp
from replay.importers.fragments import assembled_so_far
from replay.importers.traces.spans import Span
from replay.importers.traces.ties import Tie, history_ties, name_tie
from replay.store.spans import Bundle, PackedSpan, digest_of, pack


class Assembly(Struct):
    """What the spans of a bundle came to."""

    bundle: int
    digest: bytes
    judged: list[tuple[Conversation, Checked]]
    faults: list[Unreadable]
    ties: list[Tie]
    named: bool
    lacking: set[str]  # traces without their root or another parent
    awaited: set[str]  # those of them that have not been given up

    def stands_for(self, bundle: Bundle, given_up: set[str]) -> bool:
        return self.digest == bundle.digest and self.awaited == self.lacking - given_up


class Arrival(Struct):
    """The spans of one trace that came together."""

    trace: str
    conversation: str  # "" if they name none
    spans: list[PackedSpan]
    alone: Assembly | None = None  # what they come to if no stored span belongs with them


def arrivals(spans: Iterable[Span], intake: Intake | None = None) -> list[Arrival]:
    """With `intake`, a whole trace that opens a conversation is assembled at once, to save a trip to a worker."""
    traces: defaultdict[str, list[Span]] = defaultdict(list)
    for span in spans:
        traces[span.trace].append(span)
    arrived = [Arrival(trace, _name(own), list(map(pack, own))) for trace, own in traces.items()]
    for arrival in arrived:
        own = traces[arrival.trace]
        if intake and not _lacking(own) and otlp.opens_conversation(own):
            bundle = Bundle(0, [], digest_of(body for _, body in arrival.spans), {arrival.trace: 0}, {}, [])
            arrival.alone = _assembly(intake, bundle, own, set())
    return arrived


def assemble(intake: Intake, bundle: Bundle, given_up: set[str]) -> Assembly:
    """`given_up` are the traces whose missing spans are no longer waited for."""
    return _assembly(intake, bundle, bundle.spans(), given_up)


def _assembly(intake: Intake, bundle: Bundle, spans: list[Span], given_up: set[str]) -> Assembly:
    records = list(assembled_so_far(otlp.assemble, spans))
    conversations = [record for record in records if isinstance(record, Conversation)]
    faults = [record for record in records if isinstance(record, Unreadable)]
    judged = []
    for conversation in conversations:
        try:
            judged.append((conversation, intake.check(conversation)))
        except Exception as error:  # or this bundle would stay due, and stop all the others
            faults.append(Unreadable(conversation.source, f"a rule failed on {conversation.id}: {error!r}"))
    lacking = _lacking(spans)
    awaited = lacking - given_up
    ids = [each.id for each in conversations] or map(otlp.conversation_of, spans)
    names = {name for name in ids if name and name not in bundle.received}
    # A root may yet bring the name, so only traces that have theirs are tied by what was said.
    ties = [*map(name_tie, names)] or history_ties(span for span in spans if span.trace not in awaited)
    return Assembly(bundle.number, bundle.digest, judged, faults, ties, bool(names), lacking, awaited)


def _name(spans: list[Span]) -> str:
    names = map(otlp.conversation_of, sorted(spans, key=lambda span: not span.is_root))
    return next(filter(None, names), "")


def _lacking(spans: list[Span]) -> set[str]:
    present = {(span.trace, span.id) for span in spans}
    orphaned = {span.trace for span in spans if span.parent and (span.trace, span.parent) not in present}
    return otlp.unfinished_traces(spans) | orphaned
