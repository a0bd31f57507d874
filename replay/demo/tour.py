"""The demo's steps, each through the same API as the commands."""

import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from replay.api.checks import CheckOptions
from replay.api.runs import Agent, diff, run
from replay.api.storing import Store, ingest
from replay.compare.turns import RunDiff
from replay.contract import Contract
from replay.demo import SAMPLE_LOGS
from replay.findings import Finding
from replay.reports.check_text import finding_lines, summary_lines
from replay.reports.diff_text import diff_lines
from replay.reports.terminal import paint

_SHOWN_RULES = ("false-claim", "call-after-refusal", "ungrounded-value", "journal-mismatch")
_EXAMPLES = 3


def tour(db: Path) -> Iterator[Iterable[str]]:
    logs = [SAMPLE_LOGS]
    options = CheckOptions(contract=Contract())
    with Store(db) as store:
        yield _heading("1. Ingest and check the logs of an office-furniture sales assistant (all invented)")
        report = ingest(store, logs, options).report
        examples = _one_of_each_rule(report.findings)
        for finding in examples:
            yield [*finding_lines(finding), ""]
        yield summary_lines(report)

        yield _heading("2. Replay them against two versions of an example agent (scripted, not a model)")
        for version in ("v1", "v2"):
            run(store, Agent(f"replay.demo.agent:{version}"), logs, name=f"scripted-{version}", options=options)
        compared = diff(store, "scripted-v1", "scripted-v2")
        yield diff_lines(_first_turns(compared))

    yield _heading("3. Try next")
    first = examples[0]
    commands = ["tui", f"show {first.conversation}", f"postmortem {first.id}", "diff scripted-v1 scripted-v2"]
    yield [f"  replay {command} --db {shlex.quote(str(db))}" for command in commands]
    yield ["  replay check YOUR_LOGS", "  replay run YOUR_LOGS --model openai/gpt-4.1"]


def _heading(text: str) -> list[str]:
    return ["", paint(text, bold=True, underline=True), ""]


def _one_of_each_rule(findings: list[Finding]) -> list[Finding]:
    latest = {finding.rule: finding for finding in findings}
    return [latest[rule] for rule in _SHOWN_RULES if rule in latest]


def _first_turns(compared: RunDiff) -> RunDiff:
    return replace(compared, turns=compared.turns[:_EXAMPLES])
