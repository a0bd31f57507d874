"""Join two parts of one conversation that were assembled apart."""

from collections import Counter

from msgspec.structs import replace

from replay.conversation import Conversation, Execution, Message, Tool
from replay.importers import gaps
from replay.importers.envelope import total_usage
from replay.importers.weaving import content, recalled, weave


def spliced(stored: Conversation, part: Conversation) -> Conversation | None:
    """Every message of both, once. None unless times give their order, and `part` is no other version of `stored`."""
    if not (_is_timed(stored) and _is_timed(part)):
        return None
    earlier, later = sorted((stored, part), key=_start)
    traced = len(part.assembled_from) > 1
    messages = weave(_dialogue(earlier), _dialogue(later), traced=traced)
    has_all = len(messages) == len(_dialogue(part))
    if has_all and _start(stored) == _start(part):
        return part
    if messages == _dialogue(stored) and not has_all:
        return _with_evidence_of(stored, part)
    repeats_history = traced and _start(later) > _start(earlier) and 0 in recalled(_dialogue(later), _dialogue(earlier))
    if opens_alike(earlier, later) and not repeats_history:
        return None
    prompted = earlier if earlier.system_prompt else later
    whole = replace(
        earlier,
        id=part.id,
        messages=prompted.messages[: bool(prompted.system_prompt)] + messages,
        model=later.model or earlier.model,
        prompt_version=earlier.prompt_version or later.prompt_version,
        tags=tuple(dict.fromkeys(earlier.tags + later.tags)),
        metadata=later.metadata | earlier.metadata,
        usage=part.usage if has_all and part is earlier else total_usage([earlier.usage, later.usage]),
    )
    return _with_evidence_of(whole, later)


def opens_alike(one: Conversation, other: Conversation) -> bool:
    return [*map(content, _dialogue(one)[:2])] == [*map(content, _dialogue(other)[:2])]


def lacks_calls_of(one: Conversation, other: Conversation) -> bool:
    own, theirs = ({call.signature() for m in each.messages for call in m.calls} for each in (one, other))
    return not theirs <= own


def _dialogue(conversation: Conversation) -> list[Message]:
    return conversation.messages[bool(conversation.system_prompt) :]


def _start(conversation: Conversation) -> str:
    return _dialogue(conversation)[0].time or ""


def _is_timed(conversation: Conversation) -> bool:
    said = _dialogue(conversation)
    return bool(said) and bool(said[0].time) and all(message.time for message in said if message.role != "tool")


def _with_evidence_of(whole: Conversation, other: Conversation) -> Conversation:
    lacking = whole.gaps + tuple(gap for gap in other.gaps if gap != gaps.EARLIER)
    if (whole.journal is None) != (other.journal is None):
        lacking += (gaps.UNCOVERED,)
    return replace(
        whole,
        tools=_tools(whole.tools, other.tools),
        gaps=tuple(dict.fromkeys(lacking)),
        journal=_entries(whole.journal, other.journal),
        text_only=(whole.text_only or other.text_only) and not any(message.calls for message in whole.messages),
    )


def _tools(own: list[Tool] | None, others: list[Tool] | None) -> list[Tool] | None:
    if own is None or others is None:
        return others if own is None else own
    return list({tool.name: tool for tool in own + others}.values())


def _entries(own: list[Execution] | None, others: list[Execution] | None) -> list[Execution] | None:
    """An entry that both have counts once."""
    if own is None or others is None:
        return others if own is None else own
    return own + entries_beyond(own, others)


def entries_beyond(own: list[Execution], others: list[Execution]) -> list[Execution]:
    """Those of the others that are no copies of its own."""
    held = Counter(repr((entry.call, entry.result)) for entry in own)
    beyond = []
    for entry in others:
        held[written := repr((entry.call, entry.result))] -= 1
        if held[written] < 0:
            beyond.append(entry)
    return beyond
