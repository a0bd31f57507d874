"""Read tool journals, and give each conversation its entries."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from replay.contract.sections.columns import Columns, TableColumns
from replay.conversation import Call, Conversation, Execution, Mark, Message
from replay.errors import ReplayError
from replay.importers import gaps
from replay.importers.columns import flattened, is_journal, is_transcript, row_error, row_fields, row_mark
from replay.importers.locations import LogFile
from replay.importers.parts import UNIQUE_ID, result_text
from replay.importers.piles import Pile
from replay.importers.records import Record, Unreadable, file_of
from replay.importers.tables import read_rows
from replay.importers.times import is_day_first, read_time, seconds
from replay.importers.values import Data, as_data, as_text

_CLOCK_SKEW = 120  # seconds before and after a conversation in which an execution may still be its own
_EVENTS: dict[str, Mark] = dict.fromkeys(("start", "started", "begin"), "pending")  # by the name's last word
_EVENTS |= {"error": "error", "failed": "error", "failure": "error", "denied": "denied"}
_LAST_WORD = re.compile(r"(?:[A-Z]?[a-z]+|[A-Z]+)$")
_ANY = ""  # in place of a conversation's name
_EXPECTED = "expected a tool journal with a column for the tool; [columns.journal] in the contract can name it"
_FOREIGN = "give the journal of these logs, or name the column with their ids in the contract's [columns.journal]"


class Journal:
    def __init__(self, paths: Iterable[LogFile], columns: Columns, *, complete: bool = True) -> None:
        """Unless it is `complete`, a journal says nothing of the conversations that it does not mention."""
        self._paths, self._complete = list(paths), complete
        self._named: defaultdict[str, list[Execution]] = defaultdict(list)
        self._unnamed: dict[int, Execution] = {}  # not yet given to a conversation, by position
        self._positions: defaultdict[object, list[int]] = defaultdict(list)  # of those, by call id and by signature
        self._by_call: dict[str, str] = {}  # the conversation that the journal has a unique call id under
        self._borrowed: dict[str, set[str]] = {}  # by such a name: the call ids that logs of another name have
        self._attached: set[str] = set()
        self._first_file: dict[str, str] = {}  # by entry, where there are several files
        self._doubts: Counter[str] = Counter()  # unreadable entries, by conversation
        self._last_doubt: str | None = None
        self._span: list[float] = []  # the times of its first and last entries
        self.matched = False  # whether any conversation has had an entry
        self.unreadable: list[Unreadable] = []
        for path in self._paths:
            self._read(path, columns)

    def joined(self, records: Iterable[Conversation | Unreadable]) -> Iterator[Conversation | Unreadable]:
        """The records in order, with their entries. A journal that fits none of them is reported, and not used."""
        yield from self.unreadable
        waiting: Pile[Conversation | Unreadable] = Pile()
        remaining = iter(records)
        for record in remaining if self._complete else ():
            if isinstance(record, Conversation) and (entries := self._entries_of(record)):
                yield from map(self._attached_to, waiting)
                self._give(record, entries)
                yield record
                break
            waiting.append(record)
        else:
            yield from waiting
        yield from map(self._attached_to, remaining)
        yield from self._left_over()

    def attach(self, conversation: Conversation) -> None:
        self._give(conversation, self._entries_of(conversation))

    def overlook_last_fault(self) -> None:
        """The last line of a journal that is growing may be half written."""
        if self.unreadable:
            self.unreadable.pop()
        if self._last_doubt is not None:
            self._doubts[self._last_doubt] -= 1

    def _attached_to(self, record: Conversation | Unreadable) -> Conversation | Unreadable:
        if isinstance(record, Conversation):
            self.attach(record)
        return record

    def _entries_of(self, conversation: Conversation) -> list[Execution]:
        if conversation.id in self._named:
            self._attached.add(conversation.id)
        entries = self._named.get(conversation.id, []) + self._borrow(conversation) + self._claim(conversation)
        self.matched = self.matched or bool(entries)
        return entries

    def _give(self, conversation: Conversation, entries: list[Execution]) -> None:
        if conversation.journal is None or entries:
            conversation.gaps = tuple(gap for gap in conversation.gaps if gap not in gaps.OF_JOURNAL)
        has_calls = any(message.calls for message in conversation.messages)
        # Entries that name no conversation are found through its calls, so a transcript of text cannot claim its own.
        if not entries and (not self._complete or (self._unnamed and not has_calls)):
            return
        if doubt := gaps.FOREIGN if not self.matched else self._uncovered(conversation, entries):
            if conversation.tools is not None and not has_calls:
                return  # the transcript is evidence enough
            gaps.add_gap(conversation, doubt)
        if all(entry.result.time for entry in entries):
            entries.sort(key=lambda entry: entry.result.time or "")
        conversation.journal = entries
        conversation.text_only = conversation.text_only or (conversation.tools is None and not has_calls)
        if self._doubts[conversation.id] or self._doubts[_ANY]:
            gaps.add_gap(conversation, gaps.JOURNAL)

    def _uncovered(self, conversation: Conversation, entries: list[Execution]) -> str | None:
        """The gap, if entries that it lacks would be from before the journal's first or after its last."""
        called = [message.time for message in conversation.messages for _ in message.calls]
        if not self._span or (entries and len(entries) >= len(called)):
            return None
        replied = [message.time for message in conversation.messages if message.role == "assistant"]
        times = list(filter(None, called or replied)) or ([] if entries else [conversation.time or ""])
        first, last = self._span[0] - _CLOCK_SKEW, self._span[-1] + _CLOCK_SKEW
        return None if all(first <= seconds(time) <= last for time in times if time) else gaps.UNCOVERED

    def _left_over(self) -> Iterator[Unreadable]:
        """Once every conversation has been attached: signs that the journal does not belong to these logs."""
        if self._named and not self.matched:
            reason = f"none of its conversations, such as {next(iter(self._named))!r}, is in the logs"
            yield Unreadable(str(self._paths[0]), f"{reason}, so it was not used; {_FOREIGN}")
        elif self._complete and not (self.matched or self._unnamed or self.unreadable):
            yield Unreadable(str(self._paths[0]), "the journal has no entries, so it was not used")
        if self._unnamed:
            entry = next(iter(self._unnamed.values()))
            reason = f"{entry.call.name} fits no call in the logs, and its entry names no conversation"
            yield Unreadable(entry.source, f"{reason} ({len(self._unnamed):,} such in all)")
        for name in sorted(self._borrowed.keys() - self._attached):
            for entry in (entry for entry in self._named[name] if entry.call.id not in self._borrowed[name]):
                reason = f"{entry.call.name} fits no call in the logs, which have other calls of {name!r}"
                yield Unreadable(entry.source, reason)

    def _read(self, path: LogFile, columns: Columns) -> None:
        rows, damaged = [], []
        for row in _rows(path, columns.journal):
            if isinstance(row, Unreadable):
                damaged.append(row)
            else:
                rows.append((row, row_fields(flattened(row.value), columns.journal)))
        if rows and not any("tool" in fields for _, fields in rows):
            raise ReplayError(f"{path}: {_EXPECTED}")
        day_first = columns.day_first
        if day_first is None:
            day_first = is_day_first(fields.get("time") for _, fields in rows)
        for row, fields in rows:
            name = as_text(fields.get("conversation")).strip()
            try:
                self._add(name, _entry(fields, row.source, columns.journal, day_first))
            except ValueError as error:
                fault = Unreadable(row.source, str(error), as_text(row.value).encode())
                self._note(fault, name if name or "tool" in fields else None)
        for fault in damaged:
            self._note(fault, _ANY)

    def _note(self, fault: Unreadable, conversation: str | None) -> None:
        """`conversation` may lack an entry for it; None where the line is no entry at all."""
        self.unreadable.append(fault)
        self._last_doubt = conversation
        if conversation is not None:
            self._doubts[conversation] += 1

    def _add(self, conversation: str, entry: Execution) -> None:
        if len(self._paths) > 1 and (entry.result.time or entry.call.id):  # exports overlap
            file = file_of(entry.source)
            if self._first_file.setdefault(repr((conversation, entry.call, entry.result)), file) != file:
                return
        if entry.result.time:
            times = [*self._span, seconds(entry.result.time)]
            self._span = [min(times), max(times)]
        if conversation:
            self._named[conversation].append(entry)
            if len(entry.call.id) >= UNIQUE_ID:
                self._by_call[entry.call.id] = conversation
            return
        position = len(self._unnamed)
        self._unnamed[position] = entry
        self._positions[entry.call.signature()].append(position)
        if entry.call.id:
            self._positions[entry.call.id].append(position)

    def _borrow(self, conversation: Conversation) -> list[Execution]:
        """Entries with a call's id under another name: the log may have no name, or the journal that of a trace."""
        own = {entry.call.id for entry in self._named.get(conversation.id, ())}
        entries = []
        for call_id in dict.fromkeys(call.id for message in conversation.messages for call in message.calls):
            if call_id not in own and (name := self._by_call.get(call_id)):
                self._borrowed.setdefault(name, set()).add(call_id)
                entries += [entry for entry in self._named[name] if entry.call.id == call_id]
        return entries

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
    event = _LAST_WORD.search(as_text(fields.get("kind"))[-40:]) if "result" not in fields else None
    mark = row_mark(fields, columns) or (_EVENTS.get(event[0].lower()) if event else None)
    time = read_time(fields["time"], day_first).isoformat() if "time" in fields else None
    text = result_text(fields.get("result")) or row_error(fields)
    result = Message("tool", text, call_id=call_id, name=name, mark=mark, time=time)
    return Execution(Call(name, arguments, call_id), result, source)
