"""Time `replay` on input of growing size, to show how time and memory grow.

python benchmarks/speed/scale.py [many] [long] [large] [stream] [--scale 0.1 1]
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import logs
from timing import REPLAY, timed


def show(folder: Path, size: str, *arguments: object) -> None:
    print(f"{size:26} {' '.join(map(str, arguments)):54} {timed(folder, REPLAY, *arguments)}", flush=True)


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
    (folder / "agent.py").write_text(
        "def reply(messages, tools):\n    return 'Let me ask: ' + messages[-1]['content']\n"
    )
    for command in ("run --agent agent:reply --name a --select false-claim", "diff a", "diff a a"):
        show(folder, size, *command.split())


def long(folder: Path, scale: float) -> None:
    messages = round(10_000 * scale)
    logs.write(folder / "log.jsonl", [logs.long_conversation(messages)])
    show(folder, f"{messages:,} messages", "check", "log.jsonl")


def large(folder: Path, scale: float) -> None:
    for role in ("tool", "user", "assistant"):
        logs.write(folder / "log.jsonl", [logs.large_message(role, round(10**7 * scale))])
        show(folder, f"{10 * scale:g} MB from the {role}", "check", "log.jsonl")


def stream(folder: Path, scale: float) -> None:
    """Through a pipe, with every default rule."""
    count = round(1_000_000 * scale)
    timing = timed(folder, REPLAY, "check", "--format=json", feed=logs.lines(logs.short_conversations(count)))
    report = json.loads((folder / "out").read_text())
    assert report["summary"]["conversations"] == count
    print(f"{count:,} conversations, {len(report['findings']):,} findings: {timing}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (many, long, large, stream)}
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
