"""Transcripts with a row for each message, and the reader of tables under them."""

import gzip
import json
import sqlite3
from pathlib import Path

import pytest

from replay.contract.sections.columns import Columns, TranscriptColumns
from replay.errors import ReplayError
from replay.importers import read_bytes, read_logs
from replay.importers.tables import read_rows
from replay.importers.times import read_time

HEADER = ["Session ID", "Created At", "Speaker", "Message", "Tool Name", "Arguments", "Status"]
ROWS = [
    ["a", "2026-03-13 10:00:00", "Customer", "Quote, please; now", "", "", ""],
    ["b", "2026-03-13 10:00:01", "user", "Hi", "", "", ""],
    ["a", "2026-03-13 10:00:09", "Bot", "Done.\nAnything else?", "", "", ""],
    ["a", "2026-03-13 10:00:05", "tool", "down", "quote", '{"n": 1}', "FAILED"],
]
TOLD = [["user: Quote, please; now", "call: quote", "error: down", "assistant: Done.\nAnything else?"], ["user: Hi"]]


def as_csv(separator=","):
    return "".join(separator.join('"' + c.replace('"', '""') + '"' for c in row) + "\r\n" for row in [HEADER, *ROWS])


@pytest.mark.parametrize(
    "saved",
    [
        as_csv(),
        "\ufeffChat export, March\r\n;;\r\n" + as_csv(";") + ";;;;;;\r\n",
        as_csv("\t").replace("2026-03-13", "13.03.2026"),
        as_csv("|").replace("2026-03-13 10:00:05", "3/13/2026 5:00:05 AM EST"),
        "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS),
        json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], indent=1),
    ],
    ids=range(6),
)
def test_rows_become_conversations(outline, saved):
    conversations = list(read_bytes(saved.encode()))
    assert list(map(outline, conversations)) == TOLD
    assert conversations[0].messages[2].time == "2026-03-13T10:00:05+00:00"


def test_sqlite_is_read_and_left_as_it_was(outline):
    with sqlite3.connect("chat #1.db") as db:
        db.execute(f"CREATE TABLE 'the messages' ({', '.join(map(repr, HEADER))})")
        db.execute("CREATE TABLE users (name)")
        db.executemany("INSERT INTO 'the messages' VALUES (?, ?, ?, ?, ?, ?, ?)", ROWS)
    before = Path("chat #1.db").read_bytes()
    assert list(map(outline, read_logs(["chat #1.db"]))) == TOLD
    assert Path("chat #1.db").read_bytes() == before
    Path("packed").write_bytes(gzip.compress(before))
    assert list(map(outline, read_logs(["packed"]))) == TOLD


def test_the_contract_maps_unusual_columns_and_roles(outline):
    table = b"ticket,dir,said\n7,in,Hi\n7,out,Hello\n"
    assert "[columns.transcript]" in next(read_bytes(table)).reason
    mapped = TranscriptColumns(conversation="ticket", role="dir", text="said", roles={"in": "user", "out": "assistant"})
    (conversation,) = read_bytes(table, columns=Columns(mapped))
    assert (conversation.id, outline(conversation)) == ("7", ["user: Hi", "assistant: Hello"])


def test_a_result_row_that_repeats_its_arguments_is_no_second_call(outline):
    table = b"role,tool,args,content\ntool_call,quote,{},\ntool_result,quote,{},ok\n"
    assert outline(*read_bytes(table)) == ["call: quote", "tool: ok"]


def test_a_result_row_alone_stands_for_its_call(outline):
    assert outline(*read_bytes(b"role,tool,content\nuser,,Hi\ntool,quote,ok\n"))[1:] == ["call: quote", "tool: ok"]


def test_an_ambiguous_date_is_not_guessed():
    table = b"time,role,text\n01/02/2026 10:00,user,Hi\n"
    assert "day_first" in next(read_bytes(table)).reason
    assert next(read_bytes(table, columns=Columns(day_first=True))).time.startswith("2026-02-01")


@pytest.mark.parametrize(
    "written",
    ["2026-03-01T13:00:00+03:00", 1772359200, "1772359200000", "Sun, 01 Mar 2026 10:00:00 GMT", "1.3.2026 10:00",
     "March 1, 2026 11:00 CET", "2026/03/01 13:00 GMT+3", "46082.4166666667"],
)  # fmt: skip
def test_times_in_any_spelling(written):
    assert read_time(written).isoformat() == "2026-03-01T10:00:00+00:00"


@pytest.mark.parametrize(
    "saved",
    [
        "sku,name,price\nA,Chair,1\nB,Desk,2\n",
        "Catalogue, March\n\nsku;name;price\nA;Chair;1\nB;Desk;2\n",
        '{"products": [{"sku": "A", "name": "Chair", "price": "1"}, {"sku": "B", "name": "Desk", "price": "2"}]}',
    ],
)
def test_a_table_of_unknown_columns(saved):
    Path("table").write_text(saved)
    assert [row.value for row in read_rows(Path("table"))][1:] == [{"sku": "B", "name": "Desk", "price": "2"}]


