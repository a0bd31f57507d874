"""Steps to conversations."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator

from replay.conversation import Conversation, Message, Tool
from replay.importers import gaps
from replay.importers.envelope import completed, total_usage
from replay.importers.piles import Pile
from replay.importers.records import Unreadable
from replay.importers.schemas import add_tools
from replay.importers.timeline import Entry, Run, runs_of, woven
from replay.importers.times import iso_time
from replay.importers.traces.early_tools import backdate_questions
from replay.importers.traces.grouping import Grouping, Tree
from replay.importers.traces.silence import Silence
from replay.importers.traces.steps import Step
from replay.importers.traces.threads import Atom, Thread, read_threads, system_prompt
from replay.importers.traces.tool_runs import join_tool_runs


def assemble(steps: Iterable[Step]) -> Iterator[Conversation | Unreadable]:
    traces: Pile[Step] = Pile()
    for position, step in enumerate(steps):
        step.position = position
        traces.append(step, step.trace)
    yield from assemble_traces(traces.groups())


def assemble_traces(traces: Iterable[list[Step] | Unreadable]) -> Iterator[Conversation | Unreadable]:
    """Traces with neither a model request nor a tool run, such as health checks, are passed over."""
    grouping = Grouping()
    for trace in traces:
        if isinstance(trace, Unreadable):
            yield trace
        else:
            _drop_wrappers(tree := Tree(trace))
            grouping.add(tree)
    silence = Silence()
    for group in grouping.conversations():
        is_checked = any(step.kind == "tool" or step.has_content for step in group)
        silence.add(group, is_checked=is_checked)
        if is_checked:
            yield _conversation(group)
    yield from silence.faults()


def _drop_wrappers(tree: Tree) -> None:
    """Two instrumentations of one program record a request or a tool run twice, one span inside the other."""
    for step in tree.steps:
        if step.kind == "other" or not (outer := next((a for a in tree.ancestors(step) if a.kind != "other"), None)):
            continue
        if step.kind == outer.kind == "model" and (step.inputs or not outer.inputs):
            outer.kind = "other"
        elif step.kind == outer.kind == "model":
            step.kind = "other"
        elif step.kind == outer.kind and step.call.name == outer.call.name:
            step.kind = "other"
            if step.result and step.result.mark and outer.result:
                outer.result.mark = outer.result.mark or step.result.mark


def _conversation(steps: list[Step]) -> Conversation:
    scopes: defaultdict[str, list[Step]] = defaultdict(list)  # by the tool run that they serve; "" is the assistant
    for step in steps:
        if step.kind != "other":
            scopes[step.serves].append(step)
    own = scopes.pop("", [])
    threads, asides = _threads(own)
    entries, runs = _timeline(threads, own, steps)
    for delegated in scopes.values():
        theirs, more = _timeline(_threads(delegated)[0], delegated, steps)
        runs += runs_of(theirs) + more
    requests = sorted((step for thread in threads for step in thread.steps), key=lambda step: step.start)
    prompt = next(filter(None, map(system_prompt, requests)), "")
    conversation = Conversation(
        id=steps[0].conversation or steps[0].trace,
        messages=([Message("system", prompt)] if prompt else []) + woven(entries, runs),
        tools=_tools(requests),
        model=next((step.model for step in reversed(requests or steps) if step.model), None),
        prompt_version=next((step.prompt_version for step in steps if step.prompt_version), None),
        time=iso_time(next((step.start for step in steps if step.start), None)),
        tags=tuple(dict.fromkeys(tag for step in steps for tag in step.tags)),
        metadata={"side_requests": asides} if asides else {},
        gaps=tuple(dict.fromkeys(gap for step in steps if step.kind != "other" for gap in step.gaps)),
        source=(requests or steps)[0].source,
        usage=total_usage(step.usage for step in steps if step.kind == "model" and (step.has_content or not requests)),
    )
    conversation.assembled_from = (conversation.id, *dict.fromkeys(step.trace for step in steps))
    add_tools(conversation.tools, (run.call.name for run in runs))
    responses = {"", *(step.response for step in requests)}
    if any(step.previous_response not in responses for step in requests):
        gaps.add_gap(conversation, gaps.EARLIER)
    return completed(conversation)


def _threads(steps: list[Step]) -> tuple[list[Thread], list[str]]:
    """The threads of the dialogue, and the replies to requests beside it, such as for a title or a guardrail."""
    ran: set[Atom] = {("call", *step.call.signature()) for step in steps if step.kind == "tool"}
    threads = read_threads([step for step in steps if step.has_content], ran)
    main = max(threads, key=lambda thread: (_has_tools(thread), len(thread.steps)), default=None)
    if main is None or not (_has_tools(main) or len(main.steps) > 1):
        return threads, []
    spoken = {step.trace for step in main.steps if step.outputs and not step.outputs[-1].calls}
    beside = [
        thread
        for thread in threads
        if thread is not main and not _has_tools(thread) and all(step.trace in spoken for step in thread.steps)
    ]
    alone = [t for t in threads if t is not main and not _has_tools(t) and _is_apart(t, main) and t not in beside]
    replies = [message.text for thread in beside + alone for step in thread.steps for message in step.outputs]
    return [thread for thread in threads if thread not in beside + alone], replies


def _is_apart(thread: Thread, main: Thread) -> bool:
    """Whether it has traces of its own, in a conversation whose main thread has tools."""
    return _has_tools(main) and {step.trace for step in main.steps}.isdisjoint(step.trace for step in thread.steps)


def _has_tools(thread: Thread) -> bool:
    return any(step.tools or any(message.calls for message in step.outputs) for step in thread.steps)


def _timeline(threads: list[Thread], steps: list[Step], whole: list[Step]) -> tuple[list[Entry], list[Run]]:
    entries = list(heapq.merge(*(thread.entries() for thread in threads), key=lambda entry: entry.when))
    tools = [step for step in steps if step.kind == "tool"]
    entries, runs = join_tool_runs(entries, tools)
    if runs:
        backdate_questions(entries, [step for thread in threads for step in thread.steps] + tools, runs, Tree(whole))
    return entries, runs


def _tools(requests: list[Step]) -> list[Tool] | None:
    offers = [step.tools for step in requests if step.tools is not None]
    return list({tool.name: tool for offer in offers for tool in offer}.values()) if offers else None
