"""Results of τ²-bench: one file, or a folder with `results.json` and a file for each simulation."""

from collections.abc import Iterable, Iterator

from replay.conversation import Conversation, short_hash
from replay.importers.envelope import read_usage, total_usage, with_system
from replay.importers.formats.history import read_conversation
from replay.importers.records import Record, Unreadable
from replay.importers.values import MISSHAPEN, Data, as_list, as_text, first, inside


def read(record: Data, source: str) -> Iterator[Conversation | Unreadable | Record]:
    if simulations := as_list(record.get("simulations")):
        yield from (_conversation(simulation, inside(record, "info"), source) for simulation in simulations)
    else:
        yield Record(record, source)


def assemble(files: Iterable[Record]) -> Iterator[Conversation | Unreadable]:
    """The files of a folder, which are gone through twice."""
    settings = {
        entry["id"]: inside(file.value, "info")
        for file in files
        for entry in as_list(file.value.get("simulation_index"))
    }
    for file in files:
        if "termination_reason" in file.value:
            yield _conversation(file.value, settings.get(file.value.get("id"), {}), file.source)


def _conversation(simulation: Data, settings: Data, source: str) -> Conversation | Unreadable:
    try:
        messages = _messages(simulation)
        model = inside(settings, "agent_info").get("llm")
        conversation = read_conversation({"model": model} | simulation | {"messages": messages}, source)
    except MISSHAPEN as error:
        return Unreadable(source, f"simulation {first(simulation, 'id')}: {error}", as_text(simulation).encode())
    # The agent's prompt is not among the messages, though what it says may rest on the policy there.
    if policy := as_text(simulation.get("policy") or inside(settings, "environment_info").get("policy")):
        conversation.messages = with_system(policy, conversation.messages)
        conversation.prompt_version = short_hash(policy)
    conversation.usage = total_usage(read_usage(each) for each in messages if each["role"] == "assistant")
    return conversation


def _messages(simulation: Data) -> list[Data]:
    written = as_list(simulation.get("messages"))
    if not written:
        voice = "it is a voice simulation, and its ticks are not read"
        raise ValueError(voice if simulation.get("ticks") else "it ended with no messages")
    # The simulated user has tools too, which are no business of the assistant's.
    return [
        message
        for group in written
        for message in group.get("tool_messages") or [group]
        if message.get("requestor") != "user" and not (message["role"] == "user" and message.get("tool_calls"))
    ]
