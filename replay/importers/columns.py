"""The usual column names of home-made transcripts and journals."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from replay.contract.sections.columns import TableColumns
from replay.conversation import Mark
from replay.importers.marks import error_text, status_mark
from replay.importers.values import Data, as_data, inside

_USUAL = {
    "conversation": "conversationid sessionid threadid chatid convid dialogid dialogueid conversation session thread"
    " chat conv dialog dialogue ticketid caseid traceid",
    "time": "timestamp time ts createdat datetime sentat startedat starttime executedat calledat created at date",
    "call_id": "toolcallid callid tooluseid invocationid",
    "tool": "tool toolname functionname function name action",
    "arguments": "arguments args toolarguments toolargs toolinput argumentsjson argsjson input parameters params",
    "result": "result toolresult output tooloutput resultjson response",
    "status": "status outcome toolstatus state statuscode httpstatus",
    "success": "ok success succeeded",
    "failure": "iserror failed exitcode returncode",
    "error": "error errormessage exception",
    "role": "role speaker sender author from messagetype senderrole sendertype actor who type",
    "text": "content text message body messagetext msg utterance value messagedata",
    "order": "seq sequence messageindex index idx position order ordinal step turnindex turn",
    "calls": "toolcalls toolcallsjson calls",
    "model": "model modelname",
}
_DETAILS = {  # these are no sign of what a table holds
    "date": "date day",
    "kind": "eventtype event messagetype type kind phase channel",
    "serial": "messageid id",
    "user": "userid customerid clientid visitorid contactid enduserid",
    "prompt_version": "promptversion",
    "tags": "tags",
    "input_tokens": "inputtokens prompttokens",
    "output_tokens": "outputtokens completiontokens",
}
_WRITTEN = ("text", "result", "arguments", "prompt_version", "tags")
_FLOATED = re.compile(r"\s*(\d+)\.0+\s*")  # pandas writes whole numbers so, once a column has an empty cell
_CLOCK = re.compile(r"\s*\d\d?:\d\d")
_NULLS = ("null", "none", "nan", "\\n", "n/a")
_NO = (*_NULLS, "", "false", "0", "no")


def row_fields(row: Data, columns: TableColumns) -> Data:
    """A row's filled cells, under the names of the fields that they hold."""
    cells = {field: row[column] for field, column in find_columns(row, columns).items()}
    fields = {field: cell for field, cell in cells.items() if _is_filled(field, cell)}
    for field, cell in fields.items():
        if field not in _WRITTEN and isinstance(cell, str | float) and (whole := _FLOATED.fullmatch(str(cell))):
            fields[field] = whole[1]
    if "date" in fields and _CLOCK.match(str(fields.get("time"))):
        fields["time"] = f"{fields['date']} {fields['time']}"
    return fields


def find_columns(names: Iterable[str], columns: TableColumns) -> dict[str, str]:
    chosen = tuple((field, name) for field in _USUAL if (name := getattr(columns, field, None)))
    return _find(tuple(names), chosen)


def is_transcript(names: Iterable[str], columns: TableColumns) -> bool:
    found = find_columns(names, columns)
    return ("role" in found and ("text" in found or "calls" in found)) or _stores_messages(found, len(list(names)))


def is_journal(names: Iterable[str], columns: TableColumns) -> bool:
    found = find_columns(names, columns)
    if "tool" not in found or {"role", "text"} <= found.keys():
        return False
    specific = columns.tool or _plain(found["tool"]) not in ("name", "action")
    return len(found.keys() & _USUAL) > 1 if specific else bool(found.keys() & {"arguments", "call_id"})


def row_mark(fields: Data, columns: TableColumns) -> Mark | None:
    """Raises ValueError for a status whose meaning is not known."""
    mark = None
    if "status" in fields:
        status = str(fields["status"]).strip()
        mark = columns.statuses.get(status) or status_mark(status)
        if mark is None:
            raise ValueError(
                f"unknown status {status!r}; give its meaning under `statuses` in the contract's [columns]"
            )
    if mark in ("denied", "pending"):
        return mark
    if _is_yes(fields.get("error")) or _is_yes(fields.get("failure")):
        return "error"
    if "success" in fields:
        return "ok" if _is_yes(fields["success"]) else "error"
    return mark or ("ok" if "failure" in fields else None)


def row_error(fields: Data) -> str:
    return error_text(as_data(fields["error"])) if _is_yes(fields.get("error")) else ""


def flattened(row: Data) -> Data:
    """Journals that nest the call, as in `{"function": {"name": …}}`, read like flat ones."""
    for key in ("function", "tool", "call", "tool_call"):
        if call := inside(row, key):
            rest = {name: value for name, value in row.items() if name != key}
            return flattened({"call_id" if name == "id" else name: value for name, value in call.items()} | rest)
    return row


@lru_cache(maxsize=256)
def _find(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> dict[str, str]:
    spelt = {_plain(name): name for name in names}
    found = {field: spelt.pop(_plain(name)) for field, name in chosen if _plain(name) in spelt}
    for field, usual in (_USUAL | _DETAILS).items():
        if field not in found and (name := next((name for name in usual.split() if name in spelt), None)):
            found[field] = spelt[name]
    return found


def _stores_messages(found: dict[str, str], width: int) -> bool:
    """A framework's own table has each message as JSON, and little else."""
    is_bare = len({found.get(field) for field in ("conversation", "text", "serial", "time")} - {None}) == width
    return is_bare and "conversation" in found and _plain(found.get("text", "")) in ("message", "messagedata")


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _is_filled(field: str, cell: Any) -> bool:
    if not isinstance(cell, str):
        return cell is not None and cell == cell  # NaN is an empty cell
    return bool(cell.strip()) and (field in ("text", "result") or cell.strip().lower() not in _NULLS)


def _is_yes(cell: Any) -> bool:
    return bool(cell) and str(cell).strip().lower() not in _NO
