import gzip
import json
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from replay.api.checks import CheckOptions
from replay.api.intake import Intake
from replay.api.pruning import prune
from replay.api.receipts import Receipt
from replay.api.runs import Agent, RunSettings, load_report, run
from replay.api.storing import (
    Store,
    findings_of,
    ingest_conversations,
    list_conversations,
    list_unreadable,
    load_conversation,
)
from replay.api.traces import Inbox
from replay.api.watching import Watch
from replay.errors import ReplayError
from replay.importers import read_bytes
from replay.importers.formats.otlp import read_spans
from replay.store.labels import Place, label_finding, save_labels
from tests.support.logs import calls, log, says, user, write_jsonl
from tests.support.spans import ASKED, CLAIM, chat, export, quoting, trace

DB = ".replay/replay.db"


def echo(messages, tools):
    return next(message["content"] for message in messages if message["role"] == "user")


def lying(word, **fields):
    prompt = [{"role": "system", "content": f"Serve {word}."}]
    failed = calls("create_quote", {"for": word}, {"error": f"no {word}"})
    return log(
        prompt, user(f"A quote for {word}, please."), failed, says("I've created your quote."), id=word, **fields
    )


def receive(store, *spans, now=None):
    Inbox(Intake(CheckOptions())).receive(
        Receipt(store, CheckOptions().checker().check),
        read_spans(json.dumps(export(*spans)).encode()),
        now or time.time(),
    )


def on_disk():
    return b"".join(path.read_bytes() for path in Path(".replay").iterdir())


def keys(store):
    return sorted(listed.key for listed in list_conversations(store))


def test_a_pruned_conversation_leaves_no_text_in_the_file(cli):
    path = Path(write_jsonl("log.jsonl", lying("zyzzyva"), lying("aardvark")))
    path.write_text(path.read_text() + json.dumps(lying("zyzzyva"))[:-20] + "\n{broken\n")
    cli("run", path, "--agent", "tests.service.test_prune:echo", "--name", "both")
    cli("run", "--conversation", "zyzzyva", "--agent", "tests.service.test_prune:echo", "--name", "zyzzyva-only")
    with Store(DB) as store:  # it stays open, as the service's does, so the write-ahead log stays too
        save_labels(store, [label_finding(Place("zyzzyva"), findings_of(store, "zyzzyva")[0], "confirmed")])
        planned = json.loads(cli("prune", "--conversation", "zyzzyva", "--dry-run", "--format", "json").stdout)
        assert keys(store) == ["aardvark", "zyzzyva"]
        deleted = json.loads(cli("prune", "--conversation", "zyzzyva", "--format", "json").stdout)["deleted"]
        assert deleted == planned["deleted"]
        assert [name for name, number in deleted.items() if not number] == ["spans"]
        assert b"yzzyva" not in on_disk()
        assert b"aardvark" in on_disk()
        assert [listed.key for listed in list_conversations(store, matching="quote")] == ["aardvark"]
        assert load_conversation(store, "aardvark").system_prompt == "Serve aardvark."
        assert (store.db.table("unreadable").count, store.db.table("replies").count) == (1, 1)
    assert json.loads(cli("diff", "both", "--format", "json").stdout)["missing"] == 2  # the broken lines, as before


def test_by_age_goes_by_the_last_message_or_else_the_ingestion(cli):
    recent = datetime.now(UTC) - timedelta(days=1)
    going_on = lying("going-on", timestamp="2020-01-01T00:00:00Z")
    going_on["messages"][-1]["timestamp"] = recent.isoformat()
    cli("ingest", write_jsonl("log.jsonl", lying("old", timestamp="2020-01-01T00:00:00Z"), going_on, lying("new"), {}))
    with Store(DB) as store:
        receive(store, *quoting("traced"))
        receive(store, *trace(None, {"http.route": "/"}), now=1e9)
        assert cli("prune", "--older-than", "30d").exit_code == 0
        assert (keys(store), store.db.table("spans").count, store.db.table("unreadable").count) == (
            ["going-on", "new"], 0, 1
        )  # fmt: skip
        cli("prune", "--older-than", "2999-01-01")
        assert [table.name for table in store.db.tables if table.count and "search" not in table.name] == [
            "_sqlite_migrations"
        ]


def test_a_trace_that_serves_two_conversations_keeps_the_other(cli):
    with Store(DB) as store:
        receive(store, *trace(None, *({"session.id": name} | chat(ASKED, CLAIM) for name in ("zyzzyva", "b"))))
        prune(store, ["zyzzyva"])
        receive(store, now=time.time() + 100)
        assert (keys(store), len(findings_of(store, "b")), store.db.table("spans").count) == (["b"], 1, 1)
        assert b"yzzyva" not in on_disk()


