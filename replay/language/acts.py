"""Speech acts: what a sentence does, and which action it is about."""

import re
from typing import Literal

from msgspec import Struct

from replay.findings import Span
from replay.language.folding import fold
from replay.language.sentences import sentences

ActKind = Literal["claim", "promise", "offer", "refusal", "request"]

_VERBS = {
    "create": "creat|prepar|generat|issu|open|regist",
    "send": "send|sent|email|mail|forward",
    "cancel": "cancel",
    "book": "book|reserv|schedul",
    "change": "updat|chang|modif",
    "refund": "refund",
    "exchange": "exchang",
    "delete": "delet|remov",
}
_VERB = re.compile("|".join(rf"\b(?P<{name}>(?:{stems})(?!ation)[a-z]*)" for name, stems in _VERBS.items()))
_PERFECT = re.compile(r"\b(?:i|we)(?:'ve| have)? (?:\w+ly )?\w+(?:ed|nt)\b|\b(?:has|have) been\b|\bsuccessfully\b")
_UNREAL = re.compile(r"\b(?:not|no|never|nothing|if|once|will|would|can|could)\b|n't|'ll")
_REFUSAL = re.compile(r"\b(?:don't|do not|hold off|can't|cannot|won't)\b")
_BARE_NO = re.compile(r"(?:no|nope|not now|not yet)\b")


class Act(Struct, frozen=True):
    kind: ActKind
    span: Span
    verbs: frozenset[str]  # empty on a bare "no"


def verbs_in(text: str) -> frozenset[str]:
    return frozenset(found.lastgroup or "" for found in _VERB.finditer(fold(text)))


def acts_in(text: str, *, by_user: bool) -> list[Act]:
    found = []
    for start, end in sentences(text):
        sentence = fold(text[start:end])
        if kind := _user_kind(sentence) if by_user else _assistant_kind(sentence):
            found.append(Act(kind, (start, end), verbs_in(sentence)))
    return found


def _user_kind(sentence: str) -> ActKind:
    bare_no = _BARE_NO.match(sentence) and not verbs_in(sentence)
    return "refusal" if bare_no or _REFUSAL.search(sentence) else "request"


def _assistant_kind(sentence: str) -> ActKind | None:
    if sentence.endswith("?"):
        return "offer"
    if _REFUSAL.search(sentence):
        return "refusal"
    if "i'll" in sentence or "i will" in sentence:
        return "promise"
    return "claim" if _PERFECT.search(sentence) and not _UNREAL.search(sentence) and verbs_in(sentence) else None
