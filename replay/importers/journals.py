"""Read tool journals, and give each conversation its entries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from replay.contract.sections.columns import Columns, TableColumns
from replay.conversation import Call, Conversation, Execution, Message
from replay.errors import ReplayError
from replay.importers.columns import flattened, is_journal, is_transcript, row_error, row_fields, row_mark
from replay.importers.locations import LogFile
from replay.importers.parts import result_text
from replay.importers.records import Record, Unreadable
from replay.importers.tables import read_rows
from replay.importers.times import is_day_first, read_time, seconds
from replay.importers.values import Data, as_data, as_text

_CLOCK_SKEW = 120  # seconds before and after a conversation in which an execution may still be its own
_EXPECTED = "expected a tool journal with a column for the tool; [columns.journal] in the contract can name it"


class Journal:
    def __init__(self, paths: Iterable[LogFile], columns: Columns, *, complete: bool = True) -> None:
        """Unless it is `complete`, a journal says nothing of the conversations that it does not mention."""
        self._paths, self._complete = list(paths), complete
        self._named: defaultdict[str, list[Execution]] = defaultdict(list)
        self._unnamed: dict[int, Execution] = {}  # not yet given to a conversation, by position
        self._positions: defaultdict[object, list[int]] = defaultdict(list)  # of those, by call id and by signature
        self._matched = False
        self.unreadable: list[Unreadable] = []
        for path in self._paths:
            self._read(path, columns)

    def attach(self, conversation: Conversation) -> None:
        entries = self._named.get(conversation.id, []) + self._claim(conversation)
        self._matched = self._matched or bool(entries)
        has_calls = any(message.calls for message in conversation.messages)
        # Entries that name no conversation are found through its calls, so a transcript of text cannot claim its own.
        if not entries and (not self._complete or (self._unnamed and not has_calls)):
            return
        if all(entry.result.time for entry in entries):
            entries.sort(key=lambda entry: entry.result.time or "")
        conversation.journal = entries
        conversation.text_only = conversation.text_only or (conversation.tools is None and not has_calls)

    def left_over(self) -> Iterator[Unreadable]:
        """Once every conversation has been attached: signs that the journal does not belong to these logs."""
        if self._named and not self._matched:
            example = next(iter(self._named))
            yield Unreadable(str(self._paths[0]), f"none of its conversations, such as {example!r}, is in the logs")
        if self._unnamed:
            entry = next(iter(self._unnamed.values()))
            reason = f"{entry.call.name} fits no call in the logs, and its entry names no conversation"
            yield Unreadable(entry.source, f"{reason} ({len(self._unnamed):,} such in all)")

    def _read(self, path: LogFile, columns: Columns) -> None:
        rows = []
        for row in _rows(path, columns.journal):
            if isinstance(row, Unreadable):
                self.unreadable.append(row)
            else:
                rows.append((row, row_fields(flattened(row.value), columns.journal)))
        if rows and not any("tool" in fields for _, fields in rows):
            raise ReplayError(f"{path}: {_EXPECTED}")
        day_first = columns.day_first
        if day_first is None:
            day_first = is_day_first(fields.get("time") for _, fields in rows)
        for row, fields in rows:
            try:
                self._add(
                    as_text(fields.get("conversation")).strip(), _entry(fields, row.source, columns.journal, day_first)
                )
            except ValueError as error:
                self.unreadable.append(Unreadable(row.source, str(error), as_text(row.value).encode()))

    def _add(self, conversation: str, entry: Execution) -> None:
        if conversation:
            self._named[conversation].append(entry)
            return
        position = len(self._unnamed)
        self._unnamed[position] = entry
        self._positions[entry.call.signature()].append(position)
        if entry.call.id:
            self._positions[entry.call.id].append(position)

    def _claim(self, conversation: Conversation) -> list[Execution]:
        """Entries that name no conversation: those with a call's id, or else the nearest in time with its arguments."""
        if not self._unnamed:
            return []
        times = [seconds(message.time) for message in conversation.messages if message.time]
        claimed = []
        for message in conversation.messages:
            for call in message.calls:
                same_id = [p for p in self._positions.get(call.id, ()) if _may_be(self._unnamed.get(p), call)]
                alike = same_id or self._nearest(call, message.time, times)
                claimed += [(position, self._unnamed.pop(position)) for position in alike]
        return [entry for _, entry in sorted(claimed, key=lambda pair: pair[0])]

    def _nearest(self, call: Call, time: str | None, during: Sequence[float]) -> list[int]:
        distances = []
        for position in self._positions.get(call.signature(), ()):
            if entry := self._unnamed.get(position):
                ran = seconds(entry.result.time)
                if not (ran and during):
                    return [position]
                if min(during) - _CLOCK_SKEW <= ran <= max(during) + _CLOCK_SKEW:
                    distances.append((abs(ran - (seconds(time) or during[0])), position))
        return [min(distances)[1]] if distances else []


def holds_a_journal(path: LogFile, columns: Columns) -> bool:
    try:
        row = next((row for row in _rows(path, columns.journal) if isinstance(row, Record)), None)
    except ReplayError:
        return False
    return row is not None and is_journal(flattened(row.value), columns.journal)


def holds_messages(path: LogFile, columns: Columns) -> bool:
    """One SQLite file may hold both a transcript and its journal."""
    is_header = partial(is_transcript, columns=columns.transcript)
    try:
        row = next(read_rows(path, is_header, columns.transcript.table), None)
    except ReplayError:
        return False
    return isinstance(row, Record) and is_header(row.value)


def _may_be(entry: Execution | None, call: Call) -> bool:
    """Ids such as `call_0` repeat from one conversation to the next, so the arguments must agree too."""
    if entry is None:
        return False
    return entry.call.signature() == call.signature() if entry.call.arguments else entry.call.name == call.name


def _rows(path: LogFile, columns: TableColumns) -> Iterator[Record | Unreadable]:
    return read_rows(path, partial(is_journal, columns=columns), columns.table)


def _entry(fields: Data, source: str, columns: TableColumns, day_first: bool | None) -> Execution:
    if "tool" not in fields:
        raise ValueError("the entry names no tool")
    name, call_id = as_text(fields["tool"]).strip(), as_text(fields.get("call_id")).strip()
    arguments = as_text(as_data(fields.get("arguments")))  # "" where the journal keeps none
    mark = row_mark(fields, columns)
    time = read_time(fields["time"], day_first).isoformat() if "time" in fields else None
    text = result_text(fields.get("result")) or row_error(fields)
    result = Message("tool", text, call_id=call_id, name=name, mark=mark, time=time)
    return Execution(Call(name, arguments, call_id), result, source)
