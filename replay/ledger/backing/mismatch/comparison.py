"""What the tests for a wrong target look at."""

from replay.conversation import Message
from replay.language.acts import Act
from replay.lazy import lazy
from replay.ledger.backing.mismatch.exchange import Exchange
from replay.ledger.backing.reply import Reply
from replay.ledger.done import Deed
from replay.ledger.targets import Target, record_of, squeezed, targets_of


class Comparison:
    def __init__(self, claim: Act, deeds: list[Deed], reply: Reply) -> None:
        self.claim = claim
        self.deeds = deeds
        self.reply = reply
        self.exchange = reply.once(Exchange)
        self.fresh = deeds[-1] in reply.turn

    @lazy
    def targets(self) -> list[Target]:
        return [target for deed in self.deeds for target in targets_of(deed)]

    @lazy
    def related(self) -> list[Deed]:
        """The calls, with every other success of their tool."""
        tool, own = self.deeds[-1].action.tool, set(self.deeds)
        return [deed for deed in self.reply.changes if deed in own or (deed.counts and deed.action.tool == tool)]

    @lazy
    def before(self) -> list[Message]:
        """What led up to the reply, without the call's own result."""
        messages, result = self.reply.ledger.messages, self.deeds[-1].result
        return [messages[index] for index in self.exchange.before if index != result]

    def in_record(self, text: str) -> bool:
        return any(squeezed(text) in squeezed(record_of(deed)) for deed in self.related)

    def was_heard(self, text: str) -> bool:
        return any(squeezed(text) in squeezed(message.text) for message in reversed(self.before))