def test_spans_that_only_name_the_conversation_go_with_it():
    with Store(DB) as store:
        receive(store, *trace("zyzzyva", {"input.value": "A quote, please"}))
        receive(store, *quoting("zyzzyva"))
        assert prune(store, ["zyzzyva"])["spans"] == 8
        assert store.db.table("spans").count == 0


def test_a_reader_that_keeps_the_text_alive_is_reported(cli):
    cli("ingest", write_jsonl("log.jsonl", lying("zyzzyva")))
    with Store(DB) as store, closing(sqlite3.connect(DB)) as reader:
        store.db.execute("PRAGMA busy_timeout = 10")
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM conversations").fetchall()
        with pytest.raises(ReplayError, match="--compact"):
            prune(store, ["zyzzyva"])
        reader.rollback()
        assert cli("prune", "--compact").exit_code == 0
        assert b"yzzyva" not in on_disk()


@pytest.mark.parametrize(
    "arguments", [[], ["--older-than", "30"], ["--older-than", ""], ["--conversation", "a", "--conversation", "typo"]]
)
def test_an_unclear_request_deletes_nothing(cli, arguments):
    cli("ingest", write_jsonl("log.jsonl", lying("a")))
    assert cli("prune", *arguments).exit_code == 2
    with Store(DB) as store:
        assert keys(store) == ["a"]


@pytest.mark.parametrize("pruned", ["aardvark", "wombat", "zyzzyva"], ids=["answered", "in flight", "waiting"])
def test_a_run_goes_on_without_a_conversation_that_is_pruned_beside_it(pruned, monkeypatch):
    monkeypatch.setattr("replay.api.run_saving._SAVE_SECONDS", 0)
    names = ["aardvark", "wombat", "zyzzyva"]

    def pruning(messages, tools):
        if "wombat" in echo(messages, tools):
            with Store(DB) as other:
                prune(other, [pruned])
        return echo(messages, tools)

    with Store(DB) as store:
        path = write_jsonl("log.jsonl", *map(lying, names))
        report = run(store, Agent(pruning), [path], name="r", settings=RunSettings(concurrency=1))
        for each in (report, load_report(store, "r")):
            assert ([turn.conversation for turn in each.turns], each.missing) == (sorted({*names} - {pruned}), 0)
        assert pruned.encode() not in on_disk()


def test_a_watch_does_not_bring_a_pruned_conversation_back_from_a_growing_gzip(monkeypatch):
    monkeypatch.setattr("replay.importers.following.REST", 0)

    def append(word):
        with gzip.open("log.jsonl.gz", "at") as file:
            print(json.dumps(lying(word)), file=file)

    append("zyzzyva")
    with Store(DB) as store:
        watch = Watch(store, ["log.jsonl.gz"])
        watch.look()
        prune(store, ["zyzzyva"])
        append("aardvark")
        watch.look()
        assert keys(store) == ["aardvark"]


@pytest.mark.parametrize("key", ["id", "sessionId", "group_id"])
def test_a_cut_copy_goes_by_its_numeric_id_and_another_record_with_that_number_stays(cli, key):
    whole = json.dumps({key: 4711} | {"messages": lying("zyzzyva")["messages"]})
    Path("log.jsonl").write_text(f'{whole}\n{whole[:-20]}\n{{"id": 9, "total": 4711, "messages": [\n')
    cli("ingest", "log.jsonl")
    with Store(DB) as store:
        prune(store, ["4711"])
        assert [record["source"] for record in list_unreadable(store)] == ["log.jsonl:3"]


def test_the_unreadable_record_of_another_pipe_stays():
    with Store(DB) as store:
        for piped in (json.dumps(lying("zyzzyva")).encode(), b'{"id": "other", "messages": [\n'):
            ingest_conversations(store, read_bytes(piped, "<stdin>"))
        prune(store, ["zyzzyva"])
        assert len(list_unreadable(store)) == 1


def test_spans_that_only_name_a_pruned_conversation_go_too(cli):
    cli("ingest", write_jsonl("log.jsonl", lying("zyzzyva")))
    attributes = [{"key": "gen_ai.conversation.id", "value": {"stringValue": "zyzzyva"}}]
    with Store(DB) as store:
        receive(store, {"traceId": "a" * 32, "spanId": "b" * 16, "name": "request", "attributes": attributes})
        assert prune(store, ["zyzzyva"])["spans"] == 1
