import json
import random

import pytest

from replay.api.browsing import list_findings
from replay.api.checks import CheckOptions
from replay.api.intake import Intake
from replay.api.receipts import Receipt
from replay.api.storing import Store, ingest, list_conversations, list_unreadable, load_conversation
from replay.api.traces import Inbox, Waiting
from replay.importers import read_bytes
from replay.importers.formats.otlp import read_spans
from replay.store.deleting import delete_conversation
from replay.store.labels import Place, label_finding, load_labels, save_labels
from tests.support.logs import SHARED, needs_shared, write_jsonl
from tests.support.spans import ASKED, CLAIM, chat, export, message, quoting, trace

FAILED = '{"error": "pricing is down"}'
START = 1000


@pytest.fixture
def store():
    with Store("s.db") as opened:
        yield opened


def at(store, seconds, *spans):
    """The kinds of the stored findings. Each call has a new inbox, as after a restart."""
    inbox = Inbox(Intake(CheckOptions(select=["false-claim"])), Waiting(settle=6, patience=60))
    inbox.receive(
        Receipt(store, CheckOptions().checker().check), read_spans(json.dumps(export(*spans)).encode()), START + seconds
    )
    return [finding.kind for finding in list_findings(store, {})]


def stored(store):
    return [load_conversation(store, listed.key) for listed in list_conversations(store)]


@pytest.mark.parametrize("root_first", [True, False])
def test_a_claim_waits_for_its_tool_span(store, root_first):
    *greeted, ran, claim, root = quoting("c")
    assert at(store, 0, *greeted, claim, *[root] * root_first) == []
    assert "1 finding held back" in list_conversations(store)[0].unchecked
    assert at(store, 5 if root_first else 59) == []
    assert at(store, 5 if root_first else 59, ran, root) == at(store, 500) == []
    (listed,) = list_conversations(store)
    assert (listed.key, listed.tool_calls, listed.unchecked) == ("c", 1, None)


@pytest.mark.parametrize(("rooted", "wait"), [(True, 6), (False, 60)])
def test_a_held_claim_is_judged_when_its_time_has_passed(store, rooted, wait):
    claim, root = trace("c", chat(ASKED, CLAIM))
    assert at(store, 0, claim, *[root] * rooted) == at(store, wait - 1, claim) == []
    assert at(store, wait) == ["no-call"]
    assert (stored(store)[0].gaps, list_conversations(store)[0].unchecked) == ((), None)


def test_a_conversation_that_never_rests_still_shows_its_findings(store):
    history = [*ASKED, CLAIM]
    shown = [at(store, 0, *trace("c", chat(ASKED, CLAIM)))]
    for second in range(5, 70, 5):
        history += [message("user", f"Question {second}"), message("assistant", f"Answer {second}")]
        shown.append(at(store, second, *trace("c", chat(history[:-1], history[-1]))))
    assert shown == [[]] * 12 + [["no-call"]] * 2


def test_a_very_late_span_replaces_the_conversation_and_withdraws_the_finding(store):
    *greeted, ran, claim, root = quoting("c")
    at(store, 0, *greeted, claim, root)
    assert at(store, 100) == ["no-call"]
    save_labels(store, [label_finding(Place("c"), list_findings(store, {})[0], "false-alarm")])
    assert at(store, 200, ran) == at(store, 300) == []
    assert [listed.key for listed in list_conversations(store, matching="create_quote")] == ["c"]
    assert (len(stored(store)), len(load_labels(store))) == (1, 1)


@pytest.mark.parametrize("name", ["c", None])
@pytest.mark.parametrize("seed", range(6))
def test_any_order_and_repetition_gives_what_a_file_gives(store, name, seed):
    spans = quoting(name, FAILED)
    (expected,) = read_bytes(json.dumps(export(*spans)).encode())
    for span in random.Random(seed).sample(spans * 2, len(spans) * 2):
        assert at(store, 0, span) == []
    assert at(store, 6) == ["call-failed"]
    assert [(each.id, each.messages) for each in stored(store)] == [(expected.id, expected.messages)]


def test_unnamed_conversations_that_open_alike_stay_apart(store):
    for spans in zip(*(quoting(None) for _ in range(3)), strict=True):
        at(store, 0, *spans)
    assert [len(conversation.turns()) for conversation in stored(store)] == [2, 2, 2]
    assert store.db.table("bundles").count == 3


def test_a_long_conversation_catches_up(store):
    history = []
    for turn in range(35):
        history += [message("user", f"Question {turn}"), message("assistant", f"Answer {turn}")]
        at(store, 0, *trace("c", chat(history[-4:-1], history[-1])))
    assert len(stored(store)[0].messages) < 70
    at(store, 2)
    assert len(stored(store)[0].messages) == 70


def test_spans_with_no_content_are_reported_and_others_passed_over(store):
    at(store, 0, *trace(None, {"gen_ai.operation.name": "chat"}), *trace(None, {"http.route": "/"}))
    assert list_unreadable(store) == []  # the content may come as log records
    at(store, 6)
    assert ["content capture" in record["reason"] for record in list_unreadable(store)] == [True]


@needs_shared
def test_real_producers_span_by_span_give_what_their_files_give(service):
    client = service(waiting=Waiting(0, 0))
    for name in ("otel_genai_openai.json", "openinference_langgraph.json", "otel_genai_openai_log_events.jsonl"):
        raw = (SHARED / "formats" / name).read_bytes()
        for request in map(json.loads, raw.splitlines() if name.endswith("l") else [raw]):
            if "resourceLogs" in request:
                assert client.post("/v1/logs", json=request).json() == {}
                continue
            spans = [span for r in request["resourceSpans"] for scope in r["scopeSpans"] for span in scope["spans"]]
            for span in reversed(spans):
                assert client.post("/v1/traces", json=export(span)).status_code == 200
        (expected,) = read_bytes(raw)
        with Store("s.db") as store:
            assert [each.messages for each in stored(store)] == [expected.messages]
            with store.writing():
                store.db.execute("DELETE FROM bundles")
                delete_conversation(store, expected.id)


def test_a_watch_leaves_the_services_spans_alone(store):
    *greeted, _, claim, root = quoting("c")
    at(store, 0, *greeted, claim, root)
    other = Intake(CheckOptions(select=["data-leak"]))
    Inbox(other, watched=True).catch_up(Receipt(store, other.check), START + 100)
    assert at(store, 100) == ["no-call"]


def test_spans_take_the_place_of_a_part_that_was_ingested(store):
    *greeted, ran, claim, root = quoting("c")
    ingest(store, [write_jsonl("part.jsonl", export(*greeted, claim, root))])
    at(store, 0, *greeted, ran, claim, root)
    assert (at(store, 100), len(stored(store))) == ([], 1)
