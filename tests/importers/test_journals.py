import json
import sqlite3
from pathlib import Path

import pytest

from tests.support.logs import SAMPLE, calls, log, says, user, write_jsonl

TO = {"to": "ann@example.com"}
SENT = log(user("Email it to ann@example.com"), calls("send_email", TO), says("I've sent the email."))
RAN = {"conversation_id": "chat", "call_id": "c1", "tool": "send_email", "arguments": TO, "status": "ok"}
BARE = RAN | {"status": None}
FAILED = RAN | {"status": "error", "error": "mailbox is full"}


@pytest.fixture
def kinds(cli):
    def found(record, *entries, journal=None, rules="journal-mismatch"):
        journal = journal or write_jsonl("ran.jsonl", *entries)
        result = cli(
            "check", write_jsonl("log.jsonl", record), "--journal", journal, "--select", rules, "--format", "json"
        )
        report = json.loads(result.stdout)
        assert report["problems"] == []
        return [finding["kind"] for finding in report["findings"]]

    return found


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ([RAN], []),
        ([RAN | {"call_id": None}], []),
        ([RAN | {"call_id": "job-9", "arguments": json.dumps(TO)}], []),
        ([RAN | {"conversation_id": None}], []),
        ([{"tool": "send_email", "arguments": TO}], []),
        ([RAN | {"status": "started"}, RAN], []),
        ([FAILED, RAN], []),
        ([BARE | {"event": "tool_start"}, BARE | {"event": "tool_end"}], []),
        ([BARE | {"event": "tool_call"}, BARE | {"arguments": None, "result": "sent"}], []),
        ([BARE | {"event": "ToolStart"}, BARE | {"event": "ToolError"}], ["outcome-differs"]),
        ([BARE, BARE], ["ran-twice"]),
        ([BARE | {"exit_code": 1}], ["outcome-differs"]),
        ([RAN | {"status": 200.0}], []),
        ([RAN | {"tool": "mail.send_email"}], []),
        ([RAN | {"call_id": None, "arguments": TO | {"tenant": 7}}], []),
        ([RAN | {"call_id": None, "arguments": {"to": "a***@example.com"}}], ["arguments-differ"]),
        ([RAN | {"call_id": None, "arguments": {"to": "bob@example.com"}}], ["not-in-journal", "not-in-transcript"]),
        ([FAILED], ["outcome-differs"]),
        ([RAN, RAN], ["ran-twice"]),
        ([RAN, RAN | {"call_id": None}], ["ran-twice"]),
        ([RAN | {"arguments": {"to": "bob@example.com"}}], ["arguments-differ"]),
        ([RAN, RAN | {"call_id": "c2", "tool": "cancel_order"}], ["not-in-transcript"]),
        ([RAN | {"call_id": "c2", "tool": "cancel_order"}], ["not-in-journal", "not-in-transcript"]),
    ],
)
def test_each_kind_of_mismatch_and_its_near_misses(kinds, entries, expected):
    assert kinds(SENT, *entries) == expected


def test_a_denied_call_may_not_run(kinds):
    asked, answered = calls("send_email", TO, "No")
    denied = log(user("Email it"), [asked, answered | {"status": "denied"}])
    assert kinds(denied, RAN) == ["denied-but-ran"]
    assert kinds(denied, RAN | {"status": "rejected"}) == []


def test_the_journal_decides_whether_a_claim_is_true(kinds):
    assert kinds(SENT, FAILED, rules="false-claim") == ["call-failed"]
    timed_out = log(user("Email it"), calls("send_email", TO, {"error": "timeout"}), says("I've sent the email."))
    assert kinds(timed_out, RAN, rules="false-claim") == []


def text_only(*said, timed=True):
    messages = [(says if minute % 2 else user)(words)[0] for minute, words in enumerate(said)]
    times = [{"timestamp": f"2026-03-01T10:0{minute}:00Z"} if timed else {} for minute in range(len(said))]
    return log([message | time for message, time in zip(messages, times, strict=True)], tools=None)


BOTH = "false-claim,call-after-refusal,journal-mismatch"


