"""Claude Code's session files and stream-json output. A sub-agent's calls join its parent's conversation."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from replay.conversation import Conversation, Message, Usage, exchanges
from replay.importers import gaps
from replay.importers.envelope import completed, read_usage, total_usage
from replay.importers.messages import extend_reply, read_messages
from replay.importers.piles import grouped
from replay.importers.records import file_of
from replay.importers.timeline import Entry, runs_of, woven
from replay.importers.times import iso_time, seconds
from replay.importers.values import Data, as_text, first, inside

_NOT_TYPED = (
    *("<local-command-", "<system-reminder>", "<bash-stdout>", "<bash-stderr>", "<task-notification>"),
    *("[Request interrupted by user", "Caveat: The messages below"),
)
_DELEGATING = ("Task", "Agent")


class Line(Struct):
    session: str
    id: str
    reply: str  # the lines of one reply share this
    when: float
    messages: list[Message]
    usage: Usage | None
    is_summary: bool
    delegate: tuple[str, ...] | None  # on a sub-agent's line: what may tie it to the call that started it
    agent: str  # on a result: the sub-agent that gave it
    source: str


def read(record: Data, source: str) -> Iterator[Line]:
    message = inside(record, "message")
    if record.get("type") not in ("user", "assistant") or record.get("isApiErrorMessage"):
        return
    if message.get("model") == "<synthetic>":
        return
    messages = read_messages({"role": record["type"]} | message)
    for each in messages:
        each.time = iso_time(record.get("timestamp"))
        if each.role == "user" and (record.get("isMeta") or record.get("isCompactSummary") or _is_injected(each)):
            each.role = "system"
    is_delegate = record.get("isSidechain") or record.get("parent_tool_use_id")
    ties = (record.get("agentId"), record.get("parent_tool_use_id"), *(m.text for m in messages if m.role == "user"))
    yield Line(
        session=as_text(first(record, "sessionId", "session_id")),
        id=as_text(record.get("uuid")) or source,
        reply=as_text(message.get("id")),
        when=seconds(record.get("timestamp")),
        messages=[each for each in messages if each.text or each.calls or each.role == "tool"],
        usage=read_usage(message),
        is_summary=bool(record.get("isCompactSummary")),
        delegate=tuple(as_text(tie).strip() for tie in ties if tie) if is_delegate else None,
        agent=as_text(first(record.get("toolUseResult"), "agentId")),
        source=source,
    )


def assemble(lines: Iterable[Line]) -> Iterator[Conversation]:
    for session in grouped(lines, lambda line: line.session):
        unique: dict[str, Line] = {}
        for line in session:
            unique.setdefault(line.id, line)  # compaction writes earlier lines again
        yield _conversation(session[0].session, list(unique.values()))


def _conversation(session: str, lines: list[Line]) -> Conversation:
    if all(line.when for line in lines):
        starts: dict[str, float] = {}
        lines.sort(key=lambda line: starts.setdefault(file_of(line.source), line.when))
    else:
        for position, line in enumerate(lines):
            line.when = position
    own = [line for line in lines if line.delegate is None] or lines
    delegated = [] if own is lines else [line for line in lines if line.delegate is not None]
    entries = _entries(own)
    conversation = Conversation(
        id=session,
        messages=woven(entries, runs_of(_entries(delegated))),
        source=own[0].source,
        usage=total_usage({line.reply or line.id: line.usage for line in lines}.values()),
    )
    if own[0].is_summary:
        gaps.add_gap(conversation, gaps.EARLIER)
    if _lacks_a_delegate([entry.message for entry in entries], own, delegated):
        gaps.add_gap(conversation, gaps.DELEGATED)
    return completed(conversation)


def _entries(lines: list[Line]) -> list[Entry]:
    entries: list[Entry] = []
    reply = ""
    for line in lines:
        for message in line.messages:
            last = entries[-1].message if entries else None
            if last and line.reply and line.reply == reply and last.role == message.role == "assistant":
                extend_reply(last, message)
            else:
                entries.append(Entry(line.when, message))
            reply = line.reply
    return entries


def _lacks_a_delegate(messages: list[Message], own: list[Line], delegated: list[Line]) -> bool:
    ties = {tie for line in delegated for tie in line.delegate or ()}
    agents = {message.call_id: line.agent for line in own for message in line.messages}
    for made in exchanges(messages):
        if made.call.name in _DELEGATING and made.result is not None and not messages[made.result].mark:
            prompt = as_text(first(made.call.parsed_arguments(), "prompt")).strip()
            if ties.isdisjoint((made.call.id, prompt, agents.get(made.call.id))):
                return True
    return False


def _is_injected(message: Message) -> bool:
    _, closed, after = message.text.rpartition("</system-reminder>")
    if closed and after.strip() and message.text.startswith("<system-reminder>"):
        message.text = after.strip()
    return message.text.startswith(_NOT_TYPED)
