"""Time `replay` beside the fastest peers, as whole processes, in turns, each round in an empty folder.

python benchmarks/speed/peers.py [start] [check] [run] [run_tau] [--rounds 3] [--peer-python PYTHON]

`check` needs a Python that has pydantic-evals. Exits 1 if a target is missed.
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import logs
from timing import REPLAY, ROOT, SHARED, Timing, timed, typical

LOG = SHARED / "bench" / "tau-unlabelled.jsonl"
# What is timed, what it is held against, and the most that the ratio of their wall times may be.
TARGETS = [
    ("--help", "python -c pass", 20),
    ("check, one conversation", "python -c pass", 35),
    ("check --select false-claim", "pydantic-evals, one regex", 1 / 2),
    ("check", "pydantic-evals, one regex", 1),
    ("ingest", "check", 2.5),
    ("run", "bare litellm loop", 1),
    ("run from the cache", "bare litellm loop", 1 / 3),
    ("run, tau", "bare litellm loop, tau", 1),
    ("run from the cache, tau", "bare litellm loop, tau", 1 / 3),
]
Timings = Iterator[tuple[str, Timing]]


def start(folder: Path, _: str) -> Timings:
    sample = ROOT / "logs_sample" / "conversations.jsonl"
    (folder / "one.jsonl").write_bytes(sample.read_bytes().splitlines()[0])
    for _ in range(3):
        yield "python -c pass", timed(folder, sys.executable, "-c", "pass")
        yield "--help", timed(folder, REPLAY, "--help")
        yield "check, one conversation", timed(folder, REPLAY, "check", "one.jsonl")
    yield "check, the sample in four languages", timed(folder, REPLAY, "check", sample)
    yield "demo", timed(folder, REPLAY, "demo")


def check(folder: Path, peer_python: str) -> Timings:
    yield (
        "pydantic-evals, one regex",
        timed(folder, peer_python, SHARED / "peers" / "scan_pydantic_evals.py", LOG, passes=[0]),
    )
    yield "check --select false-claim", timed(folder, REPLAY, "check", LOG, "--select", "false-claim")
    yield "check", timed(folder, REPLAY, "check", LOG)
    yield "ingest", timed(folder, REPLAY, "ingest", LOG, "--db", "tau.db")
    print(f"the store is {(folder / 'tau.db').stat().st_size / LOG.stat().st_size:.2f} times the size of the log")


def run(folder: Path, _: str) -> Timings:
    return _replayed(logs.write(folder / "log.jsonl", logs.chats(200, turns=5)), "")


def run_tau(folder: Path, _: str) -> Timings:
    """Real conversations, with long prompts and many tool results, give the rules far more to do."""
    records, turns = [], 0
    with LOG.open("rb") as lines:
        while turns < 1000:
            records.append(json.loads(next(lines)))
            turns += sum(message["role"] == "user" for message in records[-1]["messages"][:-1])
    return _replayed(logs.write(folder / "log.jsonl", records), ", tau")


def _replayed(log: Path, which: str) -> Timings:
    from model_server import serve  # late, since a child starts with the peak memory of its parent

    folder, url = log.parent, serve()
    peer = SHARED / "peers" / "requests_litellm.py"
    yield f"bare litellm loop{which}", timed(folder, sys.executable, peer, log, url, passes=[0])
    requests = int((folder / "out").read_text().split()[0])
    command = REPLAY, "run", log, "--model=openai/mock", f"--api-base={url}", "--concurrency=32", "--format=json"
    for name, answered in (("run", "requests"), ("run from the cache", "cached")):
        yield name + which, timed(folder, *command)
        assert json.loads((folder / "out").read_text())["summary"][answered] == requests


def main() -> int:
    parts = {part.__name__: part for part in (start, check, run, run_tau)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer-python", default=sys.executable)
    arguments = parser.parse_args()
    samples = defaultdict(list)
    for part in arguments.parts:
        if part != "start" and not SHARED.is_dir():
            print(f"{part}: skipped, as the peers and logs in ../shared are absent")
            continue
        for _ in range(arguments.rounds):
            with TemporaryDirectory() as folder:
                for name, timing in parts[part](Path(folder), arguments.peer_python):
                    samples[name].append(timing)
    medians = {name: typical(timings) for name, timings in samples.items()}
    print(*(f"{name:36} {timing}" for name, timing in medians.items()), "", sep="\n")
    missed = False
    for name, other, most in TARGETS:
        if name in medians:
            ratio = medians[name].wall / medians[other].wall
            missed |= ratio > most
            print(f"{'missed' if ratio > most else 'met':6} {name}: {ratio:.2f} times {other}; at most {most:.2f}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
