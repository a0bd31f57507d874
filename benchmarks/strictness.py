"""How many correct facts the guard removes: `python benchmarks/strictness.py [--show] [LOG.jsonl ...]`.

A reply is clean if it is in the control set, or if the labels beside its log give it no ungrounded value or attribute
and are not unsure of it. Every fact in a clean reply is correct, so whatever the guard cuts there is a loss.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from replay.compare.statistics import rate
from replay.conversation import Conversation
from replay.guard.mending import Mending, mend_reply
from replay.guard.offences import SOURCE_RULES
from replay.importers import read_logs
from replay.ledger import Ledger

ROOT = Path(__file__).parents[1]
COLUMNS = {
    "Correct facts removed from clean replies": ("lost", "facts"),
    "Clean replies changed": ("clean changed", "clean"),
    "Faulty replies changed": ("faulty changed", "faulty"),
    "Other facts removed from faulty replies": ("lost beside", "beside"),
}


def mendings(path: Path) -> Iterator[tuple[str, Mending]]:
    """Each reply as `clean` or `faulty`, with what the guard makes of it."""
    labelled = path.with_suffix(".labels.jsonl")
    labels = map(json.loads, labelled.read_text("utf-8").splitlines() if labelled.exists() else [])
    kinds = {
        (label["id"], place["message"]): kind
        for label in labels
        for kind, key in (("unsure", "unsure"), ("faulty", "findings"))
        for place in label[key]
        if place["rule"] in SOURCE_RULES
    }
    for conversation in read_logs([path]):
        assert isinstance(conversation, Conversation), conversation
        for index, message in enumerate(conversation.messages):
            kind = kinds.get((conversation.id, index), "clean")
            if message.role == "assistant" and message.text and kind != "unsure":
                yield kind, mend_reply(Ledger(replace(conversation, messages=conversation.messages[: index + 1])))


def measure(path: Path, *, show: bool = False) -> Counter[str]:
    counts: Counter[str] = Counter()
    for kind, mending in mendings(path):
        changed = mending.after != mending.before
        counts.update({kind: 1, f"{kind} changed": changed})
        if kind == "clean":
            counts.update(facts=len(mending.facts), lost=sum(map(mending.lost, mending.facts)))
        else:
            _, sound = mending.apportion(mending.offences)
            counts.update({"beside": len(sound), "lost beside": sum(map(mending.lost, sound))})
        if show and changed:
            print(f"{kind}\n- {mending.before}\n+ {mending.after}\n")
    return counts


def main(arguments: list[str]) -> None:
    blind = sorted(path for path in (ROOT / "benchmarks/blind").glob("values-*.jsonl") if ".labels" not in path.name)
    paths = [Path(each) for each in arguments if each != "--show"] or [ROOT / "fixtures/control/control.jsonl", *blind]
    results = {path.stem: measure(path, show="--show" in arguments) for path in paths}
    print(f"| Set | {' | '.join(COLUMNS)} |\n|{'---|' * (len(COLUMNS) + 1)}")
    for name, counts in (results | {"all": sum(results.values(), Counter())}).items():
        print(f"| {name} | {' | '.join(str(rate(counts[part], counts[whole])) for part, whole in COLUMNS.values())} |")


if __name__ == "__main__":
    main(sys.argv[1:])
