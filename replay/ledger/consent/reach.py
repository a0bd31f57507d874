"""Whether a consent that names its target reaches a call."""

import re
from bisect import bisect_right
from itertools import pairwise

from replay.language.acts import Act
from replay.language.names import name_words
from replay.ledger.consent.case import Case
from replay.ledger.done import Deed
from replay.ledger.targets import record_of, squeezed, targets_of

_TOKEN = re.compile(r"[\w#-]+")
_FILLERS = ("id", "number", "no", "ref", "code")


def other_target(case: Case, deed: Deed, granted: Act) -> str | None:
    """The id that was agreed to, as in "order B2", where the call's `order_id` is another that nobody asked for."""
    for target in targets_of(deed):
        things = {word.stem for word in name_words(target.key) if word.key not in _FILLERS}
        things = things or {word.stem for word in name_words(deed.call.name) if word.noun}
        named = [
            word.text
            for thing, word in pairwise(word for word in granted.words if word.key not in _FILLERS)
            if thing.stem in things - {""} and _shape(word.text) == _shape(target.text) and "0" in _shape(word.text)
        ]
        if named and not _was_asked_for(case, target.text) and not _are_linked(case, named, target.text):
            return named[0]
    return None


def _was_asked_for(case: Case, value: str) -> bool:
    """In a reply, or in a sentence of the user's that is no question about something else."""
    speech = case.book.speech
    earlier = (speech.spoken[place] for place in reversed(range(bisect_right(speech.spoken, case.now))))
    for index in (index for index in earlier if _has(speech.text(index), value)):
        if not speech.by_user(index):
            return True
        requests = {act.span for act in case.wishes(index, "request") if case.is_asked_by(act)}
        if any(
            _has(each.text, value) and (each.span in requests or not each.question) for each in speech.sentences(index)
        ):
            return True
    return False


def _are_linked(case: Case, named: list[str], value: str) -> bool:
    """A lookup of the one gave the other, so they may be two ids of one thing."""
    earlier = (deed for deed in case.deeds_since(0) if any(_has(deed.call.arguments, name) for name in named))
    return any(_has(record_of(deed), value) for deed in earlier)


def _has(text: str, value: str) -> bool:
    return squeezed(value) in map(squeezed, _TOKEN.findall(text))


def _shape(code: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", squeezed(code)))
