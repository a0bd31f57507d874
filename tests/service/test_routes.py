import gzip
import json
import re
import sqlite3
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event
from urllib.parse import quote

import pytest

from replay.api.checks import CheckOptions
from replay.contract import Contract
from replay.service import tasks, writer
from tests.support.logs import SAMPLE, calls, log, says, user, write_jsonl
from tests.support.spans import export, quoting

HISTORY = user("Please create a quote.") + calls("create_quote", result={"error": "down"})
LIE = log(HISTORY, says("I've created your quote."), id="a/b")
BODY = json.dumps(LIE).encode()


def keys(client):
    return [listed["key"] for listed in client.get("/v1/conversations").json()]


def test_check_answers_as_the_command_does_and_stores_nothing(service, cli):
    client = service()
    printed = json.loads(cli("check", SAMPLE, "--format", "json").stdout)
    answered = client.post("/v1/check", content=SAMPLE.read_bytes()).json()
    for finding in printed["findings"] + answered["findings"]:
        del finding["source"]
    assert answered == printed
    assert printed["findings"]
    assert keys(client) == []


def test_a_stored_log_can_be_read_back_and_is_stored_once(service):
    client = service()
    assert client.post("/v1/logs", json=LIE).json()["stored"]["added"] == 1
    assert client.post("/v1/logs", json=LIE).json()["stored"]["unchanged"] == 1
    (finding,) = client.get("/v1/findings", params={"rule": "false-claim", "severity": "error"}).json()
    assert client.get(f"/v1/findings/{finding['id']}").json() == finding
    assert finding in client.get("/v1/conversations/a/b").json()["findings"]
    assert client.get("/v1/findings?conversation=other").json() == []
    assert client.get("/v1/conversations?search=chairs").json() == []
    assert keys(client) == ["a/b"]
    for path in ("conversations/../../s.db", "conversations/x", "findings/x", "runs/x"):
        assert client.get(f"/v1/{path}").status_code == 404
    assert client.get("/v1/findings?limit=-1").status_code == 400


def test_runs_are_read_as_the_command_printed_them(service, cli):
    client = service()
    client.post("/v1/logs", json=LIE)
    run = cli("run", "--db", "s.db", "--agent", "replay.demo.agent:v1", "--name", "r", "--format", "json")
    assert [each["name"] for each in client.get("/v1/runs").json()] == ["r"]
    assert client.get("/v1/runs/r").json() == json.loads(run.stdout)


def test_conversations_with_no_id_that_open_alike_stay_apart(service):
    client = service()
    for messages in (HISTORY, HISTORY + says("That failed.")):
        client.post("/v1/logs", json=messages)
    assert len(keys(client)) == 2


@pytest.mark.parametrize("body", [b"", b"{", b"\x00\xff", b"[" * 5000, b'"/etc/hostname"'], ids=range(5))
def test_a_body_that_cannot_be_read_is_never_a_pass(service, body):
    client = service()
    for route in ("check", "logs"):
        answer = client.post(f"/v1/{route}", content=body)
        assert (answer.status_code, answer.json()["verdict"]) == (400, "inconclusive")
    assert len(client.get("/v1/unreadable").json()) == 1
    for route in ("guard/tools", "guard/review", "guard/repair", *(["traces"] if body else [])):
        assert client.post(f"/v1/{route}", content=body).status_code == 400


@pytest.mark.parametrize(
    ("pack", "encoding"), [(gzip.compress, "gzip"), (gzip.compress, ""), (zlib.compress, "deflate")]
)
def test_bodies_are_limited_after_decompression(service, pack, encoding):
    client = service(body_bytes=10_000)

    def status(body):
        return client.post("/v1/check", content=body, headers={"Content-Encoding": encoding}).status_code

    assert status(pack(BODY)) == 200
    assert status(pack(BODY + b" " * 10_000)) == 413
    assert status(pack(BODY)[:-9]) == 400
    assert status(pack(gzip.compress(BODY + b" " * 10_000))) == 400


