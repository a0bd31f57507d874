"""Find the steps of each conversation: by its id where a step or its trace has one, and else by shared history."""

import hashlib
from collections.abc import Iterator

from msgspec import Struct

from replay.conversation import Message
from replay.importers.parts import UNIQUE_ID
from replay.importers.piles import Lookup, Pile
from replay.importers.traces.steps import Step
from replay.importers.traces.threads import atoms, is_reply

_DEEPEST = 500  # ancestors followed; parents in a damaged trace may form a loop


class Tree:
    def __init__(self, steps: list[Step]) -> None:
        """A step that was sent twice counts once."""
        self._by_id = {(step.trace, step.id): step for step in steps}
        self.steps = sorted(self._by_id.values(), key=lambda step: step.start)

    def ancestors(self, step: Step) -> Iterator[Step]:
        for _ in range(_DEEPEST):
            if not step.parent or (parent := self._by_id.get((step.trace, step.parent))) is None:
                return
            yield (step := parent)


class _Request(Struct):
    """As much of a model request as tells which conversation it continues."""

    trace: str
    digests: list[str]  # item n stands for the first n atoms of the request and its reply
    asked: int  # how many of those are the request's
    has_replies: bool
    calls_seen: frozenset[str]
    calls_made: frozenset[str]
    response: str
    previous_response: str
    is_open: bool  # another trace may go on from it; not from a failed one that its own trace sends again


class Grouping:
    def __init__(self) -> None:
        self._groups: Pile[Step] = Pile()
        self._unnamed: Pile[list[Step]] = Pile()
        self._requests: Pile[_Request] = Pile()

    def add(self, trace: Tree) -> None:
        """Sets `conversation` on every step that belongs to a named one, and `serves`."""
        for step in trace.steps:
            step.serves = next((each.id for each in trace.ancestors(step) if each.kind == "tool"), "")
        if named := next((step.conversation for step in trace.steps if step.conversation), ""):
            inherited = [_named_by(step, trace) or named for step in trace.steps]
            for step, name in zip(trace.steps, inherited, strict=True):
                step.conversation = name
                self._groups.append(step, (name, ""), step.rank)
        elif trace.steps:
            self._unnamed.append(trace.steps)
            requests = [step for step in trace.steps if step.kind == "model"]
            for step in requests:
                self._requests.append(_request(step, requests[-1]), rank=step.rank)

    def conversations(self) -> Iterator[list[Step]]:
        """Once every trace has been added: the steps of each, in the order of time."""
        links = _link_traces(self._requests.ranked())
        for steps in self._unnamed:
            first_trace = links[steps[0].trace] or steps[0].trace
            for step in steps:
                self._groups.append(step, ("", first_trace), step.rank)
        return self._groups.groups()


def _named_by(step: Step, tree: Tree) -> str:
    """A sub-agent may give itself an id of its own, so the tool call that it serves decides."""
    line = [step, *tree.ancestors(step)]
    outermost_tool = max((place for place, each in enumerate(line) if each.kind == "tool"), default=0)
    return next((each.conversation for each in line[outermost_tool:] + line if each.conversation), "")


def _request(step: Step, last_of_trace: Step) -> _Request:
    asked = [atom for atom, _ in atoms(step.inputs)]
    digests = [""]
    for atom in [*asked, *(atom for atom, _ in atoms(step.outputs))]:
        digests.append(hashlib.sha256(f"{digests[-1]}{atom!r}".encode()).hexdigest()[:32])
    seen, made, has_replies = _call_ids(step.inputs), _call_ids(step.outputs), any(map(is_reply, asked))
    is_open = bool(step.outputs) or step is last_of_trace
    return _Request(
        step.trace, digests, len(asked), has_replies, seen, made, step.response, step.previous_response, is_open
    )


def _link_traces(requests: Iterator[_Request]) -> Lookup:
    """For each trace, the first trace of the conversation that it continues."""
    links, asked, responses = Lookup(), Lookup(), Lookup()
    tips = Lookup()  # by first trace: where its history now ends
    made_in = Lookup()  # by call id
    ending_at: dict[str, dict[str, tuple[str, ...]]] = {}  # first traces, with their call ids
    for request in requests:
        digests, ids = request.digests, request.calls_seen
        repeat = hashlib.sha256(f"{digests[request.asked]}{sorted(ids)}".encode()).hexdigest()
        if not (trace := links[request.trace]):
            ends = [ending_at[d] for d in digests[request.asked : 0 : -1] if d in ending_at]
            earlier = ends[0] if ends else {}
            trace = links[request.trace] = (
                responses[request.previous_response]
                # Two users may say and hear the same, but their calls' ids differ.
                or next((trace for trace, theirs in earlier.items() if ids.issuperset(theirs)), "")
                or next((trace for end in ends for trace, theirs in end.items() if theirs and ids >= set(theirs)), "")
                or (asked[repeat] if ids and request.has_replies else "")  # a retry
                or next(iter(earlier), "")
                or next(filter(None, (made_in[call] for call in sorted(ids))), "")  # a window on the history
                or request.trace
            )
        asked[repeat] = trace
        if request.response:
            responses[request.response] = trace
        for call in request.calls_made:
            if len(call) >= UNIQUE_ID:
                made_in[call] = trace
        if (tip := tips[trace]) in ending_at and tip in digests:
            ending_at[tip].pop(trace, None)
            if not ending_at[tip]:
                del ending_at[tip]
        if request.is_open:
            tips[trace] = digests[-1]
            ending_at.setdefault(digests[-1], {})[trace] = tuple(ids | request.calls_made)
    return links


def _call_ids(messages: list[Message]) -> frozenset[str]:
    made = (call.id for message in messages for call in message.calls)
    return frozenset([*made, *(message.call_id for message in messages)]) - {""}
