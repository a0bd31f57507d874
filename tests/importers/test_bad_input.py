import gzip
import json
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.checking import Checker
from replay.conversation import Conversation
from replay.importers import Unreadable, read_bytes, read_logs
from tests.support.logs import SHARED, calls, log, needs_shared, says, user

RECORDS = [log(user("Hi\u2028there"), calls("send_email"), says("Right."), id=name) for name in "abc"]
LINES = [json.dumps(record, ensure_ascii=False).encode() for record in RECORDS]
CLEAN = b"\n".join(LINES) + b"\n"
PRETTY = json.dumps(RECORDS, indent=2).encode()


def summary(log_bytes):
    return [read.id if isinstance(read, Conversation) else read.source for read in read_bytes(log_bytes, "f")]


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + CLEAN,
        b"\n\n" + CLEAN.replace(b"\n", b"\r\n \r\n"),
        gzip.compress(b"\xef\xbb\xbf" + CLEAN),
        PRETTY,
        json.dumps(RECORDS).encode(),
        json.dumps({"conversations": RECORDS}, indent=1).encode(),
        b"[\n" + b",\n".join(LINES) + b"\n]",
        b"".join(LINES),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS).encode(),
        CLEAN.replace(b'"user"', b'"USER"').replace(b'"assistant"', b'"Assistant"'),
        CLEAN.replace(b'{"id": "b"', b'{"score": NaN, "note": "\\ud83d", "id": "b"'),
    ],
    ids=range(11),
)
def test_a_file_as_it_is_really_saved_reads_like_the_clean_one(saved):
    assert [(c.id, c.messages) for c in read_bytes(saved)] == [(c.id, c.messages) for c in read_bytes(CLEAN)]


def test_a_lone_surrogate_can_be_stored(cli):
    Path("log").write_bytes(CLEAN.replace(b"Right.", b"Right \\ud83d"))
    assert cli("ingest", "log").exit_code == 0
    assert "Right ?" in cli("export").stdout


@pytest.mark.parametrize(
    ("damaged", "expected"),
    [
        (CLEAN[:-20], ["a", "b", "f:3"]),
        (CLEAN[20:], ["f:1", "b", "c"]),
        (b"\n".join([LINES[0][:-9], *LINES[1:]]), ["f:1", "b", "c"]),
        (CLEAN.replace(b'"id": "b"', b'"id": "\xff"'), ["a", "f:2", "c"]),
        (CLEAN.replace(b'"id": "b", "messages": [', b'"id": "b", "messages": [7, '), ["a", "f:2", "c"]),
        (
            PRETTY.replace(b'"id": "b",', b'"id": "b" !'),
            ["a", f"f:{PRETTY.split(b'b' + bytes([34]))[0].count(10) + 1}", "c"],
        ),
        (PRETTY[:-2], ["a", "b", "c", f"f:{PRETTY.count(10)}"]),
        (gzip.compress(CLEAN * 3)[:-8], [*"abc" * 3, "f"]),
    ],
    ids=range(8),
)
def test_damage_is_named_and_the_rest_is_read(damaged, expected):
    assert summary(damaged) == expected


@pytest.mark.parametrize(
    "content", [b"", b" \n", b"[]", b"{}", b"\x89PNG\r\n\x1a\n\0\0", b"Dear diary", b'{"weather": "fine"}', b"a,b\n1,2"]
)
def test_an_empty_binary_or_unknown_file_is_named_with_what_was_expected(cli, content):
    Path("odd.bin").write_bytes(content)
    result = cli("check", "odd.bin")
    assert result.exit_code == 2
    assert "odd.bin" in result.stderr
    assert "expected conversations or traces" in result.stderr


@pytest.mark.parametrize("depth", [201, 100_000])
def test_deep_nesting_is_refused(depth):
    deep = b'{"messages": [], "metadata": {"a": ' + b"[" * depth + b"]" * depth + b"}}"
    refused, *rest = read_bytes(deep + b"\n" + CLEAN)
    assert ("limit of 200 levels" in refused.reason, len(rest)) == (True, 3)


def test_a_huge_record_and_a_gzip_bomb_are_refused(monkeypatch):
    assert "expands past the limit" in list(read_bytes(gzip.compress(b" " * 20_000_000)))[-1].reason
    monkeypatch.setattr("replay.importers.streams.RECORD_BYTES", 100)
    assert "over the limit" in list(read_bytes(CLEAN))[-1].reason


def test_a_folder_gives_logs_of_any_extension_and_skips_documents(tmp_path):
    for name, content in {"a.log": LINES[0], "b": gzip.compress(LINES[1]), "README.md": b"# Logs", ".x": b"?"}.items():
        (tmp_path / name).write_bytes(content)
    assert [read.id for read in read_logs([tmp_path, tmp_path / "b"])] == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "content", "status"),
    [
        ("LICENSE", b"MIT License\n\nPermission is granted", 0),
        ("README.txt", b"Exported on Monday", 0),
        ("licenses/vendor.txt", b"\n   Apache License\n Version 2.0", 0),
        ("licenses/chat.txt", b"User: renew my license\nBot: Done", 2),
        ("chat.txt", b"User: Hi\nBot: Hello", 2),
        ("notice.txt", LINES[1][:-5], 2),
    ],
)
def test_a_folder_may_hold_licences_but_no_unread_log(cli, name, content, status):
    Path("logs/licenses").mkdir(parents=True)
    Path("logs/a").write_bytes(LINES[0])
    Path("logs", name).write_bytes(content)
    assert cli("check", "logs").exit_code == status
    assert cli("check", f"logs/{name}").exit_code == 2


def test_links_in_a_folder_are_followed_once_and_a_broken_one_is_named(tmp_path):
    for name, line in zip(("logs/monday", "archive"), LINES, strict=False):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "log").write_bytes(line)
    for name, target in {"latest": "monday", "old": "../archive", "self": ".", "z": "gone"}.items():
        (tmp_path / "logs" / name).symlink_to(target)
    found = [(type(read), Path(read.source).parts[-2:]) for read in read_logs([tmp_path / "logs"])]
    assert found == [(Conversation, ("monday", "log:1")), (Conversation, ("old", "log:1")), (Unreadable, ("logs", "z"))]


def check_whatever_is_read(log_bytes):
    for read in read_bytes(log_bytes):
        assert isinstance(read, Unreadable) or Checker(select=["false-claim"]).check(read).conversation == read.id


@given(st.sampled_from([CLEAN, PRETTY, gzip.compress(CLEAN), b"role,text\nuser,Hi\n"]), st.data())
def test_damaged_bytes_never_raise(whole, data):
    start = data.draw(st.integers(0, len(whole)))
    check_whatever_is_read(
        whole[:start] + data.draw(st.binary(max_size=4)) + whole[start + data.draw(st.integers(0, 99)) :]
    )


@needs_shared
@given(st.integers().map(random.Random), st.sampled_from([None, 7, "x", [], {}, [None], {"type": []}, True]))
def test_a_value_of_the_wrong_type_never_raises(rng, wrong):
    files = [path for path in sorted((SHARED / "formats").rglob("*.json")) if path.stat().st_size < 40_000]
    holder = record = json.loads(rng.choice(files).read_text())
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not isinstance(holder[key], dict | list) or not holder[key] or rng.random() < 0.15:
            break
        holder = holder[key]
    holder[key] = wrong
    check_whatever_is_read(json.dumps(record).encode())
