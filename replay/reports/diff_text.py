"""A run and its differences, for a terminal."""

import json
import shlex
from collections.abc import Iterator
from typing import Any

from replay.compare.calls import CallChange
from replay.compare.runs import RunReport
from replay.compare.turns import RunDiff, TurnDiff
from replay.compare.wording import diff_words
from replay.reports.check_text import rule_lines
from replay.reports.terminal import paint, verdict_line
from replay.text import count, one_line

_STATUS_COLOURS = {"regressed": "red", "inconclusive": "yellow", "fixed": "green"}
_TURNS_SHOWN_AFTER_RUN = 10


def run_lines(report: RunReport, diff: RunDiff) -> Iterator[str]:
    worrying = [turn for turn in diff.turns if turn.status in ("regressed", "inconclusive")]
    for turn in worrying[:_TURNS_SHOWN_AFTER_RUN]:
        yield from turn_lines(turn)
    yield from rule_lines(report.rules())
    summary = report.summary(diff)
    yield ""
    yield (
        f"{count(summary.turns, 'turn')} of {count(summary.conversations, 'conversation')}:"
        f" {count(summary.requests, 'request')}, {summary.cached:,} cached, {count(summary.errors, 'error')},"
        f" {count(summary.unrecorded_calls, 'unrecorded call')}, {summary.flaky:,} flaky"
    )
    yield _verdict(diff)
    yield paint(f"Every change: replay diff {shlex.quote(report.run.name)}", dim=True)


def diff_lines(diff: RunDiff) -> Iterator[str]:
    for turn in diff.turns:
        if turn.status != "same":
            yield from turn_lines(turn)
    yield _verdict(diff)


def turn_lines(turn: TurnDiff) -> Iterator[str]:
    place = f"{turn.conversation} turn {turn.turn}" + (f", repeat {turn.repeat}" if turn.repeat else "")
    yield f"{paint(turn.status, fg=_STATUS_COLOURS.get(turn.status), bold=True)} {paint(one_line(place), bold=True)}"
    yield paint(f"  user: {one_line(turn.question)}", dim=True)
    if turn.undecided:
        yield paint(f"  ? {one_line(turn.undecided, 300)}", fg="yellow")
    for word, colour, findings in (("new", "red", turn.new_findings), ("fixed", "green", turn.fixed_findings)):
        for finding in findings:
            label = paint(f"{word} {finding.severity}[{finding.rule}]", fg=colour)
            yield f"  {label} {paint(one_line(finding.reason))}"
    for change in turn.calls:
        yield from _call_lines(change)
    if turn.text_before != turn.text_after:
        yield "  reply: " + _wording(turn.text_before, turn.text_after).replace("\n", "\n         ")
    yield ""


def _verdict(diff: RunDiff) -> str:
    counts = [f"{number:,} {status}" for status, number in [*diff.summary.items(), ("missing", diff.missing)] if number]
    return verdict_line(diff.verdict, f"{diff.candidate} against {diff.baseline}: {', '.join(counts) or 'no turns'}")


def _call_lines(change: CallChange) -> Iterator[str]:
    tool = one_line(change.tool)
    if change.change == "dropped":
        yield paint(f"  - dropped {tool}({_value(change.before)})", fg="red")
    elif change.change == "added":
        yield paint(f"  + added {tool}({_value(change.after)})", fg="green")
    else:
        yield paint(f"  ~ changed {tool}", fg="yellow")
        for argument in change.arguments:
            yield paint(f"      {one_line(argument.path)}: {_value(argument.before)} -> {_value(argument.after)}")


def _value(value: Any) -> str:
    return one_line(json.dumps(value, ensure_ascii=False))


def _wording(before: str, after: str) -> str:
    marks = {"removed": ("[-{}-] ", "red"), "added": ("{{+{}+}} ", "green")}
    return "".join(
        paint(text) if kind == "same" else paint(marks[kind][0].format(text.rstrip()), fg=marks[kind][1])
        for kind, text in diff_words(before, after)
    ).rstrip()
