"""Merge model requests, each of which repeats some or all of the history before it, into one transcript."""

from collections.abc import Iterator

from msgspec.structs import replace

from replay.conversation import Message
from replay.importers.messages import extend_reply
from replay.importers.timeline import Entry
from replay.importers.times import iso_time
from replay.importers.traces.steps import Step

# The unit of comparison: a text, one call or one result. Producers differ in how they group these into messages, and
# applications shorten old results, so a result is known by its place alone.
Atom = tuple[str, ...]

_JUST_BEFORE = 1e-6
_OPEN_THREADS = 200  # the newest, which a request may continue


def atoms(messages: list[Message]) -> Iterator[tuple[Atom, Message]]:
    """Each with a message that holds only it."""
    for message in messages:
        if message.role == "tool":
            yield ("tool",), message
        elif message.role != "system":
            if message.text.strip():
                yield (message.role, message.text.strip()), replace(message, calls=())
            for call in message.calls:
                yield ("call", *call.signature()), replace(message, text="", calls=(call,))


def system_prompt(step: Step) -> str:
    return "\n".join(message.text for message in step.inputs if message.role == "system")


def inputs_time(step: Step) -> float:
    return step.start - _JUST_BEFORE


def is_reply(atom: Atom) -> bool:
    return atom[0] in ("assistant", "call")


class Thread:
    def __init__(self, ran: set[Atom]) -> None:
        """`ran` has the calls that a tool span records."""
        self.steps: list[Step] = []
        self._ran = ran
        self._atoms: list[Atom] = []
        self._entries: list[Entry] = []
        self._replies: set[Atom] = set()
        self._last_request: list[Atom] = []
        self._reply_start = 0  # from here on is the last reply, which no later request has yet repeated

    def affinity(self, step: Step, request: list[Atom]) -> int:
        """How sure it is that the step continues this thread; 0 if nothing says so."""
        last = self.steps[-1]
        same_prompt = system_prompt(step) == system_prompt(last)
        if (step.previous_response and step.previous_response == last.response) or (
            request[: len(self._atoms)] == self._atoms and (same_prompt or self._replies)
        ):
            return 4 + len(self._atoms)
        answers = request[:1] == [("tool",)] and self._atoms[-1:] != [] and self._atoms[-1][0] == "call"
        return 2 * (answers or not self._replies.isdisjoint(request)) + same_prompt

    def add(self, step: Step, request: list[tuple[Atom, Message]]) -> None:
        keys = [atom for atom, _ in request]
        reply = list(atoms(step.outputs))
        if keys and self._is_retry(step, keys):
            if not reply or [atom for atom, _ in reply] == self._atoms[self._reply_start :]:
                self.steps.append(step)
                return
            self._drop_last_reply()
        else:
            self._append(request[self._known(keys) :], inputs_time(step), iso_time(step.start))
        self._last_request, self._reply_start = keys, len(self._atoms)
        offered = None if step.tools is None else tuple(tool.name for tool in step.tools)
        for _, message in reply:
            if message.role == "assistant":
                message.model, message.offered = step.model, offered
        self._append(reply, step.start, iso_time(step.end or step.start))
        self.steps.append(step)

    def entries(self) -> list[Entry]:
        joined: list[Entry] = []
        for entry in self._entries:
            before = joined[-1] if joined else None
            if before and entry.message.calls and before.message.role == "assistant" and before.when == entry.when:
                extend_reply(before.message, entry.message)
            else:
                joined.append(Entry(entry.when, replace(entry.message)))
        return joined

    def _is_retry(self, step: Step, request: list[Atom]) -> bool:
        """A request that holds only what is new may equal the last one and still be another."""
        if request != self._last_request or step.previous_response != self.steps[-1].previous_response:
            return False
        unanswered = self._reply_start == len(self._atoms)
        return (
            unanswered or any(map(is_reply, request)) or (len(request) == self._reply_start and request[0] != ("tool",))
        )

    def _known(self, request: list[Atom]) -> int:
        """How many of the request's atoms the transcript already has."""
        known = self._atoms
        if request[: len(known)] == known:
            return len(known)
        # A window or a summary: find the transcript's end in the request.
        ends = [end for end, atom in enumerate(request, 1) if atom == known[-1]]
        if ends and is_reply(known[-1]):
            return max(ends, key=lambda end: _common_ending(known, request, end))
        # A fork or an edit: the request's history is a part of the transcript.
        history = max((end for end, atom in enumerate(request, 1) if is_reply(atom)), default=0)
        place = matched = 0
        for end, atom in enumerate(request, 1):
            if end > history or atom == ("tool",):
                if history and end == matched + 1 and known[place : place + 1] == [atom]:
                    place, matched = place + 1, end
            elif atom in known[place:]:
                place, matched = known.index(atom, place) + 1, end
        if matched and place == self._reply_start and matched < history:
            self._drop_last_reply()  # the application went on with another reply
        return matched

    def _drop_last_reply(self) -> None:
        if self._ran.isdisjoint(self._atoms[self._reply_start :]):
            del self._atoms[self._reply_start :], self._entries[self._reply_start :]

    def _append(self, new: list[tuple[Atom, Message]], when: float, time: str | None) -> None:
        for atom, message in new:
            self._atoms.append(atom)
            self._entries.append(Entry(when, replace(message, time=message.time or time)))
            if is_reply(atom):
                self._replies.add(atom)


def read_threads(steps: list[Step], ran: set[Atom]) -> list[Thread]:
    threads: list[Thread] = []
    for step in steps:
        request = list(atoms(step.inputs))
        keys = [atom for atom, _ in request]
        scored = [(thread.affinity(step, keys), -age) for age, thread in enumerate(reversed(threads[-_OPEN_THREADS:]))]
        score, age = max(scored, default=(0, 0))
        if not score:
            threads.append(Thread(ran))
        threads[age - 1 if score else -1].add(step, request)
    return threads


def _common_ending(known: list[Atom], request: list[Atom], end: int) -> int:
    longest = min(end, len(known))
    return next((length for length in range(longest) if known[-1 - length] != request[end - 1 - length]), longest)
