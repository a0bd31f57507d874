import json
import os
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from replay.api.browsing import list_findings
from replay.api.checks import CheckOptions, check
from replay.api.storing import Store, list_conversations, list_unreadable, load_conversation
from replay.api.traces import Waiting
from replay.api.watching import Watch
from replay.importers import following, growing_journal, read_logs
from tests.support.logs import SAMPLE, SHARED, calls, log, needs_shared, says, user
from tests.support.spans import export, quoting


@pytest.fixture
def store(monkeypatch):
    for module in (following, growing_journal):
        monkeypatch.setattr(module, "REST", 0)
    Path("logs").mkdir()
    with Store("s.db") as opened:
        yield opened


@pytest.fixture
def watch(store):
    return Watch(store, ["logs"], waiting=Waiting(0, 0))


def append(name, text):
    with Path("logs", name).open("ab") as file:
        file.write(text if isinstance(text, bytes) else text.encode())


def line(name):
    return json.dumps(log(user(f"Привет, {name}"), says("Привет"), id=name), ensure_ascii=False) + "\n"


def row(role, text):
    return json.dumps({"conversation_id": "c", "role": role, "content": text}) + "\n"


def texts(store):
    return [[m.text for m in load_conversation(store, each.key).messages] for each in list_conversations(store)]


