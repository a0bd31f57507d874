"""Home-made transcripts with a row for each message, from CSV, JSONL or SQLite."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec import Struct

from replay.contract.sections.columns import Columns
from replay.conversation import Call, Conversation, Message, exchanges
from replay.importers import gaps
from replay.importers.columns import is_transcript, row_error, row_fields, row_mark
from replay.importers.envelope import completed
from replay.importers.messages import is_message, read_messages, role_named
from replay.importers.piles import Pile
from replay.importers.records import Unreadable, file_of
from replay.importers.times import is_day_first, read_time
from replay.importers.values import Data, as_data, as_list, as_text, first, present


class Row(Struct):
    conversation: str
    messages: list[Message]
    order: float | None
    time: str
    source: str


class Rows:
    """The one format that the contract has a say in."""

    def __init__(self, columns: Columns) -> None:
        self._columns, self._day_first = columns.transcript, columns.day_first

    def recognises(self, record: object) -> bool:
        return isinstance(record, dict) and (is_transcript(record, self._columns) or is_message(record))

    def read(self, record: Data, source: str) -> Iterator[Row]:
        fields = row_fields(record, self._columns)
        if is_message(fields.get("text")):
            messages = read_messages(fields["text"])
        elif is_transcript(record, self._columns) and "parts" not in record:
            messages = self._messages(fields)
        else:
            messages = read_messages(record)
        order = as_text(fields.get("order")).strip()
        number = float(order) if order.replace(".", "", 1).isdecimal() else None
        yield Row(as_text(fields.get("conversation")).strip(), messages, number, as_text(fields.get("time")), source)

    def assemble(self, rows: Iterable[Row]) -> Iterator[Conversation | Unreadable]:
        day_first = self._day_first
        pile: Pile[Row] = Pile()
        for row in rows:
            day_first = is_day_first([row.time]) if day_first is None else day_first
            pile.append(row, (row.conversation, "" if row.conversation else file_of(row.source)))
        for group in pile.groups():
            faults = list(_read_times(group, day_first))
            yield from faults[:1]
            _sort(group)
            messages = _with_calls([message for row in group for message in row.messages])
            lacking = (gaps.DAMAGED,) if faults else ()
            yield completed(Conversation(group[0].conversation, messages, source=group[0].source, gaps=lacking))

    def _messages(self, fields: Data) -> list[Message]:
        name = as_text(fields.get("role")).strip()
        role = self._columns.roles.get(name) or role_named(name)
        if role is None:
            raise ValueError(f"unknown role {name!r}; give its meaning under `roles` in [columns.transcript]")
        text, tool, call_id = fields.get("text"), as_text(fields.get("tool")), as_text(fields.get("call_id"))
        is_call = name.lower() in ("tool_call", "function_call")
        if is_call and tool:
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


def _sort(rows: list[Row]) -> None:
    """By number and time, as far as every row has them. A result that repeats its call's arguments makes no call."""
    timed, numbered = all(row.time for row in rows), all(row.order is not None for row in rows)
    if timed and rows[0].time > rows[-1].time and all(a.time >= b.time for a, b in pairwise(rows)):
        rows.reverse()  # newest first, so rows of the same second are reversed too
    rows.sort(key=lambda row: (row.order if numbered else 0, row.time if timed else ""))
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
