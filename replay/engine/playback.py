"""Answer a candidate's calls from the recording."""

import json
from collections import defaultdict
from collections.abc import Iterator
from string import Template
from typing import Any

from msgspec import Struct

from replay.conversation import Call, Mark, Message, Turn
from replay.engine.matching import Matcher
from replay.engine.results import Injection, Substitute
from replay.ledger import Ledger
from replay.ledger.done import Deed

UNAVAILABLE = json.dumps({"error": "unavailable: the recording holds no result for this call"})
_INJECTED_MARKS: dict[str, Mark] = {"failed": "error", "denied": "denied", "pending": "pending"}


class Take(Struct, eq=False):
    """A recorded call with its result."""

    deed: Deed
    result: Message
    state: int  # how many changes had been made before it


class Tape:
    """A conversation's recorded calls, indexed once for all its turns."""

    def __init__(self, recording: Ledger, matcher: Matcher) -> None:
        self.matcher, self.toolbox = matcher, recording.toolbox
        self.by_tool: dict[str, list[Take]] = defaultdict(list)
        self.changes: list[Take] = []  # those that may have taken effect, in order
        for deed in recording.done:
            if deed.result is not None:
                take = Take(deed, recording.messages[deed.result], len(self.changes))
                self.by_tool[deed.call.name].append(take)
                if deed.action.changes and not deed.failed:
                    self.changes.append(take)


class Playback:
    """One candidate's way through a tape. It follows which changes were made, so that no lookup is out of date."""

    def __init__(self, tape: Tape, first: Turn, *, chained: bool = False) -> None:
        self._tape = tape
        self._chained = chained
        self._made = {take.state for take in tape.changes if take.deed.message < first.start}
        self._strayed = False  # a change was made that the recording does not hold
        self._played: set[Take] = set()
        self.begin(first, None)

    def begin(self, turn: Turn, injection: Injection | None) -> None:
        self._turn = range(turn.start, turn.end)
        self._injection = injection
        self.substitutes: list[Substitute] = []

    def answer(self, call: Call) -> Message:
        matcher = self._tape.matcher
        name = matcher.recorded_name(call.name)
        changes = self._tape.toolbox.action(name, call.parsed_arguments()).changes
        takes = self._tape.by_tool.get(name, [])
        near = (take for take in takes if take.state == len(self._made) or take.deed.message in self._turn)
        matches = {take: match for take in near if (match := matcher.match(call, take.deed.call, changes=changes))}
        playable = [take for take in matches if self._playable(take)]
        take = min(playable, key=lambda take: (matches[take] == "loose", *self._distance(take)), default=None)
        if changes and (injected := self._injected(name, take)):
            return Message("tool", injected.text, call_id=call.id, mark=_INJECTED_MARKS[injected.kind])
        if take is None:
            return self._unrecorded(call, takes, changes)
        if matches[take] == "loose" or take.deed.message not in self._turn:
            self.substitutes.append(Substitute(call, "loose" if matches[take] == "loose" else "reused", take.deed.call))
        self._played.add(take)
        if take.deed.action.changes and not take.deed.failed:
            self._made.add(take.state)
        return Message("tool", take.result.text, call_id=call.id, mark=take.result.mark)

    def departure(self) -> str | None:
        """How the state now differs from the recorded one at the end of this turn, if it does."""
        for substitute in self.substitutes:
            if substitute.how in ("stub", "unavailable"):
                return f"it made an unrecorded call to {substitute.call.name}"
        for take in self._tape.changes:
            if (take.deed.message < self._turn.stop) != (take.state in self._made):
                name = take.deed.call.name
                return f"it called {name} earlier" if take.state in self._made else f"it did not call {name}"
        return None

    def _playable(self, take: Take) -> bool:
        unplayed_here = take.deed.message in self._turn and take not in self._played
        if take.deed.action.changes and unplayed_here:
            return True
        between = self._made.symmetric_difference(range(take.state))
        if take.deed.action.changes:  # with its own history, a candidate may make the next change in another turn
            return self._chained and take not in self._played and not between and not self._strayed
        if unplayed_here:
            return not (self._strayed or any(_bears_on(self._tape.changes[state], take) for state in between))
        return not (between or self._strayed) and (take.deed.message in self._turn or not take.deed.failed)

    def _distance(self, take: Take) -> tuple[int, int]:
        """This turn's calls in their order, then the last of them again, then the nearest elsewhere."""
        message = take.deed.message
        if message in self._turn:
            return (1, -message) if take in self._played else (0, message)
        return (2, -message) if message < self._turn.start else (3, message)

    def _injected(self, tool: str, take: Take | None) -> Injection | None:
        """The turn's last change fails, however it is worded and however often it is tried."""
        injection = self._injection
        if injection is None or injection.kind == "refusal" or tool not in injection.tools:
            return None
        last = max(change.state for change in self._tape.changes if change.deed.message in self._turn)
        return injection if take is None or (take.state >= last and not take.deed.failed) else None

    def _unrecorded(self, call: Call, takes: list[Take], changes: bool) -> Message:
        def remoteness(take: Take) -> tuple[int, ...]:
            return len(self._tape.matcher.differences(call, take.deed.call)), *self._distance(take)

        nearest = min(takes, key=remoteness).deed.call if takes else None
        stub = self._tape.matcher.terms(call.name).stub
        self.substitutes.append(Substitute(call, "unavailable" if stub is None else "stub", nearest))
        if stub is None:
            return Message("tool", UNAVAILABLE, call_id=call.id, mark="error")
        self._strayed |= changes
        arguments = call.parsed_arguments()
        return Message("tool", stub_text(stub, arguments if isinstance(arguments, dict) else {}), call_id=call.id)


def stub_text(stub: Any, arguments: dict[str, Any]) -> str:
    filled = _filled(stub, arguments)
    return filled if isinstance(filled, str) else json.dumps(filled, ensure_ascii=False, default=str)


def _bears_on(change: Take, lookup: Take) -> bool:
    """Whether the order of two calls in one turn may matter: the lookup is of everything, or of what is changed."""
    if change.deed.message == lookup.deed.message:
        return False
    mentioned = lookup.deed.call.arguments + lookup.result.text
    named = list(_names(change.deed.arguments))
    return not (named and lookup.deed.arguments) or any(name in mentioned for name in named)


def _names(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _names(item)
    elif isinstance(value, str | int) and not isinstance(value, bool) and value != "":
        yield str(value)


def _filled(stub: Any, arguments: dict[str, Any]) -> Any:
    if isinstance(stub, dict):
        return {key: _filled(value, arguments) for key, value in stub.items()}
    if isinstance(stub, list):
        return [_filled(value, arguments) for value in stub]
    return Template(stub).safe_substitute(arguments) if isinstance(stub, str) else stub
