"""Result files of τ²-bench. Those of τ-bench are plain histories."""

from collections.abc import Iterator

from replay.conversation import Conversation
from replay.importers.formats.history import read_conversation
from replay.importers.values import Data, as_list, inside


def read(results: Data, source: str) -> Iterator[Conversation]:
    model = inside(results, "info", "agent_info").get("llm")
    for simulation in results["simulations"]:
        # The simulated user has tools too, which are no business of the assistant's.
        messages = [
            message
            for message in as_list(simulation["messages"])
            if message.get("requestor") != "user" and not (message["role"] == "user" and message.get("tool_calls"))
        ]
        yield read_conversation({"model": model} | simulation | {"messages": messages}, source)