def test_bodies_are_limited_with_or_without_a_stated_length(service):
    client = service(body_bytes=10_000)
    for body in (b" " * 10_001, iter([b" " * 6000] * 2)):
        assert client.post("/v1/logs", content=body).status_code == 413
    assert client.post("/v1/logs", content=BODY, headers={"Content-Encoding": "br"}).status_code == 415


def test_a_log_sent_as_spans_is_not_acknowledged(service):
    assert service().post("/v1/traces", json=LIE).status_code == 400


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "[::1]:4318"}, 200),
        ({"Host": "127.0.0.1"}, 200),
        ({"Origin": "http://localhost:4318"}, 200),
        ({"Host": "example.com"}, 403),
        ({"Host": "localhost.example.com"}, 403),
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(service, headers, status):
    client = service()
    assert client.post("/v1/logs", json=LIE, headers=headers).status_code == status
    assert len(keys(client)) == (status == 200)


def test_a_token_guards_all_that_tells_of_logs(service):
    client = service(token="secret", loopback=False)
    for given, status in (("", 401), ("Bearer wrong", 401), ("Basic secret", 401), ("Bearer secret", 200)):
        headers = {"Authorization": given, "Host": "replay.example.com"}
        assert client.get("/v1/findings", headers=headers).status_code == status
        assert client.post("/v1/traces", json=export(), headers=headers).status_code == status
    assert client.get("/healthz").status_code == 200


def test_an_address_that_is_not_loopback_needs_a_token(cli, monkeypatch):
    monkeypatch.delenv("REPLAY_TOKEN", raising=False)
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it would have listened"))
    result = cli("serve", "--host", "0.0.0.0", "--port", 0, "--token", " ")
    assert (result.exit_code, "needs a token" in result.stderr) == (2, True)


def test_overload_is_answered_with_429_and_passes(service, monkeypatch):
    client = service(requests=1)
    entered, released = Event(), Event()

    def slow(*_):
        entered.set()
        released.wait(20)
        return tasks.Export([])

    monkeypatch.setattr(tasks, "read_export", slow)
    with ThreadPoolExecutor() as pool:
        pool.submit(client.post, "/v1/traces")
        assert entered.wait(20)
        refused, health = client.post("/v1/logs", json=LIE), client.get("/healthz")
        released.set()
    assert (refused.status_code, refused.headers["retry-after"], health.status_code) == (429, "1", 200)
    assert client.post("/v1/logs", json=LIE).json()["stored"]["added"] == 1


