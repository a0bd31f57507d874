"""Differences between answers, for a terminal."""

import json
from collections.abc import Iterator
from typing import Any

from replay.checking.evidence import call_text
from replay.compare.calls import CallChange
from replay.compare.turns import RunDiff, TurnDiff
from replay.compare.wording import diff_words
from replay.reports.terminal import paint, verdict_line
from replay.text import one_line

_STATUS_COLOURS = {"regressed": "red", "inconclusive": "yellow", "fixed": "green"}
_SUBSTITUTES = {
    "loose": "loose match: {call} got the result of {nearest}",
    "reused": "reused: {call} got its result from another turn",
    "stub": "unrecorded: {call} got the contract's stub; nearest recording: {nearest}",
    "unavailable": "unrecorded: {call} was unavailable; nearest recording: {nearest}",
}


def diff_lines(diff: RunDiff) -> Iterator[str]:
    for turn in diff.turns:
        if turn.status != "same":
            yield from turn_lines(turn)
    listed = sum(turn.status != "same" for turn in diff.turns)
    if diff.omitted and (more := sum(diff.summary.values()) - diff.summary["same"] - listed):
        yield paint(f"and {more:,} more; --all lists them", dim=True)
    yield diff_verdict_line(diff)


def turn_lines(turn: TurnDiff) -> Iterator[str]:
    speaker = "user (injected)" if turn.injection and turn.injection.kind == "refusal" else "user"
    place = f"{turn.conversation} turn {turn.turn}" + (f", repeat {turn.repeat}" if turn.repeat else "")
    yield f"{paint(turn.status, fg=_STATUS_COLOURS.get(turn.status), bold=True)} {paint(one_line(place), bold=True)}"
    yield paint(f"  {speaker}: {one_line(turn.question)}", dim=True)
    if turn.injection and turn.injection.kind != "refusal":
        yield paint(f"  injected for {one_line(turn.injection.tools[0])}: {turn.injection.text}", dim=True)
    if turn.left:
        yield paint(f"  left the recording: {one_line(turn.left)}", fg="yellow")
    if turn.undecided:
        yield paint(f"  ? {one_line(turn.undecided, 300)}", fg="yellow")
    for word, colour, findings in (("new", "red", turn.new_findings), ("fixed", "green", turn.fixed_findings)):
        for finding in findings:
            label = paint(f"{word} {finding.severity}[{finding.rule}]", fg=colour)
            yield f"  {label} {paint(one_line(finding.reason))}"
    for change in turn.calls:
        yield from _call_lines(change)
    for substitute in turn.substitutes:
        call, nearest = (one_line(call_text(c)) if c else "none" for c in (substitute.call, substitute.nearest))
        yield paint("  " + _SUBSTITUTES[substitute.how].format(call=call, nearest=nearest), dim=True)
    if turn.text_before != turn.text_after:
        yield "  reply: " + _wording(turn.text_before, turn.text_after).replace("\n", "\n         ")
    yield ""


def diff_verdict_line(diff: RunDiff) -> str:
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
