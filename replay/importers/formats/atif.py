"""Trajectories in the Agent Trajectory Interchange Format, with their continuations and sub-agents."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from replay.conversation import Call, Conversation, Message
from replay.importers import gaps
from replay.importers.envelope import completed, read_usage, total_usage
from replay.importers.messages import read_messages
from replay.importers.parts import result_text
from replay.importers.schemas import add_tools, read_schemas
from replay.importers.tagged_calls import untag_calls
from replay.importers.timeline import Entry, Run, runs_of, woven
from replay.importers.values import Data, as_data, as_list, as_text, first, inside


class Trajectory(Struct):
    conversation: Conversation
    copied: list[Message]  # from an earlier part or a parent, as context
    names: set[str]  # that a parent may refer to it by
    delegations: list[tuple[int, set[str]]]  # after which message, and to whom
    continuation: int  # 0 for a trajectory's first part
    continued: bool
    source: str


def read(record: Data, source: str) -> Iterator[Trajectory]:
    agent = inside(record, "agent")
    messages: list[Message] = []
    delegations = []
    copied: list[Message] = []
    for step in record["steps"]:
        results = as_list(inside(step, "observation").get("results"))
        said = _messages(step, [result for result in results if first(result, "content", "source_call_id")])
        (copied if step.get("is_copied_context") else messages).extend(said)
        if step.get("source") == "agent":  # the harness's own sub-agents only summarise
            references = (ref for result in results for ref in as_list(result.get("subagent_trajectory_ref")))
            delegations += [(len(messages) - 1, _names(reference)) for reference in references]
    conversation = Conversation(
        id=as_text(first(record, "session_id", "trajectory_id")),
        messages=messages,
        tools=read_schemas(agent["tool_definitions"]) if agent.get("tool_definitions") else None,
        model=as_text(agent.get("model_name")) or None,
        source=source,
        usage=total_usage(map(read_usage, record["steps"])),
    )
    part = int(inside(agent, "extra").get("continuation_index") or bool(copied))
    yield Trajectory(
        conversation, copied, _names(record), delegations, part, bool(record.get("continued_trajectory_ref")), source
    )
    for embedded in as_list(record.get("subagent_trajectories")):
        yield from read(embedded, source)


def assemble(read: Iterable[Trajectory]) -> Iterator[Conversation]:
    trajectories = list(read)
    by_name = {name: trajectory for trajectory in trajectories for name in trajectory.names}
    delegates: set[int] = set()
    for trajectory in reversed(trajectories):  # an embedded one comes after its parent
        delegates.update(map(id, _take_delegated_calls(trajectory, by_name)))
    open_ended: dict[str, Conversation] = {}
    whole = []
    for part in sorted((t for t in trajectories if id(t) not in delegates), key=lambda t: t.continuation):
        conversation = part.conversation
        name = conversation.id.partition("-cont-")[0]
        if part.continuation and (earlier := open_ended.pop(name, None)):
            earlier.messages += conversation.messages
            earlier.usage = total_usage([earlier.usage, conversation.usage])
            earlier.gaps = tuple(dict.fromkeys(earlier.gaps + conversation.gaps))
            conversation = earlier
        else:
            whole.append(conversation)
            if part.continuation:
                conversation.messages[:0] = part.copied
                gaps.add_gap(conversation, gaps.EARLIER)
        if part.continued:
            open_ended[name] = conversation
    return map(completed, whole)


def _take_delegated_calls(parent: Trajectory, by_name: dict[str, Trajectory]) -> list[Trajectory]:
    conversation, delegates = parent.conversation, []
    runs: list[Run] = []
    for place, names in parent.delegations:
        delegate = next((by_name[name] for name in sorted(names - parent.names) if name in by_name), None)
        if delegate is None:
            gaps.add_gap(conversation, gaps.DELEGATED)
        else:
            delegates.append(delegate)
            runs += runs_of([Entry(place, message) for message in delegate.conversation.messages])
    conversation.messages = woven([Entry(index, message) for index, message in enumerate(conversation.messages)], runs)
    add_tools(conversation.tools, (run.call.name for run in runs))
    return delegates


def _names(holder: Data) -> set[str]:
    return {as_text(holder[key]) for key in ("trajectory_id", "session_id") if holder.get(key)}


def _messages(step: Data, results: list[Data]) -> list[Message]:
    messages = read_messages(step | {"role": step["source"]})
    said = messages[-1]
    if said.role != "assistant":
        return messages
    if not said.calls:
        untag_calls(said)
    if results and not said.calls:  # the harness ran what the text asked for
        commands = first(as_data(said.text), "commands")
        said.calls = (Call("run_commands", as_text({"commands": commands or said.text})),)
        said.text = "" if commands else said.text
    answers = [
        Message(
            "tool", result_text(result.get("content")), call_id=as_text(result.get("source_call_id")), time=said.time
        )
        for result in results
    ]
    return messages + answers
