"""The book of consent: for each action, the last word on whether it may be done."""

from typing import Literal

from msgspec import Struct

from replay.ledger.done import Deed
from replay.ledger.said import Statement

State = Literal["unasked", "offered", "granted", "refused"]


class Consent(Struct, frozen=True):
    state: State
    message: int | None = None  # the message that settled it
    by: Literal["user", "assistant"] = "user"


class ConsentBook:
    def __init__(self, said: list[Statement], heard: list[Statement]) -> None:
        self._entries: list[tuple[frozenset[str], Consent]] = []
        users = {statement.message for statement in heard}
        offered: frozenset[str] = frozenset()
        for statement in sorted(said + heard, key=lambda statement: statement.message):
            act, message = statement.act, statement.message
            if message in users:
                state: State = "refused" if act.kind == "refusal" else "granted"
                self._entries.append((act.verbs or offered, Consent(state, message)))
                offered = frozenset()
            elif act.kind == "offer":
                offered = act.verbs
            elif act.kind == "refusal":
                self._entries.append((act.verbs, Consent("refused", message, "assistant")))

    def of(self, deed: Deed) -> Consent:
        """Consent as it stood when the call was made."""
        for verbs, consent in reversed(self._entries):
            if (consent.message or 0) <= deed.message and verbs & deed.action.verbs:
                return consent
        return Consent("unasked")
