"""A user's message is first seen in a model request, yet it came before the tools that were run to prepare that."""

from replay.importers.timeline import Entry, Run
from replay.importers.times import iso_time
from replay.importers.traces.grouping import Tree
from replay.importers.traces.steps import Step
from replay.importers.traces.threads import inputs_time

_PAUSE = 1.0  # seconds; a shorter silence is no sign that a user was writing


def backdate_questions(entries: list[Entry], steps: list[Step], runs: list[Run], tree: Tree) -> None:
    """`steps` are the model requests and tool runs, and `runs` those of the latter that no model asked for."""
    began = _beginnings(steps, {(run.when, run.call) for run in runs}, tree)
    questions: set[float] = set()
    for entry in reversed(entries):
        if entry.when in began and (entry.message.role == "user" or entry.when in questions):
            questions.add(entry.when)
            entry.when = began[entry.when]
            entry.message.time = min(filter(None, (entry.message.time, iso_time(entry.when))), default=None)


def _beginnings(steps: list[Step], unasked: set[object], tree: Tree) -> dict[float, float]:
    """By the time of a request's new inputs: when the first tool began that was run for it."""
    began: dict[float, float] = {}
    latest: dict[str, Step] = {}  # by trace: its last request, or the last run that one asked for
    waiting: dict[str, list[Step]] = {}  # by trace: its tool runs since then
    for step in sorted(steps, key=lambda step: step.start):
        if step.kind != "tool":
            tools = waiting.get(step.trace, [])
            if tools and step.trace in latest:
                tools = _of_the_later_turn(latest[step.trace], tools, step, tree)
            if tools:
                began[inputs_time(step)] = tools[0].start
            latest[step.trace] = step
            waiting.clear()
        elif step.trace in latest and (step.start, step.call) not in unasked:
            latest[step.trace], waiting[step.trace] = step, []
        else:
            waiting.setdefault(step.trace, []).append(step)
    return began


def _of_the_later_turn(before: Step, tools: list[Step], after: Step, tree: Tree) -> list[Step]:
    """Where one trace has both turns, their spans divide the tools; else the longest pause does; else all are."""
    earlier, later = ({span.id for span in tree.ancestors(step)} for step in (before, after))
    ends = [before.end or before.start]
    for tool in tools:
        ends.append(max(ends[-1], tool.end or tool.start))
    cuts, leaning = [], 0
    for cut, step in reversed(list(enumerate([*tools, after]))):
        if step is not after:
            leaning += sum((span.id in later) - (span.id in earlier) for span in tree.ancestors(step))
        silence = step.start - ends[cut]
        cuts.append((leaning, silence if silence >= _PAUSE else 0, -cut))
    return tools[-max(cuts)[2] :]