def test_a_row_that_does_not_fit_its_header_is_named():
    Path("table").write_text('a,b\n1,2\n1,2,3\n4,5\n6,"cut')
    assert [row.source for row in read_rows(Path("table")) if hasattr(row, "reason")] == ["table:3", "table:5"]
    Path("table").write_bytes(b"\0\1")
    with pytest.raises(ReplayError, match="table: the file is binary"):
        list(read_rows(Path("table")))


CHAT = ["user: Hi", "assistant: Hello", "user: Hi", "assistant: Again"]


@pytest.mark.parametrize(
    ("header", "files"),
    [
        ("seq", ["1,user,Hi 2,bot,Hello", "2,bot,Hello 3,user,Hi 4,bot,Again"]),
        ("date,seq", ["2026-03-02,1,user,Hi 2026-03-02,2,bot,Again", "2026-03-01,1,user,Hi 2026-03-01,2,bot,Hello"]),
        ("turn", ["2,bot,Again 2,user,Hi 1,bot,Hello 1,user,Hi"]),
        ("id", ["14.0,bot,Again 11.0,user,Hi 13.0,user,Hi 12.0,bot,Hello"]),
        ("date,time", ["1.3.26,0:01,bot,Again 1.3.26,0:00,user,Hi 28.2.26,9:01,bot,Hello 28.2.26,9:00,user,Hi"]),
        ("type", ["text,user,Hi reasoning,bot,Sent. text,bot,Hello text,user,Hi ,thinking,Sent. text,bot,Again"]),
    ],
)
def test_rows_are_said_once_and_in_order_however_they_were_exported(outline, header, files):
    for number, rows in enumerate(files):
        Path(f"{number}.csv").write_text(f"chat_id,{header},role,text\n7.0," + rows.replace(" ", "\n7,"))
    (conversation,) = read_logs(Path().glob("*.csv"))
    assert (conversation.id, outline(conversation)) == ("7", CHAT)


def test_a_frameworks_table_has_each_message_as_json(outline):
    with sqlite3.connect("app.db") as db:
        db.execute("CREATE TABLE history (id, session_id, message_data)")
        db.execute("INSERT INTO history VALUES (1, 'a', ?)", ['{"role": "user", "content": "Hi"}'])
        db.executescript("CREATE TABLE log (session_id, level, message); INSERT INTO log VALUES ('a', 1, 'up')")
    assert list(map(outline, read_logs(["app.db"]))) == [["user: Hi"]]


def test_a_row_may_have_its_kind_and_labels_beside_its_role(outline):
    table = b"""role,type,tool,text,tags,prompt_version,input_tokens
bot,tool_call,quote,{},vip,v3,9
user,tool_result,quote,ok,vip,,"""
    (told,) = read_bytes(table)
    assert outline(told) == ["call: quote", "tool: ok"]
    assert (told.tags, told.prompt_version, told.usage.input_tokens) == (("vip",), "v3", 9)


def test_a_row_with_its_conversation_left_blank_is_named():
    named, blank = read_bytes(b"chat_id,role,text\n7,user,Hi\n,bot,Hello\n", "t")
    assert (blank.source, len(named.gaps)) == ("t:3", 1)


def by_users(*said):
    return [dict(zip(("user_id", "role", "text"), line.split(" "), strict=True)) for line in said]


@pytest.mark.parametrize(
    "write",
    [
        json.dumps,
        lambda rows: "\n".join(map(json.dumps, rows)),
        lambda rows: "\n".join(map(",".join, [rows[0], *(row.values() for row in rows)])),
    ],
)
def test_with_no_conversation_column_users_are_kept_apart(outline, write):
    rows = by_users("7 user Hi", "8 user Hola", "8 assistant Buenas", "7 assistant Hello")
    assert {each.id: outline(each) for each in read_bytes(write(rows).encode())} == {
        "7": ["user: Hi", "assistant: Hello"],
        "8": ["user: Hola", "assistant: Buenas"],
    }


def test_a_user_column_that_names_the_author(read):
    (alone,) = read(*by_users("7 user Hi", "bot assistant Hello"))
    assert len(alone.messages) == 2
    *_, fault = read_bytes(json.dumps(by_users("7 user Hi", "8 user Hola", "bot assistant Hello")).encode())
    assert "several users and no conversation column" in fault.reason


@pytest.mark.parametrize("role", ["tool", "assistant", "tool_call"])
def test_a_json_row_for_a_call_needs_no_text(read, outline, role):
    ran = {"role": role, "tool": "quote", "arguments": {"n": 1}, "result": "down", "status": "failed"}
    (conversation,) = read({"role": "user", "content": "Quote"}, ran)
    assert outline(conversation) == ["user: Quote", "call: quote", "error: down"]
