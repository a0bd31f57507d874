"""Hold an id, SKU or code that the assistant states against the facts."""

import re

from replay.findings import Span
from replay.language.stated.values import Value, id_key
from replay.ledger.facts.book import Facts
from replay.ledger.facts.statements import NO_SOURCE, Judged
from replay.ledger.facts.subjects import Subjects

_STANDARDS = "ISO|IEC|RFC|PEP|CVE|CWE|SHA|UTF|AES|RSA|IEEE|COVID|HTTP|DIN|EN|MIL|CP|PBKDF|GHSA"
_CATALOGUE_ID = re.compile(
    rf"(?!(?:{_STANDARDS})\b)[A-ZА-Я]{{1,6}}-(?:[A-Z-]*\d{{3,}}|[A-Z]{{2,}}\d).*|[A-Z]{{4,}}\d\d"
)
_PREFIXED = re.compile(r"[A-Z]\d{6,}")  # the user's number, with the letter that the system puts before it
_FILE_NAME = re.compile(r".*\.[a-z]{1,4}")


def judge_id(facts: Facts, index: int, value: Value, sentence: Span, subjects: Subjects) -> Judged | None:
    """The value's span is in the whole answer."""
    reply = facts.replies[index]
    if facts.has_id(value.text, index):
        return _misplaced(facts, index, value, sentence, subjects) or Judged(index, value.span, "source-fact")
    labelled = "label" in value.cues
    if _FILE_NAME.fullmatch(value.text) or not (labelled or _looks_like_an_id(value)):
        return None
    slight = value.text.isdigit() and len(value.text) < 5  # such as a bus, a gate or an HTTP status
    if slight and facts.coding:
        return None
    if facts.knows_id(value.text, index) or (_PREFIXED.fullmatch(value.text) and facts.has_id(value.text[1:], index)):
        return Judged(index, value.span, "source-fact")
    stance = reply.clause_at(sentence, value.span[0]).stance
    if stance == "assumption":
        return Judged(index, value.span, "assumption")
    if stance == "unasserted" or "example" in reply.cues(sentence):
        return None
    reason = f"{value.text} {NO_SOURCE}"
    evidence = tuple(piece.message for piece in facts.recent(index, "tool")[:1])
    certain = facts.complete and labelled and not slight and stance != "question" and not facts.coding
    return Judged(index, value.span, "source-fact", "invented", reason, evidence, certain)


def _looks_like_an_id(value: Value) -> bool:
    if value.text != value.text.upper():
        return False
    digits = sum(map(str.isdigit, value.text))
    cued = "identifier" in value.cues and len(value.text) >= 5
    return digits >= 7 or cued or bool(_CATALOGUE_ID.fullmatch(value.text))


def _misplaced(facts: Facts, index: int, value: Value, sentence: Span, subjects: Subjects) -> Judged | None:
    """The answer names one record of a list, and gives it the id of another that it never names."""
    if facts.crowded(index):
        return None
    reply = facts.replies[index]
    owners = subjects.with_id(id_key(value.text))
    if not owners or not all(owner.names for owner in owners):
        return None
    start, end = value.span
    named = subjects.named_in(f"{reply.text[sentence[0] : start]} {reply.text[end : sentence[1]]}", by_id=False)
    if len(named) != 1 or not named[0].ids or not named[0].names or named[0] in subjects.family(owners):
        return None
    if named[0].parent not in [owner.parent for owner in owners] or "former" in reply.cues(sentence):
        return None
    if any(key in reply.figures for key in named[0].ids) or value.text in facts.question(index):
        return None
    reason = f"{value.text} is the id of {owners[0].names[0]}, and not of {named[0].names[0]}"
    return Judged(index, value.span, "source-fact", "other-record", reason, (subjects.places[named[0]],))
