"""Whether two wordings of a free-text argument are the same call."""

import re
from typing import Literal

from replay.language.folding import fold

Kind = Literal["query", "writing", "remark"]

_QUERIES = {"query", "q", "search", "keyword", "keywords", "term", "terms", "question"}
_REMARKS = {"summary", "reason", "reasoning", "thought", "explanation", "justification", "note", "notes", "comment"}
_WRITING = {"body", "message", "text", "content", "subject", "title", "description", "details"}
_KEY_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_CODE = re.compile(r"[={}<>|*\\]|^\s*(?:select|insert|update|delete|drop)\b.*\b(?:from|into|set|table)\b", re.I | re.S)
_MARKUP = re.compile(r"</?\w[^<>]{0,200}>|\*\*")
_TOKEN = re.compile(r"\w+(?:[-.,:/@+]+\w+)*")
_VALUE = re.compile(r"[\d@/_]")
_FILLERS = frozenset({"a", "an", "the", "of", "for", "in", "on", "and", "with", "about", "is", "are", "what"})
_TURNING = frozenset(fold("no not non without except under over from to sin не без кроме من الى بدون غير").split())


def kind_of(key: str, *, changes: bool) -> Kind | None:
    """By the argument's name. What a lookup is given decides its result, so there text is a query."""
    word = "".join(_KEY_WORD.findall(key)[-1:]).lower()
    if word in _REMARKS:
        return "remark"
    if changes:
        return "writing" if word in _WRITING else None
    return "query" if word in _QUERIES | _WRITING else None


def is_code(text: str) -> bool:
    return bool(_CODE.search(_MARKUP.sub("", text)))


def alike(kind: Kind, ours: str, theirs: str) -> bool:
    """Ids, amounts and addresses must agree, though a remark may name fewer or more. A query may add or drop words."""
    words = [[token for token in _TOKEN.findall(fold(text)) if token not in _FILLERS] for text in (ours, theirs)]
    values = [{token.replace(",", "") for token in tokens if _VALUE.search(token)} for tokens in words]
    if kind == "writing":
        return values[0] == values[1]
    if kind == "remark":
        return values[0] <= values[1] or (values[1] <= values[0] and not any("@" in v for v in values[0] - values[1]))
    if values[0] != values[1] or _turns(words[0]) != _turns(words[1]):
        return False
    fewer, more = sorted(map(set, words), key=len)
    covered = all(any(_same_word(word, other) for other in more) for word in fewer - more)
    return bool(fewer) and covered and len(more) <= 4 * len(fewer)


def _turns(words: list[str]) -> set[tuple[str, str]]:
    """Words that reverse or direct the next one: "from Oslo" is not "to Oslo"."""
    return {(word, after) for word, after in zip(words, [*words[1:], ""], strict=False) if word in _TURNING}


def _same_word(one: str, other: str) -> bool:
    """But for a plural, or in other scripts a case ending."""
    short, long = sorted((one, other), key=len)
    if long.isascii():
        return long in (short + "s", short + "es")
    return short.startswith(long[: max(4, len(long) - 2)])
