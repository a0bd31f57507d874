"""Home-made transcripts with a row for each message, from CSV, JSONL or SQLite."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from replay.contract.sections.columns import Columns
from replay.conversation import Call, Conversation, Message, exchanges
from replay.importers import gaps
from replay.importers.columns import find_columns, is_transcript, row_error, row_fields, row_mark
from replay.importers.envelope import completed, read_usage, total_usage
from replay.importers.messages import CALL_ROLES, is_message, read_messages, role_named
from replay.importers.parts import REASONING
from replay.importers.piles import Pile
from replay.importers.records import Unreadable, file_of
from replay.importers.row_order import Row, in_order
from replay.importers.times import is_day_first, read_time
from replay.importers.values import Data, as_data, as_list, as_text, first, present

_WHOSE = "the table has several users and no conversation column, and the row names none of those users"


class Rows:
    """The one format that the contract has a say in."""

    def __init__(self, columns: Columns) -> None:
        self._columns, self._day_first = columns.transcript, columns.day_first

    def recognises(self, record: object) -> bool:
        return isinstance(record, dict) and (is_transcript(record, self._columns) or is_message(record))

    def mixes_users(self, records: list[object]) -> bool:
        """Whether a list of messages is the rows of a table, and not one history."""
        rows = (row for row in records if isinstance(row, dict) and "user" in find_columns(row, self._columns))
        cells = (row_fields(row, self._columns) for row in rows)
        return len({as_text(row.get("user")) for row in cells if role_named(row.get("role")) == "user"} - {""}) > 1

    def read(self, record: Data, source: str) -> Iterator[Row]:
        fields = row_fields(record, self._columns)
        if is_message(stored := fields.get("text") if "role" in fields else as_data(fields.get("text"))):
            messages = read_messages(stored)
        elif (is_transcript(record, self._columns) or _is_tool_row(fields)) and "parts" not in record:
            messages = self._messages(fields)
        else:
            messages = read_messages(record)
        is_named = "conversation" in find_columns(record, self._columns)
        yield Row(
            conversation=as_text(fields.get("conversation")).strip() if is_named else None,
            messages=messages,
            order=_number(fields.get("order")),
            serial=_number(fields.get("serial")),
            time=as_text(fields.get("time")),
            source=source,
            prompt_version=as_text(fields.get("prompt_version")),
            tags=tuple(map(as_text, as_list(as_data(fields.get("tags"))))),
            usage=read_usage(record) or read_usage({"usage": fields}),
            user=as_text(fields.get("user")).strip(),
        )

    def assemble(self, rows: Iterable[Row]) -> Iterator[Conversation | Unreadable]:
        day_first = self._day_first
        pile: Pile[Row] = Pile()
        named: set[str] = set()  # files with a row that names its conversation
        blank: set[str] = set()  # and with one that leaves that cell empty
        by_user: set[str] = set()  # files whose conversations are told apart by their users
        for row in _named_by_user(rows, by_user):
            day_first = is_day_first([row.time]) if day_first is None else day_first
            pile.append(row, (row.conversation or "", "" if row.conversation else file_of(row.source)))
            if row.conversation is not None:
                (named if row.conversation else blank).add(file_of(row.source))
        for group in pile.groups():
            file = file_of(group[0].source)
            if not group[0].conversation and file in named and file in blank:
                reason = _WHOSE if file in by_user else "the row names no conversation, though others do"
                yield Unreadable(group[0].source, f"{reason} ({len(group):,} such in all)")
                continue
            faults = list(_read_times(group, day_first))
            yield from faults[:1]
            yield _conversation(in_order(group), is_damaged=bool(faults) or (file in named and file in blank))

    def _messages(self, fields: Data) -> list[Message]:
        name = as_text(fields.get("role")).strip()
        kind = as_text(fields.get("kind")).strip().lower()
        role = "tool" if kind == "tool_result" else self._columns.roles.get(name) or role_named(name)
        if (kind if role == "assistant" else role or name.lower()) in REASONING:
            return []
        if role is None:
            raise ValueError(f"unknown role {name!r}; give its meaning under `roles` in [columns.transcript]")
        text, tool, call_id = fields.get("text"), as_text(fields.get("tool")), as_text(fields.get("call_id"))
        is_call = name.lower() in CALL_ROLES
        if tool and (is_call or (kind in CALL_ROLES and role == "assistant" and isinstance(as_data(text), dict))):
            fields, text = {"arguments": text} | fields, None
        elif is_call:
            return read_messages({"role": name, "content": text, "tool_calls": fields.get("calls")})
        parts = as_data(text) if isinstance(text, str) and text.startswith('[{"') else None
        content = parts if role != "tool" and all(first(part, "type") for part in as_list(parts) or [0]) else text
        call = Call(tool, as_text(as_data(fields.get("arguments"))) or "{}", call_id)
        makes_call = bool(tool) and ("arguments" in fields or (role == "assistant" and bool(call_id or not text)))
        messages = []
        if role != "tool":
            messages = read_messages(
                present(role=role, content=content, tool_calls=fields.get("calls"), model=fields.get("model"))
            )
        if makes_call and role != "user":
            messages = messages or [Message("assistant")]
            messages[-1].calls = messages[-1].calls or (call,)
        if role == "tool" or (makes_call and fields.keys() & {"result", "error"}):
            answer = fields.get("result", text if role == "tool" else None)
            results = read_messages({"role": "tool", "content": answer, "tool_call_id": call_id, "name": tool})
            for result in results:
                result.mark = row_mark(fields, self._columns) or result.mark
                result.text = result.text or row_error(fields)
            messages += results
        return messages


def _is_tool_row(fields: Data) -> bool:
    """In JSON, it may have no key for the text."""
    has_call = "tool" in fields and bool(fields.keys() & {"arguments", "result"})
    return has_call and role_named(fields.get("role")) in ("assistant", "tool")


def _named_by_user(rows: Iterable[Row], files: set[str]) -> Iterator[Row]:
    """In a file with several users and no conversation column, each user has a conversation. Adds it to `files`."""
    users: defaultdict[str, set[str]] = defaultdict(set)
    unnamed: Pile[Row] = Pile()
    for row in rows:
        if row.conversation is not None:
            yield row
            continue
        unnamed.append(row)
        if row.user and any(message.role == "user" for message in row.messages):
            users[file_of(row.source)].add(row.user)
    files.update(file for file, own in users.items() if len(own) > 1)
    for row in unnamed:
        if (file := file_of(row.source)) in files:
            row.conversation = row.user if row.user in users[file] else ""  # a reply may bear the assistant's own id
        yield row


def _conversation(rows: list[Row], *, is_damaged: bool) -> Conversation:
    _drop_repeated_calls(rows)
    conversation = Conversation(
        id=rows[0].conversation or "",
        messages=_with_calls([message for row in rows for message in row.messages]),
        prompt_version=next((row.prompt_version for row in rows if row.prompt_version), None),
        tags=tuple(dict.fromkeys(tag for row in rows for tag in row.tags)),
        gaps=(gaps.DAMAGED,) if is_damaged else (),
        source=rows[0].source,
        usage=total_usage(row.usage for row in rows),
    )
    return completed(conversation)


def _with_calls(messages: list[Message]) -> list[Message]:
    """Many tables have a row for a tool's result and none for its call."""
    answers = {made.result for made in exchanges(messages)}
    whole = []
    for index, message in enumerate(messages):
        if message.role == "tool" and message.name and index not in answers:
            whole.append(Message("assistant", calls=(Call(message.name, id=message.call_id),), time=message.time))
        whole.append(message)
    return whole


def _read_times(rows: list[Row], day_first: bool | None) -> Iterator[Unreadable]:
    for row in rows:
        try:
            row.time = row.time and read_time(row.time, day_first).isoformat()
        except ValueError as error:
            yield Unreadable(row.source, str(error), row.time.encode())
            row.time = ""
        for message in row.messages:
            message.time = row.time or message.time


def _number(cell: object) -> float | None:
    written = as_text(cell).strip()
    return float(written) if written.replace(".", "", 1).isdecimal() else None


def _drop_repeated_calls(rows: list[Row]) -> None:
    """A result that repeats its call's arguments makes no call."""
    waiting: list[tuple[str, str]] = []
    for row in rows:
        roles = [message.role for message in row.messages]
        if (
            roles == ["assistant", "tool"]
            and not row.messages[0].text
            and row.messages[0].calls[0].signature() in waiting
        ):
            waiting.remove(row.messages.pop(0).calls[0].signature())
        elif roles != ["tool"]:
            made = [call.signature() for message in row.messages for call in message.calls if "tool" not in roles]
            waiting = waiting + made if made else []
