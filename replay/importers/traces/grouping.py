"""Find the steps of each conversation: by its id where a step or its trace has one, and else by shared history."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator

from replay.conversation import Message
from replay.importers.traces.steps import Step
from replay.importers.traces.threads import atoms, is_reply

_UNIQUE_ID = 20  # characters; shorter call ids, such as `call_1`, repeat between conversations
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


def conversation_groups(tree: Tree) -> list[list[Step]]:
    """Sets `conversation` on every step that belongs to a named one."""
    named: dict[str, str] = {}
    for step in tree.steps:
        if step.conversation:
            named.setdefault(step.trace, step.conversation)
    inherited = [_named_by(step, tree) or named.get(step.trace, "") for step in tree.steps]
    for step, name in zip(tree.steps, inherited, strict=True):
        step.conversation = name
    links = _link_traces([step for step in tree.steps if step.kind == "model" and not step.conversation])
    groups: defaultdict[tuple[str, str], list[Step]] = defaultdict(list)
    for step in tree.steps:
        groups[step.conversation, "" if step.conversation else links.get(step.trace, step.trace)].append(step)
    return list(groups.values())


def _named_by(step: Step, tree: Tree) -> str:
    """A sub-agent may give itself an id of its own, so the tool call that it serves decides."""
    line = [step, *tree.ancestors(step)]
    outermost_tool = max((place for place, each in enumerate(line) if each.kind == "tool"), default=0)
    return next((each.conversation for each in line[outermost_tool:] + line if each.conversation), "")


def _link_traces(steps: list[Step]) -> dict[str, str]:
    """For each trace, the first trace of the conversation that it continues."""
    links: dict[str, str] = {}
    tips: dict[str, bytes] = {}  # by first trace: where its history now ends
    ending_at: defaultdict[bytes, dict[str, frozenset[str]]] = defaultdict(dict)  # first traces, with their call ids
    asked: dict[tuple[bytes, frozenset[str]], str] = {}
    responses: dict[str, str] = {}
    made_in: dict[str, str] = {}  # by call id
    for step in steps:
        digests = _digests(step.inputs + step.outputs)
        request = [atom for atom, _ in atoms(step.inputs)]
        ids = _call_ids(step.inputs)
        repeat = digests[len(request)], ids
        if step.trace not in links:
            earlier = next((ending_at[d] for d in digests[len(request) : 0 : -1] if ending_at.get(d)), {})
            same_calls = next((trace for trace, theirs in earlier.items() if theirs <= ids), None)
            # Two users may say and hear the same, but their calls' ids differ.
            retried = asked.get(repeat) if ids and any(map(is_reply, request)) else None
            found = responses.get(step.previous_response) or same_calls or retried or next(iter(earlier), None)
            window = next((made_in[call] for call in sorted(ids) if call in made_in), None)
            links[step.trace] = found or window or step.trace
        trace = asked[repeat] = links[step.trace]
        if step.response:
            responses[step.response] = trace
        made_in |= {call: trace for call in _call_ids(step.outputs) if len(call) >= _UNIQUE_ID}
        if trace in tips and tips[trace] in digests:
            ending_at[tips[trace]].pop(trace, None)
        tips[trace] = digests[-1]
        ending_at[digests[-1]][trace] = ids | _call_ids(step.outputs)
    return links


def _call_ids(messages: list[Message]) -> frozenset[str]:
    return frozenset(call.id for message in messages for call in message.calls if call.id)


def _digests(messages: list[Message]) -> list[bytes]:
    digests = [b""]
    for atom, _ in atoms(messages):
        digests.append(hashlib.sha256(digests[-1] + repr(atom).encode()).digest())
    return digests
