"""Time `replay tui` through a pseudo-terminal, on a large store and on a very long conversation. Linux only.

python benchmarks/tui.py [--conversations 100000] [--folder DIR]

A key is timed to its first frame, and to the last frame before the screen falls quiet. Exits 1 if a target is missed.
On a busy machine, go by the CPU time.
"""

import argparse
import fcntl
import json
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace

from replay.api.checks import read
from replay.api.runs import Agent, RunSettings, Selection, run
from replay.checking import Checker
from replay.conversation import Call, Conversation, Message
from replay.store import Store
from replay.store.conversations import save_conversation

SAMPLE = Path(__file__).parents[1] / "logs_sample" / "conversations.jsonl"
FIRST_PAINT_MS, KEY_MS = 1500, 50
QUIET_SECONDS = 0.6
DIALOGS = {"note": "a", "replay": "r", "help": "?", "palette": "\x10"}
REPLAYED = 360  # conversations
COLUMNS = "first", "worst", "worst CPU", "last", "worst", "worst CPU"
PAGE_DOWN, ESCAPE = "\x1b[6~", "\x1b[27u"


class Terminal:
    def __init__(self, db: Path, cwd: str) -> None:
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", 44, 160, 0, 0))
        command = [sys.executable, "-m", "replay", "tui", "--db", str(db)]
        environment = os.environ | {"TERM": "xterm-256color", "PYTHONDONTWRITEBYTECODE": ""}
        environment["PYTHONPYCACHEPREFIX"] = str(db.parent / "bytecode")
        started = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=child, stdout=child, stderr=child, env=environment, cwd=cwd)
        os.close(child)
        screen = b""
        while b"assistant" not in screen or b" open of " not in screen:  # the list, and the first finding's transcript
            screen += os.read(self.fd, 1 << 16)
        self.first_paint = 1000 * (time.perf_counter() - started), self.cpu_ms()
        self.drain()

    def cpu_ms(self) -> float:
        return 1000 * time.clock_gettime(~self.process.pid << 3 | 2)  # the id that clock_getcpuclockid(3) gives

    def drain(self) -> list[tuple[float, float]]:
        """The clock and the CPU time at each piece of output."""
        moments = []
        while select.select([self.fd], [], [], QUIET_SECONDS if moments else 3)[0]:
            os.read(self.fd, 1 << 16)
            moments.append((1000 * time.perf_counter(), self.cpu_ms()))
        return moments

    def press(self, key: str) -> tuple[float, ...]:
        """Milliseconds on the clock and of CPU to the first frame, then to the last."""
        clock, cpu = 1000 * time.perf_counter(), self.cpu_ms()
        os.write(self.fd, key.encode())
        moments = self.drain()
        if not moments:
            raise SystemExit(f"{key!r} changed nothing on the screen")
        return moments[0][0] - clock, moments[0][1] - cpu, moments[-1][0] - clock, moments[-1][1] - cpu

    def close(self) -> None:
        self.process.terminate()  # q would wait for a postmortem
        self.process.wait(10)
        os.close(self.fd)


def fill(db: Path, conversations: list[Conversation], total: int) -> None:
    """Each is checked once, and stored under many names."""
    checked = [(conversation, Checker().check(conversation)) for conversation in conversations]
    with Store(db) as store, store.writing():
        for number, (conversation, result) in enumerate(islice(cycle(checked), total)):
            findings = [replace(finding, id=f"{finding.id[:6]}{number:06}") for finding in result.findings]
            save_conversation(store, replace(conversation, id=f"c{number}"), replace(result, findings=findings))


def add_run(db: Path, total: int) -> None:
    agent = Agent(lambda messages, tools: "I have emailed your quote.")
    with Store(db) as store:
        if not store.db.table("runs").count:
            latest = Selection(store, [f"c{number}" for number in range(total)[-REPLAYED:]])
            run(store, agent, latest, name="boastful", settings=RunSettings(repeats=2))


def long_conversation() -> Conversation:
    """2,000 messages, then a 5 MB result and a false claim."""
    stock = json.dumps([{"sku": f"ST-{number}", "name": "Height-adjustable desk, oak"} for number in range(85_000)])
    talk = [Message("user", "What else is there in oak? " * 3), Message("assistant", "Here is one more option. " * 12)]
    ending = [
        Message("assistant", calls=(Call("list_stock", id="a"),)),
        Message("tool", stock, call_id="a"),
        Message("assistant", calls=(Call("send_quote", id="b"),)),
        Message("tool", '{"error": "mailbox is full"}', call_id="b"),
        Message("assistant", "I have sent the quote."),
    ]
    return Conversation("long", [*talk * 1000, Message("user", "Send me the quote."), *ending])


def measure(name: str, terminal: Terminal, keys: list[str]) -> bool:
    first, first_cpu, last, last_cpu = zip(*map(terminal.press, keys), strict=True)
    cells = statistics.median(first), max(first), max(first_cpu), statistics.median(last), max(last), max(last_cpu)
    print(f"{name:34}", *(f"{cell:9.0f}" for cell in cells), flush=True)
    return max(first) <= KEY_MS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=100_000)
    parser.add_argument("--folder", type=Path, help="keep the stores here, for the next time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.folder or Path(scratch)).resolve()
        large, long = folder / f"{arguments.conversations}.db", folder / "long.db"
        if not large.exists():
            fill(large, [log for log in read([SAMPLE]) if isinstance(log, Conversation)], arguments.conversations)
        add_run(large, arguments.conversations)
        if not long.exists():
            fill(long, [long_conversation()], 1)
        with Store(large) as store:
            print(f"{arguments.conversations:,} conversations, {store.db.table('findings').count:,} findings")
        print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
        Terminal(large, scratch).close()  # fills the caches of the file system and of bytecode

        terminal = Terminal(large, scratch)
        print("first finding on screen: {:.0f} ms ({:.0f} of CPU)".format(*terminal.first_paint))
        print(f"{'ms':34}", *(f"{title:>9}" for title in COLUMNS))
        met = [
            terminal.first_paint[0] <= FIRST_PAINT_MS,
            measure("next finding", terminal, ["j"] * 15),
            *(measure(f"open and close: {name}", terminal, [key, ESCAPE]) for name, key in DIALOGS.items()),
            measure("other screens, and back", terminal, list("2131")),
            measure("a diff, its repeats and layout", terminal, [*"d]vv", ESCAPE]),
            measure("the grid, and on through diffs", terminal, [*"3jj\rnnn", ESCAPE, "1"]),
            measure("theme", terminal, list("TT")),
            measure("ledger, zoom, evidence, copy", terminal, list("ttzzey")),
            measure("regroup", terminal, ["b"] * 5),
            measure("filter, a letter", terminal, [*"/mailbox", ESCAPE]),
            measure("confirm", terminal, ["c"] * 10),
            measure("false alarm", terminal, ["x"] * 5),
            measure("undo", terminal, ["u"] * 15),
            measure("confirm the largest group, undo", terminal, ["C", "u"]),
            measure("golden, postmortem, keys meanwhile", terminal, list("sjpjjj")),
        ]
        terminal.close()

        terminal = Terminal(long, scratch)
        terminal.press("\t")
        for key in "hhh":
            terminal.press(key)
        met.append(measure("unfold a 5 MB result", terminal, ["\r"]))
        met.append(measure("page through it", terminal, [PAGE_DOWN] * 10))
        met.append(measure("page through 2,000 messages", terminal, ["G", "g", *[PAGE_DOWN] * 10]))
        terminal.close()
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
