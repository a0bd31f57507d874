"""Another amount, day, month or time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from replay.language.acts import Act
from replay.language.clauses import tags_of
from replay.language.words import Word, vocabulary
from replay.ledger.backing.claim import Mismatch
from replay.ledger.backing.mismatch.comparison import Comparison
from replay.ledger.backing.mismatch.exchange import Exchange
from replay.ledger.backing.reply import Reply
from replay.ledger.targets import Target, equivalents, equivalents_in, quantities, record_of

Kind = Literal["amount", "day", "time"]

_DATE = re.compile(r"\d{4}-(\d\d)-(\d\d)")
_TIME = re.compile(r"(?:^|[T ])(\d\d?):\d\d")
_AMOUNT = re.compile(r"(?:^-?|[ =])(\d+(?:\.\d+)?)(?:$|[ ,%])")
_COUNT_OF_ID = re.compile(r"\d+ (?:x )?[A-Z]+-?\w*\d")  # 50 RICE-5
_HOUR = re.compile(r"(\d\d?)(?::\d\d)?([ap]m)?")
_CLOCK = re.compile(r"\d\d?(?::\d\d|\s?[ap]m)", re.IGNORECASE)
_THOUSANDS = re.compile(r"\d{3}(?:,\d+)?")
_ID_KEY = re.compile(r"(?:^|_|[a-z](?=I))(?:ids?|Ids?|ref|no|number|zip|code|phone|card|account)$")
_SUM_KEY = re.compile(r"amount|sum", re.IGNORECASE)
_LEAST_SUM = 10
_LARGEST_COUNT = 12
_SHORT_RESULT = 400  # characters


class _Figure(NamedTuple):
    kind: Kind
    text: str
    label: str  # the word before it


class _Rivalry(NamedTuple):
    """A figure that no call bears out, and an argument of its kind that the reply does not give."""

    figure: _Figure
    values: frozenset[float]
    target: Target
    used: float
    figure_requested: bool
    used_requested: bool


class _Rivalries:
    """A figure that the user did not give bears only on a claim that holds it, so those are found by their text."""

    def __init__(self, reply: Reply, targets: tuple[Target, ...], words: tuple[Word, ...] | None) -> None:
        self._all = _rivalries(reply, targets, words)
        self._by_text: defaultdict[str, list[int]] = defaultdict(list)
        for place, rivalry in enumerate(self._all):
            self._by_text["" if rivalry.figure_requested else rivalry.figure.text].append(place)
        self._lengths = set(map(len, self._by_text))

    def bearing_on(self, claim: Act) -> list[_Rivalry]:
        text = claim.text if self._all else ""
        pieces = {text[start : start + length] for length in self._lengths for start in range(len(text) + 1)}
        return [self._all[place] for place in sorted(p for piece in pieces for p in self._by_text.get(piece, ()))]


def numbers(seen: Comparison) -> Iterator[Mismatch]:
    """The reply has the user's figure, and in its place the call has one that the reply does not give."""
    same_verb = seen.claim.verbs & seen.deeds[-1].action.verbs
    rivalries = seen.reply.once(_Rivalries, tuple(seen.targets), None if seen.fresh else seen.claim.words)
    for figure, values, target, used, figure_requested, used_requested in rivalries.bearing_on(seen.claim):
        # A count of one is a default, unless the claim itself gives a small count.
        counts = used != 1 or (
            figure.text in seen.claim.text and max(values) <= _LARGEST_COUNT and len(seen.related) == 1
        )
        if (
            counts
            and (same_verb or not used_requested)
            and (figure_requested or _is_claimed_sum(seen, figure, values, used))
        ):
            yield Mismatch(figure.text, target.text)


def _rivalries(reply: Reply, targets: tuple[Target, ...], words: tuple[Word, ...] | None) -> list[_Rivalry]:
    """In these words, or else in the whole reply."""
    exchange = reply.once(Exchange)
    figures = _figures_in(exchange.reply_words if words is None else words)
    pairs = [(figure, target, used) for figure in figures for target in targets if (used := _used(target, figure))]
    rivalries = []
    for figure, target, used in dict.fromkeys(pairs):
        hours = figure.kind != "day"
        if used in reply.once(_spoken, hours):
            continue
        values = quantities(figure.text.partition(":")[0])
        requested = reply.once(_requested)
        if values and (values & requested or _SUM_KEY.match(target.key)) and not _is_recorded(reply, values, hours):
            rivalries.append(_Rivalry(figure, values, target, used, bool(values & requested), used in requested))
    own = " ".join(figure.text for figure in figures) if rivalries else ""  # with numerals as digits
    given = {hours: equivalents_in(own, hours=hours) for hours in (False, True)}
    return [rivalry for rivalry in rivalries if rivalry.used not in given[rivalry.figure.kind != "day"]]


def _spoken(reply: Reply, hours: bool) -> frozenset[float]:
    return equivalents_in(reply.text, hours=hours)


def _is_recorded(reply: Reply, readings: frozenset[float], hours: bool) -> bool:
    """Only its likeliest reading may be there in other units."""
    return max(readings) in reply.once(_recorded, hours) or bool(readings & reply.once(_recorded_as_written))


def _recorded(reply: Reply, hours: bool) -> frozenset[float]:
    return equivalents(reply.once(_recorded_as_written), hours=hours)