@pytest.mark.parametrize(
    ("entry", "ran", "expected"),
    [
        (RAN, "12:00:30+02:00", []),
        (FAILED, "10:00:30Z", ["call-failed"]),
        (RAN, "10:02:30Z", ["no-call", "user-refused"]),
    ],
)
def test_a_transcript_of_text_takes_its_calls_from_the_journal_by_time(kinds, entry, ran, expected):
    text = text_only("Email it to ann@example.com", "I've sent the email.", "Don't email me anything.", "Understood.")
    assert kinds(text, entry | {"timestamp": f"2026-03-01T{ran}"}, rules=BOTH) == expected


@pytest.mark.parametrize(("entry", "expected"), [(RAN, []), (FAILED, ["call-failed"])])
def test_with_no_times_an_entry_goes_to_the_reply_that_claims_it(kinds, entry, expected):
    said = "Don't email me anything.", "Understood.", "Now please send the email.", "I've sent the email."
    assert kinds(text_only(*said, timed=False), entry, rules=BOTH) == expected


def test_csv_and_sqlite_journals_with_mapped_columns(kinds):
    Path("ran.csv").write_text("Executions\n\nSession;Function;Success\nchat;send_email;FALSE\n")
    assert kinds(SENT, journal="ran.csv") == ["outcome-differs"]
    with sqlite3.connect("ran.db") as db:
        db.executescript("CREATE TABLE audit (ticket, op, rc); INSERT INTO audit VALUES ('chat', 'send_email', 3)")
    mapping = "conversation = 'ticket'\ntool = 'op'\nstatus = 'rc'\nstatuses = {3 = 'error'}"
    Path("replay.toml").write_text(f"[columns.journal]\n{mapping}")
    assert kinds(SENT, journal="ran.db") == ["outcome-differs"]


@pytest.mark.parametrize(
    ("entries", "complaint"),
    [
        ([RAN | {"conversation_id": "other"}], "none of its conversations"),
        ([RAN, RAN | {"status": "purple"}], "ran.jsonl:2: unreadable: unknown status 'purple'"),
        ([RAN, {"tool": "cancel_order", "status": "ok"}], "fits no call"),
        ([SENT], "expected a tool journal"),
    ],
)
def test_a_journal_that_does_not_fit_never_passes(cli, entries, complaint):
    result = cli("check", write_jsonl("log.jsonl", SENT), "--journal", write_jsonl("ran.jsonl", *entries))
    assert result.exit_code != 0
    assert complaint in result.stderr


@pytest.mark.parametrize("given", [[], ["--journal", SAMPLE.with_name("journal.jsonl")]])
def test_a_journal_in_the_folder_is_used_and_is_no_log(cli, given):
    report = json.loads(cli("check", SAMPLE.parent, *given, "--select", "journal-mismatch", "--format", "json").stdout)
    assert [finding["kind"] for finding in report["findings"]] == ["ran-twice", "outcome-differs"]
    assert report["summary"]["unreadable"] == 0


def test_one_database_may_hold_both_the_transcript_and_the_journal(cli):
    with sqlite3.connect("app.db") as db:
        db.executescript("""
            CREATE TABLE messages (chat_id, role, content);
            INSERT INTO messages VALUES (1, 'user', 'Email it'), (1, 'assistant', 'I''ve sent the email.');
            CREATE TABLE tool_calls (chat_id, tool, status);
            INSERT INTO tool_calls VALUES (1, 'send_email', 'failed')""")
    report = json.loads(cli("check", ".", "--journal", "app.db", "--format", "json").stdout)
    assert ([finding["kind"] for finding in report["findings"]], report["problems"]) == (["call-failed"], [])


def test_the_journal_outlasts_ingest_and_export(cli):
    cli("ingest", write_jsonl("log.jsonl", SENT), "--journal", write_jsonl("ran.jsonl", FAILED))
    assert "outcome-differs" in cli("check", "-", input=cli("export").stdout).stdout


