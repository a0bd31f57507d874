"""Put the messages of two parts of a conversation in one order, each once."""

import heapq
from collections import defaultdict
from collections.abc import Hashable
from itertools import groupby

from msgspec.structs import replace

from replay.conversation import Exchange, Message, exchanges
from replay.importers.parts import UNIQUE_ID


def weave(earlier: list[Message], later: list[Message], *, traced: bool) -> list[Message]:
    """A copy has the same content, and the same time or unique call id, or is history that a request repeats."""
    old, new = (recalled(earlier, later), recalled(later, earlier)) if traced else (set(), set())
    places: defaultdict[Hashable, list[int]] = defaultdict(list)
    for index, message in enumerate(earlier):
        places[content(message)].append(index)

    def is_copy(index: int, position: int) -> bool:
        if 0 < index == reached and 0 in new and _is_speech(later[position]):
            return True  # the history goes on, though a tool span has moved its times
        first, second = _time(earlier[index]), _time(later[position])
        return (
            first == second
            or bool(_unique_ids(later[position]))
            or (index in old if first > second else position in new)
        )

    woven: list[Message] = []
    added: list[Message] = []
    reached = 0
    for position, message in enumerate(later):
        copy = next((i for i in places[content(message)] if i >= reached and is_copy(i, position)), None)
        if copy is None:
            added.append(message)
        else:
            original = _original(earlier[copy], message)
            # A tool span precedes the request that repeats an older reply, and still ran after that reply.
            ran_later = [each for each in added if not _is_speech(each) and _time(each) > _time(original)]
            held = added if added == ran_later and _is_speech(original) and position not in new else []
            woven += [*heapq.merge(earlier[reached:copy], [] if held else added, key=_time), original]
            added, reached = held, copy + 1
    woven += heapq.merge(earlier[reached:], added, key=_time)
    return _without_stray_runs(woven) if traced else woven


def content(message: Message) -> Hashable:
    """Applications shorten old results, so a result is known by its call where that has a unique id."""
    if message.role == "tool":
        return message.call_id, "" if _unique_ids(message) else message.text
    return message.role, message.text.strip(), *((call.id, call.signature()) for call in message.calls)


def recalled(messages: list[Message], others: list[Message]) -> set[int]:
    """The history that a request repeated. It bears the request's time, or leads up to a call that `others` made."""
    found: set[int] = set()
    spoken = [index for index, message in enumerate(messages) if message.role != "tool"]
    for _, same_time in groupby(spoken, lambda index: messages[index].time):
        run = list(same_time)
        if asked := [index for index in run if messages[index].role == "user"]:
            last, following = messages[run[-1]], messages[run[-1] + 1 : run[-1] + 2]
            ends_in_history = not last.model and [last.role, *(each.role for each in following)] == ["assistant"] * 2
            found.update(range(run[0], run[-1] + 1 if ends_in_history else asked[-1]))
    made = {call_id for message in others for call_id in _unique_ids(message)}
    repeats = (index for index, message in enumerate(messages) if not message.model and made & _unique_ids(message))
    return found.union(range(max(repeats, default=0)))


def _time(message: Message) -> str:
    return message.time or ""


def _is_speech(message: Message) -> bool:
    return message.role != "tool" and not message.calls


def _unique_ids(message: Message) -> set[str]:
    return {call_id for call_id in (message.call_id, *(call.id for call in message.calls)) if len(call_id) >= UNIQUE_ID}


def _original(one: Message, copy: Message) -> Message:
    """The earlier record has the true time and the whole result."""
    first, second = (copy, one) if "" < _time(copy) < _time(one) else (one, copy)
    return replace(first, text=first.text or second.text, mark=first.mark or second.mark)


def _without_stray_runs(messages: list[Message]) -> list[Message]:
    """A tool span that came apart from its request has become a call of its own, beside the one that it ran."""
    made = exchanges(messages)
    dropped: set[int] = set()
    for run in (each for each in made if _is_bare(messages[each.message])):
        others = (each for each in made if each is not run and each.message not in dropped)
        calls = (each for each in others if _ran_for(run, each, messages))
        if call := max(calls, key=lambda each: each.call.signature() == run.call.signature(), default=None):
            dropped.add(run.message)
            if call.result is not None and run.result is not None:
                answer = messages[call.result]
                messages[call.result] = replace(answer, mark=answer.mark or messages[run.result].mark)
                dropped.add(run.result)
    return [message for index, message in enumerate(messages) if index not in dropped]


def _is_bare(message: Message) -> bool:
    return len(message.calls) == 1 and not (message.text or message.model)


def _ran_for(run: Exchange, made: Exchange, messages: list[Message]) -> bool:
    """With no id, it ran after the call was made and before its result was sent."""
    if run.call.id:
        return run.call.id == made.call.id and len(run.call.id) >= UNIQUE_ID
    if run.call.name != made.call.name or made.result is None or not made.call.id:
        return False
    return _time(messages[made.message]) < _time(messages[run.message]) < _time(messages[made.result])
