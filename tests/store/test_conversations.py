import json
import sqlite3
import stat
from pathlib import Path

import pytest

from tests.support.logs import SAMPLE, calls, log, says, user, write_jsonl

STORE = Path(".replay/replay.db")
SHORT = log(user("Hello"), says("Hi"))
LONG = log(user("Hello"), says("Hi"), user("Cancel it"), calls("cancel_order", {"order": "Z-77"}), says("Right."))


def ingest(cli, *records):
    stored = json.loads(cli("ingest", write_jsonl("log.jsonl", *records), "--format", "json").stdout)["stored"]
    return {change: number for change, number in stored.items() if number}


def exported(cli):
    return [json.loads(line) for line in cli("export").stdout.splitlines()]


def dump():
    return list(sqlite3.connect(STORE).iterdump())


def test_ingesting_again_changes_nothing(cli):
    assert cli("ingest", SAMPLE).exit_code == 0
    before = dump()
    assert "unchanged" in cli("ingest", SAMPLE).stdout
    assert dump() == before


@pytest.mark.parametrize("log_id", ["chat", None])
def test_a_grown_conversation_is_updated_and_an_older_copy_is_ignored(cli, log_id):
    changes = [ingest(cli, record | {"id": log_id}) for record in (SHORT, LONG, SHORT)]
    assert changes == [{"added": 1}, {"updated": 1}, {"unchanged": 1}]
    assert [len(record["messages"]) for record in exported(cli)] == [6]
    assert len(json.loads(cli("list", "--search", "z-77", "--format", "json").stdout)) == 1


def test_another_conversation_with_the_same_id_is_kept_beside_the_first(cli):
    other = log(user("Goodbye"), says("Bye"))
    assert ingest(cli, SHORT, other) == {"added": 2}
    assert ingest(cli, other, SHORT) == {"unchanged": 2}
    assert [record["messages"] for record in exported(cli)] == [SHORT["messages"], other["messages"]]


@pytest.mark.parametrize(
    ("text", "query"),
    [("Счёт готов", "СЧЕТ"), ("أُرسِلَ بالبريد", "ارسل بريد"), ("Cotización lista", "cotizacion"), ("a OR b", 'OR "')],
)
def test_search_ignores_spelling_and_syntax(cli, text, query):
    ingest(cli, log(user(text), says("ok"), id="wanted"), SHORT)
    assert [row["key"] for row in json.loads(cli("list", "--search", query, "--format", "json").stdout)] == ["wanted"]


def test_show_places_each_finding_under_its_message(cli):
    ingest(cli, log(user("Cancel it"), says("I've cancelled the order.")))
    assert "I've cancelled the order.\n               ^ error[false-claim]" in cli("show", "chat").stdout


def test_the_store_is_private(cli):
    ingest(cli, SHORT)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (STORE, STORE.parent)] == [0o600, 0o700]


@pytest.mark.parametrize(
    ("pragma", "complaint"), [("user_version = 99", "format 99"), ("application_id = 5", "another program")]
)
def test_a_newer_or_foreign_database_is_refused(cli, pragma, complaint):
    ingest(cli, SHORT)
    sqlite3.connect(STORE).execute(f"PRAGMA {pragma}").connection.close()
    result = cli("list")
    assert result.exit_code == 2
    assert complaint in result.stderr


def test_a_short_id_that_begins_its_digest_is_still_an_id(cli):
    records = [log(user(f"Hello {number}"), says("Hi"), id="7") for number in range(60)]
    assert ingest(cli, *records) == {"added": 60}
    assert ingest(cli, *reversed(records)) == {"unchanged": 60}


def test_a_stored_journal_outlives_an_ingest_without_one(cli):
    first, again = (
        json.loads(cli("ingest", SAMPLE, *journal, "--format", "json").stdout)
        for journal in (["--journal", SAMPLE.with_name("journal.jsonl")], [])
    )
    assert any(finding["rule"] == "journal-mismatch" for finding in first["findings"])
    assert (again["findings"], again["stored"]["updated"]) == (first["findings"], 0)