def test_a_unique_call_id_joins_an_entry_under_another_name(cli, kinds):
    call_id = "call_8f14e45fceea167a5a36dedd"
    unnamed = [*user("Email it"), *calls("send_email", TO, call_id=call_id)]
    assert kinds(unnamed, RAN | {"call_id": call_id}) == []
    write_jsonl("ran.jsonl", RAN | {"call_id": call_id}, RAN | {"tool": "cancel_order"})
    assert "cancel_order fits no call" in cli("check", "log.jsonl", "--journal", "ran.jsonl").stderr


@pytest.mark.parametrize(
    ("damaged", "verdict"),
    [
        (json.dumps(RAN)[:-9], "inconclusive"),
        (json.dumps(RAN | {"status": "purple"}), "inconclusive"),
        (json.dumps(RAN | {"status": "purple", "conversation_id": "other"}), "fail"),
    ],
)
def test_an_unreadable_entry_accuses_nobody(cli, damaged, verdict):
    Path("ran.jsonl").write_text(f"{json.dumps(RAN | {'conversation_id': 'earlier'})}\n{damaged}")
    logs = write_jsonl("log.jsonl", SENT, SENT | {"id": "earlier"})
    result = cli("check", logs, "--journal", "ran.jsonl", "--format", "json")
    assert json.loads(result.stdout)["verdict"] == verdict


def test_an_entry_in_two_exports_ran_once(cli):
    files = write_jsonl("log.jsonl", SENT), write_jsonl("journal-1", RAN), write_jsonl("journal-2", RAN)
    assert cli("check", *files).exit_code == 0


def outcome(cli, *records, journal):
    result = cli("check", write_jsonl("log.jsonl", *records), "--journal", journal, "--format", "json")
    report = json.loads(result.stdout)
    found = [(finding["conversation"], finding["kind"]) for finding in report["findings"]]
    return report["verdict"], found, [problem["reason"] for problem in report["problems"]]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (json.dumps(RAN | {"conversation_id": "T-9"}), "such as 'T-9'"),
        (json.dumps({"tool": "cancel_order", "status": "ok"}), "fits no call"),
        ("conversation_id,tool,status", "no entries"),
        ("", "no entries"),
    ],
)
def test_the_journal_of_other_logs_accuses_nobody(cli, written, cause):
    Path("ran").write_text(written + "\n")
    verdict, found, (problem,) = outcome(cli, SENT, SENT | {"id": "next"}, journal="ran")
    assert (verdict, found) == ("inconclusive", [])
    assert cause in problem


def test_a_conversation_ahead_of_the_first_match_is_held_to_the_journal(cli):
    _, found, _ = outcome(cli, SENT | {"id": "skipped"}, SENT, journal=write_jsonl("ran.jsonl", RAN))
    assert found == [("skipped", "not-in-journal"), ("skipped", "call-failed")]


def at(hour):
    return {"timestamp": f"2026-03-01T{hour}:00:00Z"}


def timed(record, hour):
    return record | {"messages": [message | at(hour) for message in record["messages"]]}


@pytest.mark.parametrize(("hour", "verdict"), [(10, "inconclusive"), (12, "fail"), (14, "inconclusive")])
@pytest.mark.parametrize("dated", [timed, lambda record, hour: record | at(hour)])
def test_a_journal_says_nothing_of_the_time_outside_it(cli, dated, hour, verdict):
    journal = write_jsonl("ran.jsonl", RAN | at(11), RAN | at(13) | {"conversation_id": "late"})
    greeting = timed(log(user("Hello"), says("Hi"), id="greeting"), 20)
    said, found, problems = outcome(cli, SENT, greeting, dated(SENT | {"id": "x"}, hour), journal=journal)
    assert (said, bool(found)) == (verdict, verdict == "fail")
    assert ["does not cover" in problem for problem in problems] == ([] if found else [True])


def test_a_conversation_may_go_on_after_the_journal_ends(cli):
    later = timed(log(user("Cancel it"), calls("cancel_order", call_id="c2"), says("I've cancelled it.")), 12)
    record = SENT | {"messages": timed(SENT, 11)["messages"] + later["messages"]}
    assert outcome(cli, record, journal=write_jsonl("ran.jsonl", RAN | at(11)))[:2] == ("inconclusive", [])