@pytest.mark.parametrize("name", ["a.jsonl", "a.log"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_log_written_a_few_bytes_at_a_time_is_read_once(store, watch, name, ending):
    written = ("\ufeff" + line("a") + "\n" + line("b") + line("c")).replace("\n", ending).encode()
    seen = []
    for start in range(0, len(written), 7):
        append(name, written[start : start + 7])
        seen += watch.look().keys
    assert (seen, list_unreadable(store), watch.unfinished) == (["a", "b", "c"], [], [])
    assert load_conversation(store, "c").source == f"logs/{name}:4"


def test_a_last_line_counts_once_it_is_whole_and_a_broken_one_once_it_has_ended(store, watch):
    append("a.jsonl", line("a").rstrip())
    assert watch.look().keys == ["a"]
    append("a.jsonl", "\n" + line("b")[:30])
    assert (watch.look().report.problems, watch.unfinished) == ([], [Path("logs/a.jsonl")])
    append("a.jsonl", "\n" + line("c"))
    ingested = watch.look()
    assert (ingested.keys, [problem.source for problem in ingested.report.problems]) == (["c"], ["logs/a.jsonl:2"])


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="only Linux counts the bytes read")
def test_a_large_file_is_not_read_again(store, watch):
    def bytes_read():
        return int(Path("/proc/self/io").read_text().split()[1])

    append("a.jsonl", line("a") + (" " * 9999 + "\n") * 500)
    watch.look()
    append("a.jsonl", line("b"))
    before = bytes_read()
    assert (watch.look().keys, watch.look().keys) == (["b"], [])
    assert bytes_read() - before < 200_000


@pytest.mark.parametrize("rotate", [os.rename, shutil.copy])
def test_rotation_loses_and_doubles_nothing(store, watch, rotate):
    append("a.log", row("user", "One") + row("assistant", "Two"))
    watch.look()
    append("a.log", row("user", "Three"))
    rotate("logs/a.log", "logs/a.log.1")
    Path("logs/a.log").write_text(row("assistant", "Four"))
    watch.look()
    assert texts(store) == [["One", "Two", "Three", "Four"]]


def test_a_rewritten_file_takes_the_place_of_the_old(store, watch):
    for answer in ("Two", "Second"):
        Path("logs/a.jsonl").write_text(row("user", "One") + row("assistant", answer))
        watch.look()
    assert texts(store) == [["One", "Second"]]


def test_a_table_is_read_without_its_half_written_row(store, watch):
    append("a.csv", "conversation_id,role,content\nc,user,Hello\nc,assistant,Good")
    watch.look()
    assert texts(store) == [["Hello"]]
    append("a.csv", ' day\nc,user,"Two\n')
    watch.look()
    append("a.csv", 'lines"\n')
    watch.look()
    assert (texts(store), list_unreadable(store)) == ([["Hello", "Good day", "Two\nlines"]], [])


def test_a_cut_document_is_reported_only_once_it_has_been_left(store, watch, monkeypatch):
    append("a.json", json.dumps(json.loads(line("a")), indent=2)[:90])
    assert watch.look().report.problems == []
    monkeypatch.setattr(following, "_QUIET_SECONDS", 0)
    assert (len(watch.look().report.problems), watch.look().report.problems) == (1, [])


def test_a_reply_that_grows_replaces_the_stored_one_even_after_a_restart(store):
    def session_line(uuid, role, text):
        message = {"id": role, "content": [{"type": "text", "text": text}]}
        return json.dumps({"parentUuid": None, "sessionId": "s", "uuid": uuid, "type": role, "message": message}) + "\n"

    append("s.jsonl", session_line("1", "user", "Hi") + session_line("2", "assistant", "One."))
    Watch(store, ["logs"]).look()
    append("s.jsonl", session_line("3", "assistant", "Two."))
    Watch(store, ["logs"]).look()
    assert texts(store) == [[message.text for message in next(read_logs(["logs"])).messages]]


def test_spans_in_a_file_wait_for_the_rest_of_their_trace(store):
    watch = Watch(store, ["logs"], CheckOptions(select=["false-claim"]))
    *greeted, ran, claim, root = quoting("c")
    for spans in ([*greeted, claim], [root], [ran]):
        append("otlp.jsonl", json.dumps(export(*spans)) + "\n")
        assert watch.look().report.findings == []
    assert [(each.key, each.tool_calls, each.unchecked) for each in list_conversations(store)] == [("c", 1, None)]


def test_a_folder_with_a_journal_gives_what_check_gives(store, watch):
    shutil.copytree(SAMPLE.parent, "logs", dirs_exist_ok=True)
    assert watch.look().report == check(["logs"])


def test_a_given_journal_counts_once_it_has_matched_a_conversation(store):
    Path("ran.jsonl").write_text(json.dumps({"conversation_id": "second", "tool": "create_quote"}) + "\n")
    watch = Watch(store, ["logs"], CheckOptions(select=["journal-mismatch"], journal="ran.jsonl"))
    for name, kinds in (("first", []), ("second", ["not-in-journal"])):
        append("a.jsonl", json.dumps(log(user("A quote, please."), calls("create_quote"), id=name)) + "\n")
        assert watch.look().report.verdict != "pass"
        assert [finding.kind for finding in list_findings(store, {})] == kinds


def test_a_journal_entry_that_comes_later_has_its_conversation_judged_again(store):
    entry = json.dumps({"conversation_id": "c", "tool": "create_quote", "arguments": {}, "status": "error"}) + "\n"
    story = log(user("Please create a quote."), calls("create_quote"), says("I've created your quote."), id="c")
    append("a.jsonl", json.dumps(story) + "\n")
    watch = Watch(store, ["logs"], CheckOptions(select=["false-claim"]))
    for part in (entry.replace('"c"', '"other"') + entry[:25], entry[25:]):
        assert list_findings(store, {}) == []
        append("journal.jsonl", part)
        watch.look()
    assert ([finding.kind for finding in list_findings(store, {})], list_unreadable(store)) == (["call-failed"], [])


@needs_shared
@pytest.mark.parametrize(
    "name",
    ["codex_rollout.jsonl", "litellm_standard_logging.jsonl", "langsmith_runs_batch.jsonl", "inspect_log.json"],
)
def test_real_logs_that_grow_end_as_if_read_at_once(store, watch, name):
    written = (SHARED / "formats" / name).read_bytes()
    for start in range(0, len(written), step := len(written) // 9):
        append(name, written[start : start + step])
        watch.look()
    assert (texts(store), list_unreadable(store)) == ([[m.text for m in next(read_logs(["logs"])).messages]], [])


def test_the_command_prints_each_look_until_it_is_interrupted(store, cli, monkeypatch):
    lines = iter([line("b") + line("c")[:20]])

    def sleep(_):
        if (more := next(lines, None)) is None:
            raise KeyboardInterrupt
        append("a.jsonl", more)

    append("a.jsonl", line("a"))
    monkeypatch.setattr("replay.api.watching.time.sleep", sleep)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    result = cli("ingest", "--watch", "logs", "--db", "logs/own.db", "--format", "json")
    assert [json.loads(printed)["stored"]["added"] for printed in result.stdout.splitlines()] == [1, 1]
    assert (result.exit_code, result.stderr.splitlines()[1:]) == (2, ["logs/a.jsonl: its last record is unfinished"])


def entry(name, status):
    return json.dumps({"conversation_id": name, "call_id": "c1", "tool": "send_email", "status": status}) + "\n"


def emailing(name):
    return json.dumps(log(user("Email me"), calls("send_email"), says("I've emailed you."), id=name)) + "\n"


@pytest.mark.parametrize(("status", "errors"), [("error", 2), ("ok", 0)])
@pytest.mark.parametrize("given", [None, "logs/journal.jsonl"])
def test_a_rotated_journal_changes_no_verdict(store, given, status, errors):
    append("a.jsonl", emailing("a"))
    append("journal.jsonl", entry("a", status))
    watch = Watch(store, ["logs"], CheckOptions(journal=given))
    watch.look()
    Path("logs/journal.jsonl").unlink()
    watch.look()
    append("journal.jsonl", entry("b", "ok"))
    append("a.jsonl", emailing("b"))
    for each in (watch, Watch(store, ["logs"], CheckOptions(journal=given))):
        each.look()
        assert [(listed.key, listed.errors) for listed in list_conversations(store)] == [("b", 0), ("a", errors)]


def test_the_hole_that_truncation_leaves_costs_no_record(store, watch):
    append("a.jsonl", line("a"))
    watch.look()
    Path("logs/a.jsonl").write_bytes(b"\0" * len(line("a").encode()) + line("b").encode())
    assert (watch.look().keys, list_unreadable(store)) == (["b"], [])


def test_a_journal_of_other_conversations_does_not_end_the_wait_for_spans(store):
    *_, claim, _ = quoting("c")
    append("spans.jsonl", json.dumps(export(claim)) + "\n")
    append("journal.jsonl", entry("a", "ok"))
    Watch(store, ["logs"]).look()
    assert [(listed.errors, bool(listed.unchecked)) for listed in list_conversations(store)] == [(0, True)]


def test_a_writer_that_tries_again_outlasts_a_lock(store):
    with closing(sqlite3.connect("s.db", check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        with store.waiting(0.01), pytest.raises(sqlite3.OperationalError), store.writing():
            pass
        threading.Timer(0.1, other.rollback).start()
        with store.waiting(0.01, again=True), store.writing():
            assert store.db.conn.in_transaction


def test_a_new_watch_takes_a_corrected_journal_in_place_of_the_old(store):
    append("a.jsonl", emailing("a"))
    stray = json.dumps({"conversation_id": "a", "call_id": "c9", "tool": "cancel_order", "status": "ok"}) + "\n"
    for entries, errors in ((entry("a", "ok") + stray, 1), (entry("a", "ok"), 0)):
        Path("ran.jsonl").write_text(entries)
        Watch(store, ["logs"], CheckOptions(journal="ran.jsonl")).look()
        assert list_conversations(store)[0].errors == errors


def test_spans_get_the_entries_of_a_journal_in_their_folder_once(store, watch):
    append("spans.jsonl", json.dumps(export(*quoting("c"))) + "\n")
    append("journal.jsonl", json.dumps({"conversation_id": "c", "tool": "create_quote", "status": "error"}) + "\n")
    ingested = watch.look()
    assert ingested.keys == ["c"]
    assert {finding.kind for finding in ingested.report.findings} == {"outcome-differs", "call-failed"}
