"""Time `replay run` beside a bare litellm loop, as whole processes, against a loopback server that takes 50 ms.

python benchmarks/run_speed.py [ROUNDS]
"""

import asyncio
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from threading import Thread

from aiohttp import web

ROOT = Path(__file__).resolve().parents[1]
PEER = ROOT.parent / "shared" / "peers" / "requests_litellm.py"
CONVERSATIONS, TURNS = 200, 5


def write_log(path: Path) -> None:
    """No two requests are alike."""
    sample = json.loads((ROOT / "logs_sample" / "conversations.jsonl").read_text(encoding="utf-8").splitlines()[0])
    with path.open("w", encoding="utf-8") as log:
        for number in range(CONVERSATIONS):
            messages = sample["messages"][:1]
            for turn in range(TURNS):
                messages += [
                    {"role": "user", "content": f"Customer {number} here. Could room {turn} take some new chairs?"},
                    {
                        "role": "assistant",
                        "content": f"It might. How many people sit in room {turn}, customer {number}?",
                    },
                ]
            print(json.dumps({"id": f"c{number}", "tools": sample["tools"], "messages": messages}), file=log)


def serve() -> str:
    async def complete(request: web.Request) -> web.Response:
        asked = (await request.json())["messages"][-1]["content"]
        await asyncio.sleep(0.05)
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": f"You ask: {asked}"}}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        head = {"id": "r", "object": "chat.completion", "created": 1, "model": "mock"}
        return web.json_response(head | {"choices": [choice], "usage": usage})

    application = web.Application()
    application.router.add_post("/v1/chat/completions", complete)
    runner, loop = web.AppRunner(application), asyncio.new_event_loop()
    loop.run_until_complete(runner.setup())
    loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0).start())
    Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{runner.addresses[0][1]}/v1"


def timed(folder: str, *arguments: str) -> tuple[float, float]:
    """Seconds of wall time and of CPU."""
    cpu, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu


def main(rounds: int) -> None:
    if not PEER.exists():
        print("skipped: the peer's script in ../shared is absent")
        return
    url = serve()
    run = ["-m", "replay", "run", "log.jsonl", "--model", "openai/mock", "--api-base", url, "--concurrency", "32"]
    commands = {"bare litellm loop": [str(PEER), "log.jsonl", url], "replay run": run, "replay run, cached": run}
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            write_log(Path(folder, "log.jsonl"))
            for name, arguments in commands.items():
                times[name].append(timed(folder, *arguments))
    for name, samples in times.items():
        wall, cpu = map(median, zip(*samples, strict=True))
        print(f"{name:20} {wall:6.2f} s wall {cpu:6.2f} s CPU")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
