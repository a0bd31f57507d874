"""Time `replay` on input of growing size, to show how time and memory grow.

python benchmarks/speed/scale.py [many] [commands] [long] [large] [stream] [--scale 0.1 1]
"""

import argparse
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import logs
from timing import REPLAY, timed

_COPY_TURNS = """
    INSERT OR IGNORE INTO replayed_turns
        (run, conversation, turn, repeat, status, faults, undecided, calls, wording, body)
    SELECT run, key, turn, repeat, status, faults, undecided, calls, wording, turns.body
    FROM conversations JOIN replayed_turns AS turns ON turns.rowid = 1 + number % 1000;
    UPDATE runs SET body = json_set(body, '$.planned', (SELECT count(*) FROM replayed_turns));
"""


def show(folder: Path, size: str, *arguments: object) -> None:
    timing = timed(folder, REPLAY, *arguments, passes=[0, 1, 2])  # a usage error still stops it
    print(f"{size:26} {' '.join(map(str, arguments)):54} {timing}", flush=True)


def many(folder: Path, scale: float) -> None:
    count = round(100_000 * scale)
    log, size = logs.write(folder / "log.jsonl", logs.short_conversations(count)), f"{count:,} conversations"
    for command in (
        "check log.jsonl",
        "ingest log.jsonl",
        "list",
        "list --failing",
        "list --search refunded",
        "export",
    ):
        show(folder, size, *command.split())
    print(f"the store is {(folder / '.replay/replay.db').stat().st_size / log.stat().st_size:.2f} times the log")
    diffs(folder, size)


def diffs(folder: Path, size: str) -> None:
    """A thousand turns are replayed, and copied to the other conversations, as `diff` depends only on their number."""
    timed(folder, REPLAY, "run", "--agent=replay.demo.agent:v1", "--name=a", "--sample=1000", passes=[0, 1, 2])
    with closing(sqlite3.connect(folder / ".replay/replay.db")) as store:
        store.executescript(_COPY_TURNS)
    show(folder, size, "diff", "a")
    show(folder, size, "diff", "a", "a")


def commands(folder: Path, scale: float) -> None:
    """Those that no other benchmark times."""
    count = round(3000 * scale)
    logs.write(folder / "log.jsonl", logs.short_conversations(count))
    timed(folder, REPLAY, "run", "log.jsonl", "--agent=replay.demo.agent:v1", "--name=a", passes=[0, 1, 2])
    for command in (
        "init log.jsonl",
        "statements log.jsonl",
        "show c0",
        "report a",
        "postmortem false-claim",
        "prune --conversation c1",
    ):
        show(folder, f"{count:,} conversations", *command.split())


def long(folder: Path, scale: float) -> None:
    messages = round(10_000 * scale)
    logs.write(folder / "log.jsonl", [logs.long_conversation(messages)])
    show(folder, f"{messages:,} messages", "check", "log.jsonl")


def large(folder: Path, scale: float) -> None:
    for role in ("tool", "user", "assistant"):
        logs.write(folder / "log.jsonl", [logs.large_message(role, round(10**7 * scale))])
        show(folder, f"{10 * scale:g} MB from the {role}", "check", "log.jsonl")


def stream(folder: Path, scale: float) -> None:
    """Through a pipe, so that the log is never whole anywhere."""
    count = round(1_000_000 * scale)
    timing = timed(
        folder,
        REPLAY,
        "check",
        "--format=json",
        "--select=false-claim",
        feed=logs.lines(logs.short_conversations(count)),
    )
    report = json.loads((folder / "out").read_text())
    assert report["summary"]["conversations"] == count
    print(f"{count:,} conversations, {len(report['findings']):,} findings: {timing}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (many, commands, long, large, stream)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--scale", type=float, nargs="+", default=[0.1, 1.0])
    arguments = parser.parse_args()
    for part in arguments.parts:
        for scale in arguments.scale:
            with TemporaryDirectory() as folder:
                parts[part](Path(folder), scale)


if __name__ == "__main__":
    main()
