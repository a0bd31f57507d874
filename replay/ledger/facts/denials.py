"""Find a plain yes to a question whose lookup came back with a no."""

import re

from replay.language.stated.clauses import Reply
from replay.language.stated.cues import cues_in
from replay.language.stated.words import key_words, words_in
from replay.ledger.facts.records import Field, Record

_MOST_FIELDS = 6  # in a fuller record, the no may well concern something else
_QUALIFYING = frozenset({"negation", "absent", "unknown", "only", "assumption", "stock"})
_LIMITING = frozenset({"negation", "absent", "only"})
_BOOKKEEPING = re.compile(r"error|fail|delet|archiv|discontin|cach|more|trunc|stock|avail|sale|sold|status|requir")


def overruled(reply: Reply, records: list[Record]) -> Field | None:
    """The one denial of a short record that affirms nothing else, where the answer is a yes with no reservation."""
    fields = [item for record in records for item in record.fields]
    if len(fields) > _MOST_FIELDS or sum(bool(record.fields) for record in records) > 1:
        return None
    if reply.opening_yes is None or reply.cues((0, len(reply.text))) & _QUALIFYING:
        return None
    fields = [item for item in fields if item.path and not _BOOKKEEPING.search(" ".join(key_words(item.path[-1])))]
    if any(item.value is True or item.value == "yes" for item in fields):
        return None
    denials = [item for item in fields if _denies(item)]
    return denials[0] if len(denials) == 1 else None


def _denies(item: Field) -> bool:
    if isinstance(item.value, str):
        return bool(cues_in(words_in(item.value)) & _LIMITING)
    return item.value is False
