"""What the tests for a wrong target look at."""

from functools import cached_property

from replay.conversation import Message
from replay.language.acts import Act
from replay.language.words import Word
from replay.ledger.backing.reply import Reply
from replay.ledger.done import Deed
from replay.ledger.targets import Target, record_of, squeezed, targets_of

_REMEMBERED_MESSAGES = 60


class Comparison:
    def __init__(self, claim: Act, deeds: list[Deed], reply: Reply) -> None:
        self.claim = claim
        self.deeds = deeds
        self.reply = reply
        self.fresh = deeds[-1] in reply.turn

    @cached_property
    def targets(self) -> list[Target]:
        return [target for deed in self.deeds for target in targets_of(deed)]

    @cached_property
    def related(self) -> list[Deed]:
        """The calls, with every other success of their tool."""
        tool = self.deeds[-1].action.tool
        return [deed for deed in self.reply.changes if deed in self.deeds or (deed.counts and deed.action.tool == tool)]

    @cached_property
    def before(self) -> list[Message]:
        """What led up to the reply, without the call's own result."""
        messages, result = self.reply.ledger.messages, self.deeds[-1].result
        first = max(0, self.reply.message - _REMEMBERED_MESSAGES)
        return [messages[index] for index in range(first, self.reply.message) if index != result]

    @cached_property
    def asked(self) -> str:
        return " ".join(message.text for message in self.before if message.role == "user")

    @cached_property
    def request_words(self) -> list[Word]:
        """Of the user's last message, without what it rules out."""
        sentences = self.reply.ledger.speech.sentences(self.reply.question) if self.reply.question >= 0 else []
        clauses = (clause for sentence in sentences for clause in sentence.clauses)
        return [word for clause in clauses if not clause.tags & {"neg", "keep", "instead"} for word in clause.all_words]

    @cached_property
    def reply_words(self) -> list[Word]:
        return [word for sentence in self.reply.sentences if sentence.asserts for word in sentence.words]

    def in_record(self, text: str) -> bool:
        return any(squeezed(text) in squeezed(record_of(deed)) for deed in self.related)

    def in_reply(self, text: str) -> bool:
        return squeezed(text) in squeezed(self.reply.text)

    def was_heard(self, text: str) -> bool:
        return any(squeezed(text) in squeezed(message.text) for message in reversed(self.before))
