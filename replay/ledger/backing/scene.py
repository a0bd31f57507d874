"""A reply, the request for a change that it follows, and the calls since that request."""

from bisect import bisect_left
from functools import lru_cache

from replay.language.gist import LIKELY, Gist, Piece
from replay.language.words import vocabulary
from replay.lazy import lazy
from replay.ledger.affinity import footprint_of, topic_of
from replay.ledger.backing.claim import Backing
from replay.ledger.backing.reply import Reply
from replay.ledger.choices import choices
from replay.ledger.done import Deed
from replay.ledger.targets import targets_of
from replay.ledger.traces import Keys, Trace, absent, absent_from_text, keys_of, present, traces_in, traces_of_values

_TURNS = 4  # how far back a request may be
_DEEDS = 8
_PIECES = 12
_READ = 1500  # characters of a message
_SEARCHED = 4000


class Scene:
    def __init__(self, reply: Reply, parsed: list[Backing]) -> None:
        self.reply = reply
        self.parsed = parsed  # the grammar's verdicts
        self.speech = speech = reply.ledger.speech
        end = bisect_left(speech.questions, reply.message)
        self.questions = speech.questions[max(0, end - _TURNS) : end]

    @lazy
    def pieces(self) -> list[Piece]:
        return self.speech.pieces(self.reply.message)

    @lazy
    def claims(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.claims > LIKELY][:_PIECES]

    @lazy
    def request(self) -> int:
        """The user's last message that asked for a change, or that a change followed; -1 for none."""
        tried = self.reply.changes[-1].message if self.reply.changes else -1
        for index in reversed(self.questions):
            if index < tried or any(piece.asks > LIKELY for piece in self.speech.pieces(index)):
                return index
        return -1

    @lazy
    def asks(self) -> list[Piece]:
        """The request's pieces, with those of the offer that it accepts."""
        return [piece for gist in self._asking for piece in gist.pieces if _asks(piece)][:_PIECES]

    def may_have_asked(self, traces: list[Trace]) -> bool:
        """Whether `requested` may have one of them. It classifies only the sentences that do."""
        keys = keys_of(traces)
        return bool(keys) and any(
            _asks(piece) and present(topic_of(piece).traces, keys)
            for gist in self._asking
            for number, sentence in gist.sentences.items()
            if present(traces_in(sentence.words), keys)
            for piece in gist.pieces_of(number)
        )

    @lazy
    def _asking(self) -> list[Gist]:
        messages = (self.request, self.speech.reply_before(self.request)) if self.request >= 0 else ()
        return [self.speech.gist(message) for message in messages if message is not None]

    @lazy
    def recent(self) -> list[Deed]:
        return [deed for deed in self.reply.changes[-_DEEDS:] if deed.message > self.request]

    @lazy
    def older(self) -> list[Deed]:
        return [deed for deed in self.reply.changes[-_DEEDS:] if deed.message < self.request]

    @lazy
    def done(self) -> list[Deed]:
        return [deed for deed in self.recent if deed.counts]

    @lazy
    def setbacks(self) -> list[Deed]:
        return self.reply.setbacks(self.recent)

    @lazy
    def lookups(self) -> list[Deed]:
        return [deed for deed in self.reply.earlier[-_DEEDS:] if not deed.action.changes]

    @lazy
    def looked_up(self) -> str:
        return " ".join(self.speech.text(deed.result)[:_SEARCHED] for deed in self.lookups if deed.result is not None)

    @lazy
    def requested(self) -> Keys:
        return keys_of(trace for piece in self.asks for trace in topic_of(piece).traces)

    @lazy
    def heard(self) -> Keys:
        return keys_of(trace for index in self.questions for trace in self.traces(index))

    @lazy
    def recorded(self) -> Keys:
        return frozenset().union(*[footprint_of(deed).recorded for deed in self.done or self.older if deed.counts])

    def unreturned(self, traces: list[Trace]) -> list[Trace]:
        """`recorded` has only a result's first values, and not the names inside its ids (`visa_4021`)."""
        values = traces_of_values([deed.payload for deed in self.reply.turn if deed.counts], fields=None)
        ids = " ".join(value.text for value in values if value.kind == "code")
        left = absent_from_text(absent(traces, keys_of(values)), self._aliases)
        return [trace for trace in left if trace.kind != "name" or absent_from_text([trace], ids)]

    @lazy
    def _aliases(self) -> str:
        """Where the calls' targets go by other names: in the listed records that they took, and in addresses."""
        aliases: list[str] = []
        for deed in (deed for deed in self.reply.turn[-_DEEDS:] if deed.counts):
            used = {target.text for target in targets_of(deed)}
            aliases += (value for choice in choices(self.lookups, used) for value in choice.own)
            aliases += (text.partition("@")[0] for text in used if "@" in text)
        return " ".join(sorted(aliases))

    @lazy
    def unsourced(self) -> list[Trace]:
        """What the successful calls were aimed at, and nobody said or looked up."""
        aims = (trace for deed in self.done for trace in footprint_of(deed).arguments)
        earlier = " ".join(message.text[:_SEARCHED] for message in self.reply.ledger.messages[: self.request + 1][-12:])
        unheard = absent(aims, self.heard | keys_of(self.said))
        return absent_from_text(absent_from_text(unheard, self.looked_up), earlier) if unheard else []

    @lazy
    def said(self) -> list[Trace]:
        return self.traces(self.reply.message)

    def traces(self, message: int) -> list[Trace]:
        """Quotations included."""
        sentences = self.speech.sentences(message)
        return _traces_of(self.speech.text(message)[:_READ], sentences[0].vocabulary.code) if sentences else []

    def verdicts_on(self, piece: Piece) -> list[Backing]:
        """The grammar's, on claims that share most of the piece's words."""
        words = set(piece.clause.words)
        beside = (backing for backing in self.parsed if backing.claim.span == piece.sentence.span)
        return [backing for backing in beside if 2 * len(words.intersection(backing.claim.words)) > len(words)]


def _asks(piece: Piece) -> bool:
    return piece.asks > LIKELY / 2 or piece.offers > LIKELY


@lru_cache(maxsize=256)
def _traces_of(text: str, language: str) -> list[Trace]:
    return traces_in(vocabulary(language).read(text))
