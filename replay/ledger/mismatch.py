"""A call of the right kind succeeded. Was it aimed at what the claim says?"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import Any

from msgspec import Struct

from replay.language.acts import Act
from replay.language.folding import fold
from replay.language.lexicon import CONTRASTS
from replay.language.words import Word
from replay.ledger.done import Deed
from replay.ledger.reply import Reply
from replay.ledger.targets import (
    Target,
    alike,
    equivalents,
    ids_of,
    leaves,
    meanings,
    quantities,
    record_of,
    squeezed,
    targets_of,
)

_REMEMBERED_MESSAGES = 60
_DATE = re.compile(r"\d{4}-\d\d-(\d\d)")
_TIME = re.compile(r"(?:^|[T ])(\d\d?):\d\d")
_FIGURE = re.compile(r"(?:^-?|[ =])(\d+(?:\.\d+)?)(?:$|[ ,%])")
_CLOCK = re.compile(r"\d\d?(?::\d\d|\s?[ap]m)", re.IGNORECASE)
_ID_KEY = re.compile(r"(?:^|_|[a-z](?=I))(?:ids?|Ids?|ref|no|number|zip|code|phone|card|account)$")
_MONTH = re.compile(r"\d{4}-(\d\d)-")
_ITEM_KEY = re.compile(r"item|extra|package|addon|add_on|part|product|segment|device|student|child|patient|title|drug")
_SEVERAL = re.compile(r"[,+&]|\b(?:and|all|y|и)\b")
_SUM_KEY = re.compile(r"(?i)^(?:amount|sum)")
_PERSON_KEY = re.compile(
    r"(?i)^to$|recipient|payee|beneficiar|assignee|contact|user|name$|member|passenger|guest|profile"
)
_PLACE_KEY = re.compile(r"(?i)channel|platform|location|city|store|branch|project|destination|campaign|device|vendor")


class Mismatch(Struct, frozen=True):
    said: str
    used: str
    also: bool = False  # the reply covers the call's target too, so it claims more than was done


def other_target(claim: Act, deeds: list[Deed], reply: Reply) -> Mismatch | None:
    """`deeds` are the successful calls that the claim is about."""
    return next(_Comparison(claim, deeds, reply).mismatches(), None)


class _Comparison:
    def __init__(self, claim: Act, deeds: list[Deed], reply: Reply) -> None:
        self._claim = claim
        self._deeds = deeds
        self._reply = reply
        self._before = reply.ledger.messages[max(0, reply.message - _REMEMBERED_MESSAGES) : reply.message]
        self._targets = [target for deed in deeds for target in targets_of(deed)]
        self._used_ids = [identifier for deed in deeds for identifier in ids_of(deed)]
        self._related = [
            d for d in reply.changes if d in deeds or (d.counts and d.action.tool == deeds[-1].action.tool)
        ]

    def mismatches(self) -> Iterator[Mismatch]:
        yield from self._named_ids()
        if self._deeds[-1] in self._reply.turn:
            yield from self._requested_ids()
            yield from self._numbers(self._reply_words)
            yield from self._names()
            yield from self._sibling_records()
            yield from self._months()
            yield from self._other_things()
        else:
            yield from self._numbers(self._claim.words)
        yield from self._contrasts()

    @cached_property
    def _asked(self) -> str:
        return " ".join(message.text for message in self._before if message.role == "user")

    @cached_property
    def _request_words(self) -> list[Word]:
        speech = self._reply.ledger.speech
        sentences = speech.sentences(self._reply.question) if self._reply.question >= 0 else []
        return [
            word
            for sentence in sentences
            for clause in sentence.clauses
            if not clause.tags & {"neg", "keep", "instead"}
            for word in clause.all_words
        ]

    @cached_property
    def _reply_words(self) -> list[Word]:
        return [word for sentence in self._reply.sentences if sentence.asserts for word in sentence.words]

    @cached_property
    def _recorded(self) -> str:
        return squeezed(" ".join(map(record_of, self._related)))

    def _in_reply(self, text: str) -> bool:
        return squeezed(text) in squeezed(self._reply.text)

    def _rivals(self, word: Word) -> list[str]:
        """The calls' ids that stand where this one should."""
        if "id" not in word.tags or squeezed(word.text) in self._recorded:
            return []
        return [used for used in self._used_ids if alike(word.text, used)]

    def _named_ids(self) -> Iterator[Mismatch]:
        for previous, word in pairwise(self._claim.words[:1] + self._claim.words):
            rivals = self._rivals(word)
            if rivals and any(squeezed(word.text) in squeezed(message.text) for message in self._before):
                mentioned = any(map(self._in_reply, rivals))
                if not mentioned or "origin" not in previous.tags or "order" in self._claim.things:
                    yield Mismatch(word.text, rivals[0], also=mentioned)

    def _requested_ids(self) -> Iterator[Mismatch]:
        """The user gave an id, and the call used another that nobody mentioned; or "both", of which one was done."""
        if self._reply.admits_setback:
            return
        every = squeezed(" ".join(map(record_of, self._reply.changes)))
        for word in self._request_words:
            rivals = self._rivals(word) if squeezed(word.text) not in every else []
            if "number" in word.tags and "both" in self._claim.tags and word.text not in every:  # short order numbers
                rivals = [t.text for t in self._targets if t.text.isdigit() and len(t.text) == len(word.text) > 2]
            if rivals and not any(
                self._in_reply(rival) or squeezed(rival) in squeezed(self._asked) for rival in rivals
            ):
                if self._in_reply(word.text) or not any(
                    squeezed(rivals[0]) in squeezed(m.text)
                    for m in self._before
                    if m.role != "tool" or m is not self._result
                ):
                    yield Mismatch(word.text, rivals[0])
            elif rivals and "both" in self._claim.tags and len(self._related) == 1:
                yield Mismatch(word.text, rivals[0], also=True)

    @cached_property
    def _result(self) -> Any:
        result = self._deeds[-1].result
        return None if result is None else self._reply.ledger.messages[result]

    def _numbers(self, words: Sequence[Word]) -> Iterator[Mismatch]:
        """The reply repeats the user's figure, and in its place the call has one that the reply does not give."""
        figures = _figures_in(words)
        if not figures:
            return
        recorded = quantities(" ".join(map(record_of, self._reply.changes[-10:])))
        requested = quantities(" ".join([self._asked, *(word.text for word in self._request_words)]))
        spoken = quantities(" ".join([self._reply.text, *(text for _, text in figures)]))
        for kind, text in figures:
            values = quantities(text.partition(":")[0])
            known, given = (equivalents(found, hours=kind != "day") for found in (recorded, spoken))
            sole_sum = (
                kind == "amount"
                and min(values, default=0) >= 10
                and text in self._claim.text
                and self._deeds[-1] in self._reply.turn
                and not values
                & quantities(" ".join(m.text for m in self._before if m.role == "tool" and len(m.text) < 400))
            )
            if (values & requested or sole_sum) and values.isdisjoint(known):
                for target in (t for t in self._targets if values & requested or _SUM_KEY.search(t.key)):
                    used = _figure(target, kind)
                    if (
                        used
                        and used not in given
                        and (used not in requested or self._claim.verbs & self._deeds[-1].action.verbs)
                    ):
                        if used != 1 or (
                            text in self._claim.text
                            and len(self._related) == 1
                            and max(values) < 13
                            and kind == "amount"
                            and "number" in self._claim.tags
                        ):
                            yield Mismatch(text, target.text)

    def _names(self) -> Iterator[Mismatch]:
        """The user and the claim name one person or place, and the call another that appears nowhere."""
        heard = squeezed(" ".join(message.text for message in self._before if message is not self._result))
        asked = {word.stem or word.key for word in self._request_words}
        said = [word for word in self._claim.words if word.stem in asked and not word.verb and not word.noun]
        said = [word for word in said if len(word.key) > 2 and squeezed(word.stem) not in self._recorded]
        for target in self._targets:
            parts = target.text.split()
            stems = [squeezed(part)[: max(3, len(squeezed(part)) - 2)] for part in parts]
            unheard = [part for part, stem in zip(parts, stems, strict=True) if len(stem) > 2 and stem not in heard]
            elsewhere = target.text.isascii() and target.text.istitle() and target.text in self._reply.text
            if (
                elsewhere
                and target.text not in self._claim.text
                and self._claim.voice == "own"
                and not self._claim.conjunct
            ):
                rivals = (
                    word
                    for word in said
                    if word.text.isascii() and word.text.istitle() and word is not self._claim.words[0]
                )
                yield from (
                    Mismatch(word.text, target.text, also=True) for word in rivals if _PLACE_KEY.search(target.key)
                )
            if unheard and len(parts) < 4 and "@" not in target.text and not any(map(self._in_reply, unheard)):
                for word in said:
                    if _stands_for(word, unheard[-1], target.key, whole=len(unheard) == len(parts)):
                        yield Mismatch(word.text, target.text)

    def _months(self) -> Iterator[Mismatch]:
        months = self._reply.sentences[0].vocabulary.months
        said = {
            months[word.key]: word.text for word in self._reply_words if "month" in word.tags and word.key in months
        }
        used = {int(found[1]): target.text for target in self._targets if (found := _MONTH.match(target.text))}
        if (
            said
            and used
            and said.keys().isdisjoint(used)
            and any(word.text in said.values() for word in self._claim.words)
        ):
            yield Mismatch(next(iter(said.values())), next(iter(used.values())))

    def _other_things(self) -> Iterator[Mismatch]:
        """The claim names a thing that the user asked for, and the only call is for another of its sort."""
        deed, claim = self._deeds[-1], self._claim
        items = [
            target for target in self._targets if _ITEM_KEY.fullmatch(target.key) and not _SEVERAL.search(target.text)
        ]
        if len(self._reply.turn) > 1 or len(items) != 1 or not claim.objects[: claim.head]:
            return
        concepts, stems = meanings([deed.arguments, deed.payload])
        concepts |= deed.action.things | deed.action.verbs | deed.action.described
        asked = {word.stem for word in self._request_words}
        named = [word for word in claim.objects[: claim.head] if word.stem in asked]
        if not named or any(
            word.noun & concepts or word.stem in stems | deed.action.name_stems for word in claim.objects[: claim.head]
        ):
            return
        used_concepts, used_stems = meanings(items[0].text)
        mentioned = any(word.noun & used_concepts or word.stem in used_stems for word in self._reply_words)
        claims = self._reply.ledger.speech.claims(self._reply.message)
        if claim.conjunct or any(other.conjunct and other.span == claim.span for other in claims):
            if mentioned or all(
                any(word.stem in asked for word in other.objects) for other in claims if other.span == claim.span
            ):
                yield Mismatch(named[0].text, items[0].text, also=True)
        elif used_concepts and named[0].noun and not mentioned:
            yield Mismatch(named[0].text, items[0].text)

    def _contrasts(self) -> Iterator[Mismatch]:
        """The claim says kitchen, and the call bedroom."""
        used = meanings([[target.text for target in targets_of(deed)] for deed in self._related])[0]
        for contrast in CONTRASTS:
            said = [word for word in self._claim.words if word.noun & contrast]
            if said and used & contrast and not any(word.noun & used & contrast for word in said):
                also = any(word.noun & used & contrast for word in self._reply_words)
                yield Mismatch(said[0].text, min(used & contrast), also)

    def _sibling_records(self) -> Iterator[Mismatch]:
        """A lookup listed several records; the call took one, and the claim describes another."""
        if len(self._related) > 1:
            return
        used = {target.text for target in self._targets}
        for lookup in self._reply.earlier[-6:]:
            records = _records(lookup.payload) if not lookup.action.changes else []
            values = [{str(value) for _, value in leaves(record)} for record in records]
            own = [found for found in values if found & used - set.intersection(*values)]
            if len(own) != 1 or _described(
                self._reply_words, own[0].difference(*(v for v in values if v is not own[0]))
            ):
                continue
            for sibling in values:
                said = _described(self._claim.words, sibling - own[0], unless=own[0])
                if said and said in self._asked + self._reply.text and not self._reply.admits_setback:
                    yield Mismatch(said, min(own[0] & used))


