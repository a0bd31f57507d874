"""Evidence that a log is known to lack. Each sentence says what would settle it."""

import re

from replay.conversation import Conversation, Message

TRUNCATED = "the logger cut or left out some content; have it record messages whole, or give --journal"
DROPPED = "the tracer dropped span attributes; raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT, or give --journal"
DELEGATED = "work was delegated to an agent whose log is missing; add that log to the paths, or give --journal"
EARLIER = "the log begins in the middle of the conversation; add the earlier part to the paths, or give --journal"
APART = "a part of the conversation is stored apart; check their logs together"
DAMAGED = "a record in its file could not be read; repair that record, or give --journal"
JOURNAL = "an entry of the journal could not be read; repair that entry"
UNCOVERED = "the journal does not cover the time of this conversation; give one that does"
FOREIGN = "the journal has none of the conversations in the logs; give the right one"
OF_JOURNAL = (FOREIGN, UNCOVERED, JOURNAL)

_CUT_ENDING = re.compile(
    r"(?:[\[(<][^\[(<]*truncated[^\])>]*[\])>]|(?:\.\.\.|…) ?truncated\b[^.]*|^redacted-by-litellm|^__redacted__)"
    r"[\s.…]*$"
)


def add_gap(conversation: Conversation, gap: str) -> None:
    if gap not in conversation.gaps:
        conversation.gaps += (gap,)


def of_journal(conversation: Conversation) -> str | None:
    """Why a call may have run though its journal has no entry for it."""
    return next((gap for gap in OF_JOURNAL if gap in conversation.gaps), None)


def is_cut(message: Message) -> bool:
    """Whether a logger has left its mark of truncation."""
    ending = message.text[-100:].lower()
    return ("truncated" in ending or "redacted" in ending) and _CUT_ENDING.search(ending) is not None
