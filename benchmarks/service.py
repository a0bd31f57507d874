"""Load `replay serve` from 16 clients over loopback. No two conversations are alike.

python benchmarks/service.py [CONVERSATIONS] [LOG]

LOG is OpenAI Chat JSONL, by default the sample. The CPU time is the server's, and is read from /proc.
"""

import gzip
import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles
from typing import Any

from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

SAMPLE = Path(__file__).resolve().parents[1] / "logs_sample" / "conversations.jsonl"
CLIENTS = 16
WARM_UP = 48
SETTLE = 1

Record = dict[str, Any]


def numbered(record: Record, number: int) -> Record:
    """Every sentence differs a little from its copies, so that no cache of sentences can help."""
    mark = "".join(" \t"[int(bit)] for bit in f"{number:b}")
    messages = [
        message | {"content": re.sub(r"(^|[.!?]\s+)(\S+) ", rf"\1\2 {mark}", message["content"])}
        if message["role"] in ("user", "assistant") and isinstance(message.get("content"), str)
        else message
        for message in record["messages"]
    ]
    return record | {"id": f"c{number}", "messages": messages}


def as_log(record: Record) -> bytes:
    return json.dumps(record).encode()


def as_draft(record: Record) -> bytes:
    last = max(index for index, message in enumerate(record["messages"]) if message["role"] == "assistant")
    return as_log({"messages": record["messages"][:last], "draft": record["messages"][last], "tools": record["tools"]})


def as_spans(record: Record) -> bytes:
    """One trace in gzipped protobuf: a root, and a span for each model request with its whole history."""
    export, trace_id, messages = TracesData(), os.urandom(16), record["messages"]
    spans = export.resource_spans.add().scope_spans.add().spans
    root = spans.add(trace_id=trace_id, span_id=os.urandom(8), start_time_unix_nano=time.time_ns())
    root.attributes.add(key="gen_ai.conversation.id").value.string_value = record["id"]
    for index, message in enumerate(messages):
        if message["role"] == "assistant":
            start = root.start_time_unix_nano + (index + 1) * 10**9
            span = spans.add(
                trace_id=trace_id, span_id=os.urandom(8), parent_span_id=root.span_id, start_time_unix_nano=start
            )
            parts = {
                "input.messages": messages[:index],
                "output.messages": [message],
                "tool.definitions": record["tools"],
            }
            for key, value in parts.items():
                span.attributes.add(key=f"gen_ai.{key}").value.string_value = json.dumps(value)
    return gzip.compress(export.SerializeToString(), 1)


def send(port: int, route: str, bodies: list[bytes]) -> list[float]:
    """The seconds that each request took."""

    def client(own: list[bytes]) -> list[float]:
        connection, seconds = http.client.HTTPConnection("127.0.0.1", port, timeout=120), []
        for body in own:
            started = time.perf_counter()
            connection.request("POST", route, body)
            answer = connection.getresponse()
            if (text := answer.read()) and answer.status != 200:
                raise SystemExit(f"{route}: {answer.status} {text[:300]!r}")
            seconds.append(time.perf_counter() - started)
        connection.close()
        return seconds

    with ThreadPoolExecutor(CLIENTS) as pool:
        return [each for own in pool.map(client, (bodies[n::CLIENTS] for n in range(CLIENTS))) for each in own]


def usage(pid: int) -> tuple[float, int]:
    """Of the server and its workers: the seconds of CPU in all, and the highest peak of memory in MB."""
    ticks = peak = 0
    for process in [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]:
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
        ticks += int(fields[11]) + int(fields[12])
        peak = max(peak, int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) >> 10)
    return ticks / os.sysconf("SC_CLK_TCK"), peak


def measure(route: str, encode: Callable[[Record], bytes], records: list[Record], total: int) -> None:
    bodies = [encode(numbered(records[number % len(records)], number)) for number in range(WARM_UP + total)]
    command = [sys.executable, "-m", "replay", "serve", "--port", "0", "--settle", str(SETTLE)]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server,
    ):
        try:
            assert server.stderr
            port = int(re.findall(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[0])
            send(port, route, bodies[:WARM_UP])
            (before, _), started = usage(server.pid), time.perf_counter()
            seconds = send(port, route, bodies[WARM_UP:])
            wall = time.perf_counter() - started
            time.sleep(2 * SETTLE)  # held findings are judged once more, and that counts too
            cpu, peak = usage(server.pid)
        finally:
            server.terminate()
    cuts = quantiles(seconds, n=100)
    print(
        f"{route:17} {total / wall:5.0f} a second {1000 * (cpu - before) / total:6.2f} ms CPU each"
        f"   latency {1000 * cuts[49]:4.0f} ms median, {1000 * cuts[98]:4.0f} ms p99   {peak} MB"
    )


def main(total: int, log: Path) -> None:
    records = [{"tools": None} | json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]
    print(f"{total:,} conversations, {CLIENTS} clients, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    for route, encode in (("check", as_log), ("logs", as_log), ("traces", as_spans), ("guard/review", as_draft)):
        measure(f"/v1/{route}", encode, records, total)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000, Path(sys.argv[2]) if sys.argv[2:] else SAMPLE)
