"""The full-text index over what was said, the arguments of calls and the beginnings of their results."""

import re
from functools import lru_cache
from os.path import commonprefix

from replay.conversation import Conversation
from replay.escapes import unescape_letters
from replay.findings import Span
from replay.language.folding import fold
from replay.store.database import Store

_RESULT_CHARACTERS = 1000
_SHORTEST_STEM = 4
_ARABIC_ARTICLE = re.compile(r"\b[وف]?(?:[بك]?ال|لل)(?=\w\w)")
_ARABIC_PREFIXES = "وفبلس"  # and, so, with, for, will
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u064b-\u0670])+")


def index(store: Store, number: int, conversation: Conversation) -> None:
    store.db.execute("INSERT INTO search (rowid, text) VALUES (?, ?)", [number, _text(conversation)])


def unindex(store: Store, number: int, conversation: Conversation) -> None:
    """A contentless index must be given the text that it holds, so a change to `_text` needs a migration."""
    store.db.execute("INSERT INTO search (search, rowid, text) VALUES ('delete', ?, ?)", [number, _text(conversation)])


def match_query(words: str) -> str:
    """Every word, less its ending, must begin some word of the conversation. No character is query syntax."""
    choices = (
        " OR ".join('"{}"*'.format(beginning.replace('"', '""')) for beginning in _beginnings(word))
        for word in search_words(words)
    )
    return " AND ".join(f"({choice})" for choice in choices) or '""'


def search_words(words: str) -> list[str]:
    """Normalised, and without those of punctuation alone, which the index does not hold."""
    return [word for word in normalise(words).split() if _WORD.search(word)]


def matching_spans(words: str, text: str) -> list[Span]:
    """Where the words of a search stand in a text."""
    wanted = tuple(beginning for word in _WORD.findall(normalise(words)) for beginning in _beginnings(word))
    if not wanted or not any(map(normalise(text).__contains__, wanted)):
        return []
    return [found.span() for found in _WORD.finditer(text) if normalise(found[0]).startswith(wanted)]


def normalise(text: str) -> str:
    folded = fold(text).replace("\0", " ")
    return folded if folded.isascii() else _ARABIC_ARTICLE.sub("", folded)


@lru_cache(maxsize=256)
def _beginnings(word: str) -> tuple[str, ...]:
    from Stemmer import Stemmer

    if "\u0600" <= word[0] <= "\u06ff":
        return word, *(prefix + word for prefix in _ARABIC_PREFIXES)
    # The English stemmer also takes the plural off a Spanish word.
    stem = commonprefix([word, Stemmer("english" if word.isascii() else "russian").stemWord(word)])  # noqa: RUF071
    stem = stem.removesuffix("i")  # deliveries, delivery
    return (stem if word.isalpha() and len(stem) >= _SHORTEST_STEM else word,)


def _text(conversation: Conversation) -> str:
    parts = [conversation.id]
    for message in conversation.messages:
        if message.role == "tool":
            parts.append(unescape_letters(message.text[:_RESULT_CHARACTERS]))
        elif message.role != "system":
            parts += [message.text, *(f"{call.name} {unescape_letters(call.arguments)}" for call in message.calls)]
    return " ".join(map(normalise, parts)).replace("\\n", " ")  # JSON's line break would join the next word
