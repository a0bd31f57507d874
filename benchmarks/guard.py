"""CPU time of the guard on histories of 30 to 34 messages: `python benchmarks/guard.py LOG.jsonl`.

Each conversation is played from its start, as an application would, and the calls for its last reply are timed.
"""

import json
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from replay.guard import allowed_tools, review

LENGTHS = range(30, 35)


def main(log: Path) -> None:
    timings = defaultdict(list)
    for conversation in map(json.loads, log.read_text("utf-8").splitlines()):
        messages, tools = conversation["messages"], conversation["tools"]
        replies = [n for n, message in enumerate(messages[: LENGTHS.stop]) if message["role"] == "assistant"]
        for position in replies if replies and replies[-1] in LENGTHS else ():
            start = time.process_time()
            allowed_tools(messages[:position], tools)
            middle = time.process_time()
            review(messages[:position], messages[position], tools)
            if position == replies[-1]:
                timings["allowed_tools"].append(middle - start)
                timings["review"].append(time.process_time() - middle)
    for name, seconds in timings.items():
        median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=10)[-1]
        print(f"{name}: median {median * 1e3:.1f} ms, 90th percentile {slow * 1e3:.1f} ms, {len(seconds)} histories")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
