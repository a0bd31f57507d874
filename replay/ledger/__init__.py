"""The books that rules join. Each is written on first use, so a check pays only for the rules that it runs."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from replay.contract import Contract
from replay.conversation import Conversation
from replay.importers import gaps
from replay.language.identify import pack_codes
from replay.lazy import lazy
from replay.ledger.actions import Toolbox
from replay.ledger.consent import ConsentBook
from replay.ledger.done import Deed, read_deeds
from replay.ledger.journal import with_journal
from replay.ledger.said import Speech, Statement

Book = TypeVar("Book")


class Ledger:
    def __init__(self, conversation: Conversation, contract: Contract | None = None, since: int = 0) -> None:
        self.conversation = conversation
        self.messages = conversation.messages
        self.contract = contract or Contract()
        self.since = since  # earlier messages are only evidence, so a book need not judge them
        self._books: dict[object, Any] = {}

    def book(self, read: Callable[["Ledger"], Book]) -> Book:
        """A further book, such as the facts: `read(ledger)`, worked out once for all the rules that ask."""
        if read not in self._books:
            self._books[read] = read(self)
        return cast(Book, self._books[read])

    @lazy
    def toolbox(self) -> Toolbox:
        called = [call.name for message in self.messages for call in message.calls]
        called += [execution.call.name for execution in self.conversation.journal or ()]
        return Toolbox(self.conversation.tools or [], self.contract, called)

    @lazy
    def speech(self) -> Speech:
        return Speech(self.messages)

    @property
    def judged_replies(self) -> list[int]:
        return [index for index in self.speech.replies if index >= self.since]

    @lazy
    def done(self) -> list[Deed]:
        """Every call, in order, with its outcome."""
        deeds = read_deeds(self.messages, self.toolbox)
        return deeds if self.conversation.journal is None else with_journal(deeds, self.conversation, self.toolbox)

    @lazy
    def said(self) -> list[Statement]:
        """The assistant's speech acts, in order."""
        return self.speech.statements()

    @lazy
    def consent(self) -> ConsentBook:
        return ConsentBook(self.speech, self.toolbox, self.done)

    @lazy
    def unchecked(self) -> str | None:
        """Why the rules cannot judge this conversation, if they cannot."""
        if not any(message.text or message.calls for message in self.messages if message.role == "assistant"):
            return "the log holds nothing from the assistant"
        if not any(message.text for message in self.messages if message.role in ("user", "assistant")):
            return "the log holds no text; turn on content capture"
        if self.speech.unreadable:
            return f"it is in a language with no pack (there are packs for {', '.join(pack_codes())})"
        return None

    @lazy
    def missing_evidence(self) -> str | None:
        """Why a call may have been made that the log does not show, and what would settle it."""
        conversation = self.conversation
        if conversation.journal is not None:
            return gaps.of_journal(conversation)
        if conversation.tools is None and not self.done:
            return "the log records neither tools nor calls; --tools or --journal would settle it"
        return conversation.gaps[0] if conversation.gaps else None
