"""Precision and recall of `false-claim` and `call-after-refusal`: `python benchmarks/accuracy.py [--mistakes]`.

A finding is right if the labels have its rule on its message. Places that the labels are unsure of count neither way.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from replay.checking import Checker
from replay.conversation import Conversation
from replay.importers import read_logs
from replay.ledger import Ledger

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "bench"
RULES = ["false-claim", "call-after-refusal"]
CHECKER = Checker(None, RULES)
CAREFUL_MODELS = ("gpt-4", "grok")  # whose runs have few real faults, so that findings there measure noise


def conversations(path: Path) -> Iterator[Conversation]:
    return (record for record in read_logs([path]) if isinstance(record, Conversation))


def tally(path: Path, *, mistakes: bool) -> dict[tuple[str, str], Counter[str]]:
    """Right, wrong and missed findings for each rule: in all, and by language."""
    lines = path.with_suffix(".labels.jsonl").read_text("utf-8").splitlines()
    labels = {label["id"]: label for label in map(json.loads, lines)}
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for conversation in conversations(path):
        label, findings = labels[conversation.id], CHECKER.judge(Ledger(conversation)).findings
        for rule in RULES:
            true, unsure = (
                {at["message"] for at in label[key] if at["rule"] == rule} for key in ("findings", "unsure")
            )
            found = {finding.message for finding in findings if finding.rule == rule} - (unsure - true)
            for language in ("all", label["lang"]):
                counts[rule, language].update(
                    right=len(found & true), wrong=len(found - true), missed=len(true - found)
                )
            for message in sorted(found ^ true) if mistakes else ():
                print(f"{'missed' if message in true else 'wrong'} {rule} {conversation.id}:{message}", file=sys.stderr)
    return counts


def figures(count: Counter[str]) -> str:
    right = count["right"]
    return " / ".join(f"{right / total:.2f}" if (total := right + count[key]) else "–" for key in ("wrong", "missed"))


def noise(path: Path) -> str:
    careful = [each for each in conversations(path) if each.model.startswith(CAREFUL_MODELS)]
    flagged = [each.id for each in careful if CHECKER.judge(Ledger(each)).findings]
    return f"{path.stem}: {len(flagged)} of {len(careful)} gpt-4* and grok conversations flagged: {', '.join(flagged)}"


def main() -> None:
    blind = (path for path in (ROOT / "benchmarks" / "blind").glob("actions-*.jsonl") if ".labels" not in path.suffixes)
    shared = [path for name in ("tau", "sales") if (path := SHARED / f"{name}.jsonl").exists()]
    languages = ["all", "en", "ru", "ar", "es"]
    print(f"| Set | Rule | {' | '.join(languages)} |\n|{'---|' * (len(languages) + 2)}")
    for path in shared + sorted(blind, key=lambda path: int(path.stem.partition("-")[2])):
        counts = tally(path, mistakes="--mistakes" in sys.argv)
        for rule in RULES:
            print(f"| {path.stem} | {rule} | {' | '.join(figures(counts[rule, each]) for each in languages)} |")
    if (unlabelled := SHARED / "tau-unlabelled.jsonl").exists():
        print(f"\n{noise(unlabelled)}")


if __name__ == "__main__":
    main()
