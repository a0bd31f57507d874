"""Whether a consent that names its target reaches a call."""

import re
from bisect import bisect_right
from itertools import pairwise

from replay.language.acts import Act
from replay.language.names import name_words
from replay.ledger.consent.case import Case
from replay.ledger.done import Deed
from replay.ledger.targets import ids_of, record_of, shape, squeezed, targets_of

_TOKEN = re.compile(r"[\w#-]+(?:[/.][\w-]+)*")
_RANGE = re.compile(r"(\d{1,12}) ?(?:to|through|–|al?|по|إلى) ?#?(\d{1,12})")
_RECENT = 60  # messages
_ELLIPTIC = 4  # words
_FILLERS = ("id", "number", "no", "ref", "code")


def other_target(case: Case, deed: Deed, granted: Act) -> str | None:
    """The id that was agreed to, as in "order B2", where the call's `order_id` is another that nobody asked for."""
    for target in targets_of(deed):
        things = {word.stem for word in name_words(target.key) if word.key not in _FILLERS}
        things = things or {word.stem for word in name_words(deed.call.name) if word.noun}
        named = [
            word.text
            for thing, word in pairwise(word for word in granted.words if word.key not in _FILLERS)
            if thing.stem in things - {""} and _could_stand_for(word.text, target.text)
        ]
        if named and not _was_asked_for(case, target.text) and not _are_linked(case, named, target.text):
            return named[0]
    return None


def extends_to(case: Case, deed: Deed, request: int) -> bool:
    """A request for the action takes in the call's id by a range, or by an afterthought such as "And 1002?"."""
    speech, ids = case.book.speech, ids_of(deed)
    numbers = [int(each) for each in ids if each.isdecimal()]
    ranges = (map(int, ends) for ends in _RANGE.findall(speech.text(request)))
    afterthoughts = (
        each for each in speech.sentences(request) if 0 < len(each.words) <= _ELLIPTIC and "neg" not in each.tags
    )
    return any(low <= number <= high for low, high in ranges for number in numbers) or any(
        _has(each.text, name) for each in afterthoughts if "and" in each.words[0].tags for name in ids
    )


def _was_asked_for(case: Case, value: str) -> bool:
    """In a reply, or in a sentence of the user's that is no question about something else."""
    speech = case.book.speech
    end = bisect_right(speech.spoken, case.now)
    for index in (
        index for index in reversed(speech.spoken[max(0, end - _RECENT) : end]) if _has(speech.text(index), value)
    ):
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
    earlier = (
        deed
        for deed in case.deeds_since(case.now - 2 * _RECENT)
        if any(_has(deed.call.arguments, name) for name in named)
    )
    return any(_has(record_of(deed), value) for deed in earlier)


def _has(text: str, value: str) -> bool:
    return squeezed(value) in map(squeezed, _TOKEN.findall(text))


def _could_stand_for(said: str, used: str) -> bool:
    """A shorter number may be a place in a list, or a part of the id."""
    said, used = squeezed(said), squeezed(used)
    if said.isdigit():
        return used.isdigit() and said != used and len(said) == len(used) > 1
    make = shape(said, any_letters=True)
    return said != used and "9" in make and make == shape(used, any_letters=True)
