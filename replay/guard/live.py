"""A running conversation as a ledger."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from replay.contract import Contract
from replay.conversation import Conversation, Message
from replay.errors import ReplayError
from replay.importers.messages import read_messages
from replay.importers.schemas import read_schemas
from replay.importers.values import MISSHAPEN
from replay.ledger import Ledger

Messages = Sequence[Any]  # in any provider's shape, as dicts or as an SDK's objects

_BODIES = frozenset(["content", "parts"])


def live_ledger(messages: Messages, tools: Sequence[Mapping[str, Any]] | None, contract: Contract | None) -> Ledger:
    with _reading():
        schemas = None if tools is None else read_schemas(list(tools))
    return Ledger(Conversation("live", _history(messages), schemas), contract)


def as_reply(draft: str | Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(draft, str | Mapping):
        raise ReplayError(f"a draft is text or the assistant's whole message, and this is {type(draft).__name__}")
    reply = {"role": "assistant", **({"content": draft} if isinstance(draft, str) else draft)}
    if str(reply["role"]).lower() not in ("assistant", "model", "ai"):
        raise ReplayError(f"a draft is the assistant's message, and this one has the role {reply['role']!r}")
    if _BODIES.isdisjoint(reply) and not any(message.text or message.calls for message in _history([reply])):
        raise ReplayError(
            "the draft has neither content nor calls; give the message, not the provider's whole response"
        )
    return reply


def _history(messages: Messages) -> list[Message]:
    with _reading():
        return [read for m in messages for read in read_messages(m.model_dump() if hasattr(m, "model_dump") else m)]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except MISSHAPEN as error:
        raise ReplayError(f"the messages or tools cannot be read: {error}") from error
