"""The full-text index over what was said and the arguments of calls."""

import re

from replay.conversation import Conversation
from replay.language.folding import fold
from replay.store.database import Store

_ARABIC_ARTICLE = re.compile(r"\b[وف]?(?:[بك]?ال|لل)(?=\w\w)")


def index(store: Store, number: int, conversation: Conversation) -> None:
    store.db.execute("INSERT INTO search (rowid, text) VALUES (?, ?)", [number, _text(conversation)])


def unindex(store: Store, number: int, conversation: Conversation) -> None:
    """A contentless index must be given the text that it holds, so a change to `_text` needs a migration."""
    store.db.execute("INSERT INTO search (search, rowid, text) VALUES ('delete', ?, ?)", [number, _text(conversation)])


def match_query(words: str) -> str:
    """Every word must begin some word of the conversation. No character is query syntax."""
    return " ".join('"{}"*'.format(word.replace('"', '""')) for word in normalise(words).split()) or '""'


def _text(conversation: Conversation) -> str:
    spoken = [message for message in conversation.messages if message.role in ("user", "assistant")]
    calls = [f"{call.name} {call.parsed_arguments()}" for message in spoken for call in message.calls]
    return " ".join(map(normalise, [conversation.id, *(message.text for message in spoken), *calls]))


def normalise(text: str) -> str:
    folded = fold(text).replace("\0", " ")
    return folded if folded.isascii() else _ARABIC_ARTICLE.sub("", folded)