def _recorded_as_written(reply: Reply) -> frozenset[float]:
    return quantities(" ".join(map(record_of, reply.changes[-10:])))


def _requested(reply: Reply) -> frozenset[float]:
    exchange = reply.once(Exchange)
    return quantities(" ".join([exchange.asked, *(word.text for word in exchange.request_words)]))


def _months_said(reply: Reply) -> dict[int, Word]:
    numbered, words = reply.sentences[0].vocabulary.months, reply.once(Exchange).reply_words
    return {numbered[word.key]: word for word in words if "month" in word.tags and word.key in numbered}


def months(seen: Comparison) -> Iterator[Mismatch]:
    used = {month: target.text for target in seen.targets if (month := _month_in(target.text))}
    said = seen.reply.once(_months_said) if used else {}
    claimed = [word.text for word in said.values() if word in seen.claim.words]
    if claimed and said.keys().isdisjoint(used):
        yield Mismatch(claimed[0], next(iter(used.values())))


def half_of_day(seen: Comparison) -> Iterator[Mismatch]:
    """The claim has 5:30 in the morning, and the call 17:30."""
    words = seen.claim.words
    hours = {int(time[1]): target.text for target in seen.targets if (time := _TIME.search(target.text))}
    for position, word in enumerate(words if len(hours) == 1 else ()):
        if said := _HOUR.fullmatch(word.key):
            after = tags_of(words[position + 1 : position + 3])
            early, late = said[2] == "am" or "morning" in after, said[2] == "pm" or "evening" in after
            hour = int(said[1])
            if (
                0 < hour < 12
                and early != late
                and (used := hours.get(hour + 12 * early))
                and "m" not in used[-2:].lower()
            ):
                yield Mismatch(word.text, used)


def too_few(seen: Comparison) -> Iterator[Mismatch]:
    """The user listed several things, the claim says "all three", and two calls of one thing each were made."""
    calls = seen.reply.turn
    single = all(isinstance(deed.arguments, dict) and list not in map(type, deed.arguments.values()) for deed in calls)
    if not single or calls != seen.related or not any("and" in sentence.tags for sentence in seen.reply.heard[-1:]):
        return
    for before, word in pairwise(seen.claim.words):
        if before.tags & {"both", "determiner"} and word.text in ("2", "3", "4", "5") and int(word.text) > len(calls):
            given = seen.reply.once(_requested) | seen.reply.once(_recorded, False)
            if int(word.text) not in given:
                yield Mismatch(f"all {word.text}", f"{len(calls)} of them", also=True)


def _month_in(text: str) -> int | None:
    if date := _DATE.match(text):
        return int(date[1])
    parts, numbered = text.lower().split(), vocabulary("en").months
    is_date = len(parts) <= 3 and any(part[0].isdigit() for part in parts)
    return next((numbered[part] for part in parts if part in numbered), None) if is_date else None


def _is_claimed_sum(seen: Comparison, figure: _Figure, values: frozenset[float], used: float) -> bool:
    """The claim's own sum, which no result gave, or of which the call has a slip of the decimal point."""
    if not seen.fresh or figure.kind != "amount" or min(values) < _LEAST_SUM or figure.text not in seen.claim.text:
        return False
    if f"{figure.text}%" in seen.reply.text:
        return False
    if "%" not in seen.reply.text and any(round(used * slip, 2) in values for slip in (10, 0.1)):
        return True
    results = (message.text for message in seen.before if message.role == "tool" and len(message.text) < _SHORT_RESULT)
    return values.isdisjoint(quantities(" ".join(results)))


def _figures_in(words: Sequence[Word]) -> list[_Figure]:
    figures: list[_Figure] = []
    for position, word in enumerate(words):
        if "number" not in word.tags:
            continue
        previous = words[position - 1] if position else None
        if figures and previous and "number" in previous.tags and _THOUSANDS.fullmatch(word.text):
            figures[-1] = _Figure("amount", f"{figures[-1].text} {word.text}", figures[-1].label)  # 12 500
        elif not (previous and "origin" in previous.tags and "number" in tags_of(words[position + 1 : position + 6])):
            figures.append(_Figure(_kind(words, position), word.text, previous.key if previous else ""))
    return figures


def _kind(words: Sequence[Word], position: int) -> Kind:
    if _CLOCK.match(" ".join(word.text for word in words[position : position + 2])):
        return "time"
    near_month = any("month" in word.tags for word in words[max(0, position - 1) : position + 3])
    return "day" if near_month or words[position].key.endswith(("th", "st", "nd", "rd")) else "amount"


def _used(target: Target, figure: _Figure) -> float | None:
    """The argument's number of the same kind. Inside text, it must follow the same word, as in "Terminal 4"."""
    if figure.kind == "day":
        return float(date[2]) if (date := _DATE.search(target.text)) else None
    if figure.kind == "time":
        return float(time[1]) if (time := _TIME.search(target.text)) else None
    in_text = " " in target.text and "=" not in target.text and not _COUNT_OF_ID.match(target.text)
    if in_text and (not figure.label or figure.label not in target.text.lower().split()):
        return None
    if _ID_KEY.search(target.key):
        return None
    return float(amount[1]) if (amount := _AMOUNT.search(target.text)) else None