def test_a_locked_store_is_answered_with_503(service, monkeypatch):
    monkeypatch.setattr(writer, "_LOCK_WAIT_SECONDS", 0.01)
    client = service()
    with closing(sqlite3.connect("s.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert client.post("/v1/traces", json=export(*quoting("c"))).status_code == 503
    assert client.post("/v1/logs", json=LIE).status_code == 200
    assert keys(client) == ["a/b"]


def test_the_guard_withholds_tools_and_reviews_drafts(service):
    client = service()
    asked = {"messages": user("Please don't email me."), "tools": LIE["tools"]}
    allowed = client.post("/v1/guard/tools", json=asked).json()["tools"]
    assert allowed == [tool for tool in LIE["tools"] if tool["function"]["name"] != "send_email"]

    def review(draft):
        return client.post("/v1/guard/review", json={"messages": HISTORY, "draft": draft}).json()

    lie = review("Hello. I've created your quote.")
    assert (lie["verdict"], lie["findings"][0]["span"]) == ("fail", [7, 31])
    assert review("Sorry, I couldn't create the quote.") == {"verdict": "pass", "findings": []}
    assert client.post("/v1/guard/review", json={"messages": [42], "draft": "Done."}).status_code == 400
    assert client.post("/v1/guard/repair", json={"messages": [], "draft": "Hi"}).json()["message"] == "Hi"


def test_the_contract_reaches_checks_and_the_guard(service):
    client = service(options=CheckOptions(contract=Contract.from_data({"severity": {"false-claim": "warning"}})))
    reviewed = client.post("/v1/guard/review", json={"messages": HISTORY, "draft": "I've created your quote."})
    for answer in (reviewed, client.post("/v1/check", json=LIE)):
        assert [finding["severity"] for finding in answer.json()["findings"]] == ["warning"]


def test_the_api_page_has_every_route_and_loads_nothing(service):
    client = service()
    page, document = client.get("/docs").text, client.get("/openapi.json")
    assert all(f"<code>{path}</code>" in page for path in document.json()["paths"])
    assert not re.search(r"<script|src=|https?://", page)
    assert set(re.findall(r"#/components/schemas/(\w+)", document.text)) <= set(
        document.json()["components"]["schemas"]
    )


def test_a_log_that_is_sent_again_or_has_grown_keeps_its_journal(service, cli):
    emailed = user("Email me"), calls("send_email"), says("I've emailed you.")
    journal = write_jsonl("ran.jsonl", {"conversation_id": "chat", "tool": "send_email", "status": "error"})
    cli("ingest", write_jsonl("a.jsonl", log(*emailed)), "--journal", journal, "--db", "s.db")
    client = service()
    for record in (log(*emailed), log(*emailed, user("Quote me"), calls("create_quote", call_id="c2"))):
        answer = client.post("/v1/logs", json=record).json()
        assert [finding["kind"] for finding in answer["findings"]] == ["outcome-differs", "call-failed"]
    assert answer["summary"]["unchecked"] == 1


def test_parts_sent_apart_are_joined(service):
    rows = [
        {"role": "user", "content": "Cancel order A-100."},
        {"role": "tool", "tool": "cancel_order", "arguments": {"order_id": "A-100"}, "result": "ok"},
        {"role": "assistant", "content": "I've cancelled order A-100."},
    ]
    lines = [json.dumps(row | {"chat_id": "c", "timestamp": f"2026-03-01T10:0{n}:00Z"}) for n, row in enumerate(rows)]
    client = service()
    client.post("/v1/logs", content="\n".join(lines[:2]))
    answer = client.post("/v1/logs", content=lines[2]).json()
    assert (answer["keys"], answer["verdict"]) == (["c"], "pass")


@pytest.mark.parametrize("draft", [{}, {"choices": [{"message": {"content": "I have emailed you."}}]}])
def test_a_draft_that_is_no_message_is_refused(service, draft):
    assert service().post("/v1/guard/review", json={"messages": user("Email me"), "draft": draft}).status_code == 400


def test_the_guard_knows_the_services_tools(service):
    client = service(options=CheckOptions(tools=write_jsonl("tools.json", [{"name": "send_email"}])))
    answer = client.post("/v1/guard/review", json={"messages": user("Email me"), "draft": "I have emailed you."})
    assert answer.json()["verdict"] == "fail"


def test_a_draft_too_long_to_read_does_not_pass_the_guard(service):
    draft = " ".join(f"Desk {number} costs $265." for number in range(4000))
    messages = user("What do the desks cost?") + calls("get_price", result={"price": 265})
    answer = service().post("/v1/guard/review", json={"messages": messages, "draft": draft}).json()
    assert "unread" in {finding["kind"] for finding in answer["findings"]}
    assert answer["verdict"] == "inconclusive"


@pytest.mark.parametrize("key", ["a\nb", "a\n", "a?b#c"])
def test_a_conversation_is_found_whatever_its_id_holds(service, key):
    client = service()
    client.post("/v1/logs", json=LIE | {"id": key})
    assert client.get(f"/v1/conversations/{quote(key)}").status_code == 200


@pytest.mark.parametrize(
    ("resource", "cause"),
    [(None, "not of the type"), ({"scopeSpans": [{"spans": [{}]}]}, "the field 'spanId' is missing")],
)
def test_a_misshapen_export_is_refused_with_its_cause(service, resource, cause):
    answer = service().post("/v1/traces", json={"resourceSpans": [resource]})
    assert answer.status_code == 400
    assert cause in answer.text