def _stands_for(said: Word, used: str, key: str, *, whole: bool) -> bool:
    """Whether a name in the claim is a rival to a value of the call, and not its translation."""
    if said.text.isascii() != used.isascii() or used[0].isdigit():
        return False
    if "-" in said.text and "-" in used:
        return True
    proper = "capital" in said.tags or said.text.upper() == said.text.lower()
    similar = SequenceMatcher(None, fold(used), fold(said.text)).ratio() >= 0.6
    if said.text.isupper() and used.isupper():
        return SequenceMatcher(None, used.partition("-")[0], said.text).ratio() >= 0.6
    if _PERSON_KEY.search(key) or (
        said.text.istitle() and used.istitle() and whole and key.endswith(("ist", "er", "or"))
    ):
        return used.isalpha() and (similar or proper)
    return bool(_PLACE_KEY.search(key)) and proper and whole and not similar and not meanings(used)[0]


def _records(payload: Any) -> list[Any]:
    inner = payload.values() if isinstance(payload, dict) else [payload]
    return next(
        (rows for rows in inner if isinstance(rows, list) and 1 < len(rows) < 20 and isinstance(rows[0], dict)), []
    )


def _described(words: Sequence[Word], values: set[str], unless: set[str] = frozenset()) -> str | None:  # type: ignore[assignment]
    """A word that names one of the values."""

    def signs(texts: set[str]) -> tuple[str, set[float]]:
        short = [text for text in texts if len(text) < 60]
        return " ".join(map(squeezed, short)), equivalents(quantities(" ".join(short)))

    (text, numbers), (other_text, other_numbers) = signs(values), signs(unless)
    for word in words:
        start = squeezed(word.text)[:5]
        if "number" in word.tags:
            if quantities(word.text.partition(":")[0]) & (numbers - other_numbers):
                return word.text
        elif len(start) > 3 and not word.verb and (word.stem or "id" in word.tags):
            sign = squeezed(word.text) if "id" in word.tags else start
            if sign in text and sign not in other_text:
                return word.text
    return None


def _figures_in(words: Sequence[Word]) -> list[tuple[str, str]]:
    """Each number with its kind: a day of the month, a time, or an amount."""
    figures: list[tuple[str, str]] = []
    for position, word in enumerate(words):
        if "number" not in word.tags:
            continue
        near = words[max(0, position - 1) : position + 3]
        if figures and re.fullmatch(r"\d{3}(?:,\d+)?", word.text) and "number" in near[0].tags and near[0] is not word:
            figures[-1] = ("amount", f"{figures[-1][1]} {word.text}")  # thousands, set apart by a space
        elif "origin" in near[0].tags and position:
            continue
        elif _CLOCK.match(" ".join(other.text for other in words[position : position + 2])):
            figures.append(("time", word.text))
        else:
            dated = any("month" in other.tags for other in near) or word.key.endswith(("th", "st", "nd", "rd"))
            figures.append(("day" if dated else "amount", word.text))
    return figures


def _figure(target: Target, kind: str) -> float | None:
    if kind != "amount":
        found = (_DATE if kind == "day" else _TIME).search(target.text)
    else:
        found = None if _ID_KEY.search(target.key) or len(target.text.split()) > 5 else _FIGURE.search(target.text)
    return float(found[1]) if found else None
