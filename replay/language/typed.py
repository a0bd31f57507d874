"""Find typed claims that are written into a reply's text, and tell them from the words that the customer sees."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from replay.findings import Span

_OPENING = re.compile(r'\{\s*"|\[\s*[{\[]')
_BEFORE = re.compile(r"(?:```\w*\s*)?(?:<claims>\s*)?(?:(?<![^\n])claims:\s*)?\Z", re.IGNORECASE)
_AFTER = re.compile(r"(?:\s*</claims>)?(?:\s*```)?", re.IGNORECASE)
_TEXT_KEYS = ("text", "reply", "answer", "message", "response", "content")
_TELLING_KEYS = frozenset({"sku", "field_path", "wording"})
_MOST_FALSE_STARTS = 50
_DECODER = json.JSONDecoder()


class Enclosure(NamedTuple):
    span: Span  # of the JSON
    data: Any  # the list of claims, or an object with `claims`

    @property
    def text_key(self) -> str | None:
        """Where the object holds the reply itself."""
        return text_key(self.data)


def embedded_json(text: str) -> Iterator[tuple[Span, Any]]:
    """The objects, and the lists of objects, in a text."""
    position = false_starts = 0
    while false_starts < _MOST_FALSE_STARTS and (opening := _OPENING.search(text, position)):
        try:
            data, position = _DECODER.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            position, false_starts = opening.start() + 1, false_starts + 1
        else:
            yield (opening.start(), position), data


def claims_within(data: Any) -> list[Any] | None:
    """The typed claims of a list or an object. An insurer's `claims` have other keys, and are none."""
    listed = data.get("claims") if isinstance(data, dict) else data
    if not isinstance(listed, list):
        return None
    typed = any(isinstance(item, dict) and len(_TELLING_KEYS & item.keys()) > 1 for item in listed)
    return listed if typed or (not listed and text_key(data)) else None


def text_key(data: Any) -> str | None:
    return next((key for key in _TEXT_KEYS if isinstance(data.get(key), str)), None) if isinstance(data, dict) else None


def enclosure_in(text: str) -> Enclosure | None:
    if '"claims"' not in text and '"wording"' not in text:
        return None
    return next((Enclosure(*found) for found in embedded_json(text) if claims_within(found[1]) is not None), None)


def shown_text(text: str) -> str:
    """What the customer sees of a reply."""
    if not (enclosure := enclosure_in(text)):
        return text
    if key := enclosure.text_key:
        return str(enclosure.data[key])
    start, end = _with_wrapping(text, enclosure.span)
    return (text[:start].rstrip() + text[end:]).rstrip()


def with_claims(text: str, claims: list[Any]) -> str:
    """The reverse of `shown_text`."""
    return f"{text}\n```json\n{json.dumps(claims, ensure_ascii=False)}\n```" if claims else text


def without_claims(text: str) -> str:
    """The text with all but the reply itself blanked out, so that offsets hold."""
    if not (enclosure := enclosure_in(text)):
        return text
    start, end = _with_wrapping(text, enclosure.span)
    reply = re.compile(rf'"{enclosure.text_key}"\s*:\s*"((?:[^"\\]|\\.)*+)"').search(text, start, end)
    if not (reply and enclosure.text_key):
        return text[:start] + " " * (end - start) + text[end:]
    spoken = re.sub(r"(?:\\u\w{4}|\\.|[^\s\\])+", _unescaped, reply[1]) if "\\" in reply[1] else reply[1]
    return (text[:start].ljust(reply.start(1)) + spoken).ljust(end) + text[end:]


def _unescaped(word: re.Match[str]) -> str:
    return str(json.loads(f'"{word[0]}"')).encode(errors="replace").decode().ljust(len(word[0]))


def _with_wrapping(text: str, span: Span) -> Span:
    start, end = span
    before, after = _BEFORE.search(text, max(0, start - 40), start), _AFTER.match(text, end)
    return before.start() if before else start, after.end() if after else end
