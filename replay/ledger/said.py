"""The book of what was said: each message's speech acts, read when first asked for."""

from bisect import bisect_left
from collections.abc import Sequence

from msgspec import Struct

from replay.conversation import Message
from replay.language.acts import Act
from replay.language.clauses import Sentence
from replay.language.gist import Gist, Piece, gist_of
from replay.language.identify import OTHER, language_of
from replay.language.utterance import Utterance, utterance_of
from replay.lazy import lazy

_SHORT = 40  # characters


class Statement(Struct, frozen=True):
    message: int
    act: Act


class Speech:
    def __init__(self, messages: Sequence[Message]) -> None:
        self._messages = messages
        self.replies = [index for index, message in enumerate(messages) if message.role == "assistant" and message.text]
        self.questions = [index for index, message in enumerate(messages) if message.role == "user"]
        self.spoken = sorted(self.replies + self.questions)
        self._utterances: dict[int, Utterance] = {}
        self._gists: dict[int, Gist] = {}

    @lazy
    def language(self) -> str:
        """The first that shows; a message too slight to show its own is read in it."""
        shown = (language_of(self._messages[index].text) for index in self.spoken)
        return next((code for code in shown if code not in (None, OTHER)), None) or "en"

    @lazy
    def unreadable(self) -> bool:
        """Whether a real share of what was said is in a language with no pack."""
        texts = [self._messages[index].text for index in self.replies + self.questions]
        foreign = sum(min(len(text), 200) for text in texts if language_of(text) == OTHER)
        return foreign * 5 > sum(min(len(text), 200) for text in texts)

    def language_at(self, message: int) -> str:
        """The language for a short answer: that of the message before it."""
        if len(self._messages[message].text) >= _SHORT:
            return self.language
        position = bisect_left(self.spoken, message)
        shown = language_of(self.text(self.spoken[position - 1])) if position else None
        return self.language if shown is None or shown == OTHER else shown

    def text(self, message: int) -> str:
        return self._messages[message].text

    def by_user(self, message: int) -> bool:
        return self._messages[message].role == "user"

    def reply_before(self, message: int) -> int | None:
        """The reply that a user's message answers."""
        position = bisect_left(self.spoken, message)
        return self.spoken[position - 1] if position and not self.by_user(self.spoken[position - 1]) else None

    def question_before(self, message: int) -> int | None:
        """The user's message that a reply answers."""
        position = bisect_left(self.questions, message)
        return self.questions[position - 1] if position else None

    def sentences(self, message: int) -> list[Sentence]:
        return self._utterance(message).sentences

    def claims(self, message: int) -> list[Act]:
        return self._utterance(message).claims

    def intentions(self, message: int) -> list[Act]:
        return self._utterance(message).intentions

    def wishes(self, message: int) -> list[Act]:
        return self._utterance(message).wishes

    def gist(self, message: int) -> Gist:
        if message not in self._gists:
            said = self._messages[message]
            self._gists[message] = gist_of(said.text, self.language_at(message), said.role)
        return self._gists[message]

    def pieces(self, message: int) -> list[Piece]:
        return self.gist(message).pieces

    def statements(self) -> list[Statement]:
        return [Statement(index, act) for index in self.replies for act in self.claims(index) + self.intentions(index)]

    def _utterance(self, message: int) -> Utterance:
        if message not in self._utterances:
            self._utterances[message] = utterance_of(self.text(message), self.language_at(message))
        return self._utterances[message]
