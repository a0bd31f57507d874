"""Codex rollout files. The model's items give the transcript, and the events beside them give the outcomes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from replay.conversation import Conversation, Mark, Message
from replay.importers import gaps
from replay.importers.envelope import completed, read_usage, with_system
from replay.importers.marks import status_mark
from replay.importers.messages import extend_reply, read_messages
from replay.importers.records import Record, file_of
from replay.importers.timeline import Entry, Run, runs_of, woven
from replay.importers.times import iso_time, seconds
from replay.importers.values import Data, as_data, as_list, as_text, first, inside

_NOT_TYPED = re.compile(
    r"\s*(<(environment_context|user_instructions|turn_aborted|user_shell_command|subagent_notification|skill)>"
    r"|# AGENTS\.md instructions)"
)
_PREAMBLE = re.compile(
    r"(?:(?:Chunk ID|Exit code|Wall time|Process \w+|Original token count|Total output lines)\b.*\n)+Output:\s*"
)
_EXIT_CODE = re.compile(r"(?:Exit code:|exited with code) (-?\d+)")


def read(record: Data, source: str) -> Iterator[Record]:
    payload = inside(record, "payload")
    if record["type"] == "response_item":
        yield from (Record(_entry(message, record), source) for message in read_messages(payload))
    elif record["type"] in ("session_meta", "turn_context", "event_msg"):
        yield Record(payload | {"line": record["type"]}, source)


def assemble(records: Iterable[Record]) -> Iterator[Conversation]:
    files: defaultdict[str, list[Record]] = defaultdict(list)
    for record in records:
        files[file_of(record.source)].append(record)
    sessions: dict[str, _Session] = {}
    for name, lines in files.items():
        session = sessions.get(name)
        for record in lines:
            if isinstance(record.value, dict) and record.value["line"] == "session_meta":
                session_id = as_text(record.value.get("id"))
                # A fork or a sub-agent repeats its parent's header below its own.
                if session is None or session_id not in session.ancestors:
                    session = sessions.setdefault(session_id, _Session(session_id, record))
            session = session or sessions.setdefault(name, _Session("", record))
            session.add(record.value)
    children: defaultdict[str, list[_Session]] = defaultdict(list)
    for session in sessions.values():
        children[session.parent if session.parent in sessions and session.parent != session.id else ""].append(session)
    for session in children.pop("", []):
        yield session.conversation(children)
    for orphan in [session for group in children.values() for session in group]:  # their parents form a loop
        yield orphan.conversation({})


class _Session:
    def __init__(self, session_id: str, header: Record) -> None:
        meta = header.value if isinstance(header.value, dict) else {}
        spawn = inside(meta, "source", "subagent", "thread_spawn")
        self.id, self.source, self.time = session_id, header.source, iso_time(meta.get("timestamp"))
        self.parent = as_text(meta.get("parent_thread_id") or spawn.get("parent_thread_id"))
        self.ancestors = {self.parent, as_text(meta.get("forked_from_id"))}
        self._prompt = first(meta.get("base_instructions"), "text") or meta.get("instructions")
        self._entries: list[Entry] = []
        self._marks: dict[str, Mark] = {}
        self._model: str | None = None
        self._tokens: object = None

    def add(self, item: Entry | Data) -> None:
        if isinstance(item, Entry):
            last = self._entries[-1].message if self._entries else None
            item.message.model = self._model if item.message.role == "assistant" else None
            if last and item.message.calls and last.role == "assistant":
                extend_reply(last, item.message)
            else:
                self._entries.append(item)
        elif item["line"] == "turn_context":
            self._model = as_text(item.get("model")) or self._model
        elif item["line"] == "event_msg":
            self._tokens = inside(item, "info").get("total_token_usage") or self._tokens
            event = inside(item, "item") or item
            if (call_id := first(event, "call_id", "id")) and (mark := _event_mark(event)):
                self._marks[as_text(call_id)] = mark

    def conversation(self, children: dict[str, list["_Session"]]) -> Conversation:
        entries = self._marked()
        spawned = sum(
            run.call.name == "spawn_agent" and not (run.result and run.result.mark) for run in runs_of(entries)
        )
        missing = spawned > len(children.get(self.id, []))
        own = {call.id for entry in entries for call in entry.message.calls}
        runs = [run for run in self._delegated(children) if run.call.id not in own]
        conversation = Conversation(self.id, with_system(self._prompt, woven(entries, runs)), source=self.source)
        conversation.time, conversation.usage = self.time, read_usage({"usage": self._tokens})
        conversation.gaps = (gaps.DELEGATED,) if missing else ()
        return completed(conversation)

    def _marked(self) -> list[Entry]:
        for entry in self._entries:
            if entry.message.role == "tool":
                entry.message.mark = self._marks.get(entry.message.call_id) or entry.message.mark
        return self._entries

    def _delegated(self, children: dict[str, list["_Session"]]) -> list[Run]:
        return [
            run for child in children.pop(self.id, []) for run in runs_of(child._marked()) + child._delegated(children)
        ]


def _entry(message: Message, record: Data) -> Entry:
    message.time = iso_time(record["timestamp"])
    kinds = as_list(inside(record, "payload", "internal_chat_message_metadata_passthrough").get("content_item_kinds"))
    typed = any(as_text(kind).startswith("user.") for kind in kinds) if kinds else not _NOT_TYPED.match(message.text)
    if message.role == "user" and not typed:
        message.role = "system"
    elif message.role == "tool":
        code = inside(as_data(message.text), "metadata").get("exit_code")
        if preamble := _PREAMBLE.match(message.text):
            stated = _EXIT_CODE.search(preamble[0])
            code, message.text = stated and stated[1] != "0", message.text[preamble.end() :]
        message.mark = message.mark or ("error" if code else None)
    return Entry(seconds(record["timestamp"]), message)


def _event_mark(event: Data) -> Mark | None:
    mark = status_mark(event.get("status"))
    if mark in ("error", "denied"):
        return mark
    result = inside(event, "result")
    failed = event.get("success") is False or event.get("exit_code") or "Err" in result
    return "error" if failed or (inside(result, "Ok") or result).get("isError") else None
