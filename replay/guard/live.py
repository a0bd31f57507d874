"""A running conversation as a ledger."""

from collections.abc import Mapping, Sequence
from typing import Any

from replay.contract import Contract
from replay.conversation import Conversation
from replay.errors import ReplayError
from replay.importers.messages import read_messages
from replay.importers.schemas import read_schemas
from replay.importers.values import MISSHAPEN
from replay.ledger import Ledger

Messages = Sequence[Any]  # in any provider's shape, as dicts or as an SDK's objects


def live_ledger(messages: Messages, tools: Sequence[Mapping[str, Any]] | None, contract: Contract | None) -> Ledger:
    try:
        history = [read for m in messages for read in read_messages(m.model_dump() if hasattr(m, "model_dump") else m)]
        schemas = read_schemas(list(tools or ()))
    except MISSHAPEN as error:
        raise ReplayError(f"the messages or tools cannot be read: {error}") from error
    return Ledger(Conversation("live", history, schemas if tools is not None else None), contract)


def as_reply(draft: str | Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(draft, str | Mapping):
        raise ReplayError(f"a draft is text or the assistant's whole message, and this is {type(draft).__name__}")
    reply = {"role": "assistant", **({"content": draft} if isinstance(draft, str) else draft)}
    if str(reply["role"]).lower() not in ("assistant", "model", "ai"):
        raise ReplayError(f"a draft is the assistant's message, and this one has the role {reply['role']!r}")
    return reply
