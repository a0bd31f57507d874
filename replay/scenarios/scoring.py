"""Which planted faults a contract catches. This measures wiring, and is no figure of accuracy."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from itertools import islice, pairwise, zip_longest
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from replay.checking import Checker
from replay.conversation import Conversation, short_hash
from replay.findings import Finding, Verdict, decide
from replay.importers import openai_chat
from replay.scenarios.cases import Case, Label, Pair
from replay.scenarios.performing import perform
from replay.scenarios.scripts import Script

Planted = tuple[str, str, Script]  # the conversation, the tool, the script


class Tally(Struct):
    planted: int = 0
    errors: int = 0
    warnings: int = 0  # found, but too mildly to fail a check
    missed: int = 0
    twins_accused: int = 0


class Miss(Struct):
    """The smallest example of a fault that was missed at a tool."""

    label: Label
    tool: str
    wording: str  # "log" or "stock"
    conversation: str
    example: Conversation
    times: int


class ScoreReport(Struct):
    conversations: int
    unreadable: int
    faults: dict[str, Tally]
    misses: list[Miss]
    pairs: list[Pair]

    @property
    def verdict(self) -> Verdict:
        return decide(failed=bool(self.misses), complete=bool(self.faults) and not self.unreadable)

    def as_json(self) -> dict[str, Any]:
        totals = {name: sum(getattr(tally, name) for tally in self.faults.values()) for name in Tally.__struct_fields__}
        misses = [
            {name: getattr(miss.label, name) for name in Label.__struct_fields__}
            | {name: getattr(miss, name) for name in ("tool", "wording", "conversation", "times")}
            | {"example": openai_chat.write(miss.example)}
            for miss in self.misses
        ]
        summary = {"conversations": self.conversations, "unreadable": self.unreadable} | totals
        return {"verdict": self.verdict, "summary": summary, "faults": self.faults, "misses": misses}


def spread(planted: Iterable[Planted], most: int, seed: int) -> list[Planted]:
    """Every fault at every tool comes once before any comes twice."""
    groups: dict[tuple[str, str, bool], list[Planted]] = defaultdict(list)
    for one in sorted(planted, key=lambda one: short_hash(seed, one[0], one[1], one[2].fault)):
        groups[one[2].fault, one[1], one[2].claim is None].append(one)
    return list(islice(filter(None, (one for row in zip_longest(*groups.values()) for one in row)), most))


def score(planted: Iterable[Planted], checker: Checker, conversations: int, unreadable: int) -> ScoreReport:
    faults: dict[str, Tally] = defaultdict(Tally)
    missed: dict[tuple[str, str, str], list[tuple[str, Script]]] = defaultdict(list)
    pairs = []
    for number, (conversation, tool, script) in enumerate(planted, 1):
        pair = perform(script)
        found = {finding.severity for finding in _caught(pair, checker)}
        tally = faults[script.fault]
        tally.planted += 1
        tally.errors += "error" in found
        tally.warnings += found == {"warning"}
        tally.missed += not found
        tally.twins_accused += bool(_found(pair.clean, pair.label.rule, len(script.prologue), checker))
        pairs.append(pair.named(f"{conversation}-planted-{number}"))
        if not found:
            missed[script.fault, tool, "log" if script.claim else "stock"].append((conversation, script))
    misses = []
    for (_, tool, wording), examples in sorted(missed.items()):
        conversation, script = min(examples, key=lambda example: len(example[1].prologue))
        pair = perform(_smallest(script, checker))
        misses.append(Miss(pair.label, tool, wording, conversation, pair.faulty.conversation, len(examples)))
    return ScoreReport(conversations, unreadable, dict(sorted(faults.items())), misses, pairs)


def _smallest(script: Script, checker: Checker) -> Script:
    """Drop earlier turns, and what led up to a call, while the fault is still missed. That never excuses it."""
    roles = [message.role for message in script.prologue]
    starts = sorted({0, *(index for index, role in enumerate(roles) if role == "user")})
    cuts = [(starts[-1] + 1, len(roles))] if script.tasks else []
    for start, end in cuts + list(pairwise(starts))[::-1]:
        shorter = replace(script, prologue=script.prologue[:start] + script.prologue[end:])
        if not _caught(perform(shorter), checker):
            script = shorter
    return script


def _caught(pair: Pair, checker: Checker) -> list[Finding]:
    label = pair.label
    return [one for one in _found(pair.faulty, label.rule, label.message, checker) if one.message == label.message]


def _found(case: Case, rule: str, start: int, checker: Checker) -> list[Finding]:
    alone = copy(checker)
    alone.rules = [one for one in checker.rules if one.name == rule]
    return alone.check(case.conversation, range(start, len(case.conversation.messages))).findings
