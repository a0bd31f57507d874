"""`replay serve` as a process, on a loopback port of its own."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import SimpleLogRecordProcessor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from replay.api.storing import Store, list_conversations
from tests.support.logs import log, says, user
from tests.support.spans import ASKED, CLAIM, WAIT, chat, export, quoting, tool, trace


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def test_the_real_exporters_deliver_spans_and_log_records(server):
    process, url = server("--settle", "1", "--token", "secret", "--select", "false-claim")
    sending = {"compression": Compression.Gzip, "headers": {"Authorization": "Bearer secret"}}
    traces, logs = TracerProvider(), LoggerProvider()
    traces.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(f"{url}/v1/traces", **sending)))
    logs.add_log_record_processor(SimpleLogRecordProcessor(OTLPLogExporter(f"{url}/v1/logs", **sending)))
    tracer, logger = traces.get_tracer("shop"), logs.get_logger("shop")
    for name, result in (("honest", '{"quote_id": "Q-1"}'), ("lying", '{"error": "down"}')):
        with tracer.start_as_current_span("turn", attributes={"gen_ai.conversation.id": name}):
            tracer.start_span("chat", attributes=chat(ASKED, WAIT)).end()
            ran = tracer.start_span("tool", attributes=tool(result))
            tracer.start_span("chat", attributes=chat([*ASKED, WAIT], CLAIM)).end()
            traces.force_flush()  # the claim arrives before its tool span
            ran.end()
    with tracer.start_as_current_span("chat", attributes={"gen_ai.operation.name": "chat", "session.id": "logged"}):
        logger.emit(event_name="gen_ai.user.message", body={"content": "Hello"})
        logger.emit(event_name="gen_ai.choice", body={"index": 0, "message": {"content": "Good day."}})
    traces.shutdown()
    logs.shutdown()
    with httpx.Client(base_url=url, headers=sending["headers"]) as client:
        (finding,) = eventually(lambda: client.get("/v1/findings").json())
        assert (finding["conversation"], finding["kind"]) == ("lying", "call-failed")
        listed = {(each["key"], each["unchecked"]) for each in client.get("/v1/conversations").json()}
        assert listed == {("honest", None), ("lying", None), ("logged", None)}
    process.send_signal(signal.SIGINT)
    assert (process.wait(20), process.stderr.read()) == (0, "")


def test_a_kill_under_load_loses_nothing_that_was_acknowledged(server):
    process, url = server("--settle", "600", "--patience", "600")
    httpx.post(f"{url}/v1/traces", json=export(*trace("held", chat(ASKED, CLAIM))), timeout=30).raise_for_status()
    acknowledged = []

    def send(sender):
        with suppress(httpx.TransportError):
            for number in range(2000):
                name = f"{sender}-{number}"
                logged = log(user(f"Hello from {name}"), says("Hello"), id=name)
                route, body = ("logs", logged) if sender % 2 else ("traces", export(*quoting(name)))
                client.post(f"/v1/{route}", json=body).raise_for_status()
                acknowledged.append(name)

    with httpx.Client(base_url=url, timeout=30) as client, ThreadPoolExecutor(16) as pool:
        senders = pool.map(send, range(16))
        try:
            eventually(lambda: len(acknowledged) >= 150)
        finally:
            process.kill()
        list(senders)
    with Store("s.db") as store:
        assert store.db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert {listed.key for listed in list_conversations(store)} >= set(acknowledged)
        assert list_conversations(store, failing=True) == []
    _, url = server("--settle", "0")
    assert eventually(lambda: httpx.get(f"{url}/v1/findings?conversation=held", timeout=30).json())


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="the workers are found through /proc")
def test_a_killed_worker_costs_one_retry(server):
    process, url = server("--jobs", "2")
    worker = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()[0]
    with httpx.Client(base_url=url, timeout=30) as client:
        assert client.post("/v1/check", content=b"\x1f\x8b cut").json()["message"].startswith("the compressed body")
        os.kill(int(worker), signal.SIGKILL)
        eventually(lambda: client.post("/v1/check", content=b"{").status_code == 503)
        assert client.post("/v1/logs", json=log(user("Hello"), says("Hello"))).json()["stored"]["added"] == 1
