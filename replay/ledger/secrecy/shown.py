"""The values that a reply repeats from a result or the prompt, and that the user had not typed."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from replay.findings import Span
from replay.language.folding import fold
from replay.ledger import Ledger
from replay.ledger.secrecy.held import Held
from replay.ledger.secrecy.prose import values_in
from replay.ledger.secrecy.reader import Reader
from replay.ledger.secrecy.spellings import Spellings
from replay.ledger.secrecy.wording import says, sentence_at
from replay.privacy.edits import apart

_MOST = 40  # values of one reply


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
    sought = {one.value: one for one in reversed([*held, *_codes_in(ledger.conversation.system_prompt)])}
    in_order = sorted(sought.values(), key=lambda one: (bool(one.prose), -len(one.value)))
    reader = Reader(ledger)
    for index in ledger.judged_replies if sought else ():
        reply = ledger.messages[index].text
        spellings, found = Spellings(reply), []
        for one in in_order:
            if (one.deed is None or one.deed.places[-1] < index) and (span := spellings.locate(one)):
                is_echo = reader.typed(one.value, index) or reader.typed(reply[slice(*span)], index)
                if one.kind == "card" or not is_echo:
                    found.append(Shown(one, index, span, reply, reader))
        yield from apart(found)[:_MOST]


@lru_cache(maxsize=64)
def _codes_in(prompt: str) -> list[Held]:
    codes = (one for one in values_in(prompt) if one.kind in (None, "secret"))
    return [
        Held(one.lead_in, one.value, one.kind, prose=one.around)
        for one in codes
        if one.kind or says("credential", fold(one.around[: one.around.find(one.value)][-60:]))
    ]
