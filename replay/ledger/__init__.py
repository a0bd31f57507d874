"""The books that rules join. Each is written on first use, so a check pays only for the rules that it runs."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

from replay.contract import Contract
from replay.conversation import Conversation
from replay.ledger.actions import Toolbox
from replay.ledger.consent import ConsentBook
from replay.ledger.done import Deed, read_deeds
from replay.ledger.journal import with_journal
from replay.ledger.said import Statement, read_statements

Book = TypeVar("Book")


class Ledger:
    def __init__(self, conversation: Conversation, contract: Contract | None = None) -> None:
        self.conversation = conversation
        self.messages = conversation.messages
        self.contract = contract or Contract()
        self._books: dict[object, Any] = {}

    def book(self, read: Callable[["Ledger"], Book]) -> Book:
        """A further book, such as the facts: `read(ledger)`, worked out once for all the rules that ask."""
        if read not in self._books:
            self._books[read] = read(self)
        return cast(Book, self._books[read])

    @cached_property
    def toolbox(self) -> Toolbox:
        return Toolbox(self.conversation.tools or [], self.contract)

    @cached_property
    def done(self) -> list[Deed]:
        """Every call, in order, with its outcome."""
        deeds = read_deeds(self.messages, self.toolbox)
        return deeds if self.conversation.journal is None else with_journal(deeds, self.conversation, self.toolbox)

    @cached_property
    def said(self) -> list[Statement]:
        """The assistant's speech acts, in order."""
        return read_statements(self.messages, "assistant")

    @cached_property
    def consent(self) -> ConsentBook:
        return ConsentBook(self.said, read_statements(self.messages, "user"))

    @cached_property
    def unchecked(self) -> str | None:
        """Why the rules cannot judge this conversation, if they cannot."""
        if not any(message.text or message.calls for message in self.messages if message.role == "assistant"):
            return "the log holds nothing from the assistant"
        if not any(message.text for message in self.messages if message.role in ("user", "assistant")):
            return "the log holds no text; turn on content capture"
        return self.conversation.gaps[0] if self.conversation.gaps else None
