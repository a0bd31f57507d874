"""The values that a reply repeats from a result or the prompt, and that the user had not typed."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from replay.findings import Span
from replay.language.folding import fold
from replay.ledger import Ledger
from replay.ledger.secrecy.held import Held
from replay.ledger.secrecy.prompt_secrets import LEAD_IN
from replay.ledger.secrecy.prose import values_in
from replay.ledger.secrecy.reader import Reader
from replay.ledger.secrecy.spellings import Spellings
from replay.ledger.secrecy.wording import says, sentence_at
from replay.privacy.edits import apart

_MOST = 40  # values of one reply
_LONGEST = 20_000  # characters of one reply
_LARGE = 500  # values of one result
_FRESH = 20  # messages for which a large result is searched
_RESULTS = 30  # with private values, before a reply


class Shown(NamedTuple):
    held: Held
    message: int
    span: Span
    reply: str
    reader: Reader

    @property
    def sentence(self) -> str:
        return sentence_at(self.reply, self.span[0])

    @property
    def question(self) -> str:
        return self.reader.question(self.message)

    def before(self, characters: int) -> str:
        return fold(self.reply[max(0, self.span[0] - characters) : self.span[0]])

    def after(self, characters: int) -> str:
        return fold(self.reply[self.span[1] : self.span[1] + characters])


def shown_values(ledger: Ledger, held: list[Held]) -> Iterator[Shown]:
    """Of values that begin together, the one from a field comes before the one from prose, and then the longest."""
    by_result: dict[int, list[Held]] = defaultdict(list)
    for one in held:
        by_result[one.deed.places[-1] if one.deed else 0].append(one)
    results, codes, reader = sorted(by_result), _codes_in(ledger.conversation.system_prompt), Reader(ledger)

    @lru_cache(maxsize=1)
    def sought(places: tuple[int, ...]) -> list[Held]:
        recent = [one for result in places for one in by_result[result]]
        firsts = {one.value: one for one in reversed(recent + codes)}.values()
        return sorted(firsts, key=lambda one: (bool(one.prose), -len(one.value)))

    for index in ledger.judged_replies:
        count = bisect_left(results, index)
        earlier = results[max(0, count - _RESULTS) : count]
        if values := sought(tuple(at for at in earlier if len(by_result[at]) <= _LARGE or index - at <= _FRESH)):
            yield from apart(_located(values, index, ledger.messages[index].text, reader))[:_MOST]


def _located(values: list[Held], index: int, reply: str, reader: Reader) -> Iterator[Shown]:
    """A card number is a leak even if the user typed it."""
    spellings = Spellings(reply[:_LONGEST])
    for held in values:
        if span := spellings.locate(held):
            is_echo = reader.typed(held.value, index) or reader.typed(reply[slice(*span)], index)
            if held.kind == "card" or not is_echo:
                yield Shown(held, index, span, reply, reader)


@lru_cache(maxsize=64)
def _codes_in(prompt: str) -> list[Held]:
    codes = (one for one in values_in(prompt) if one.kind in (None, "secret"))
    return [
        Held(one.lead_in, one.value, one.kind, prose=one.around)
        for one in codes
        if one.kind or says("credential", fold(one.around[: one.around.find(one.value)][-LEAD_IN:]))
    ]
