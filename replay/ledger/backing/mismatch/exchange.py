"""The words of a reply and of the request before it, worked out once for all the reply's claims."""

import re
from collections import defaultdict

from replay.findings import Span
from replay.language.acts import Act
from replay.language.lexicon import NONE, Concepts
from replay.language.words import Word
from replay.lazy import lazy
from replay.ledger.backing.reply import Reply
from replay.ledger.targets import squeezed

HANDLE = re.compile(r"(?<![\w@.])[a-z][a-z\d_/-]{3,40}[a-z\d](?![\w@])")  # a user name, a branch

_REMEMBERED_MESSAGES = 60


class Exchange:
    def __init__(self, reply: Reply) -> None:
        self._reply = reply
        self.before = range(max(0, reply.message - _REMEMBERED_MESSAGES), reply.message)
        self._found: dict[str, bool] = {}

    @lazy
    def asked(self) -> str:
        messages = self._reply.ledger.messages[self.before.start : self.before.stop]
        return " ".join(message.text for message in messages if message.role == "user")

    @lazy
    def request_words(self) -> list[Word]:
        """Of the user's last message, without what it rules out."""
        reply = self._reply
        sentences = reply.ledger.speech.sentences(reply.question) if reply.question >= 0 else []
        clauses = (clause for sentence in sentences for clause in sentence.clauses)
        return [word for clause in clauses if not clause.tags & {"neg", "keep", "instead"} for word in clause.all_words]

    @lazy
    def request_stems(self) -> set[str]:
        return {word.stem for word in self.request_words}

    @lazy
    def echoed_handles(self) -> set[str]:
        """Those in both the user's last message and the reply."""
        reply = self._reply
        return set(HANDLE.findall(reply.question_text)) & set(HANDLE.findall(reply.text))

    @lazy
    def reply_words(self) -> list[Word]:
        return [word for sentence in self._reply.sentences if sentence.asserts for word in sentence.words]

    @lazy
    def reply_nouns(self) -> Concepts:
        return NONE.union(*[word.noun for word in self.reply_words])

    @lazy
    def reply_stems(self) -> set[str]:
        return {word.stem for word in self.reply_words}

    @lazy
    def claims_by_sentence(self) -> dict[Span, list[Act]]:
        claims = defaultdict(list)
        for claim in self._reply.claims:
            claims[claim.span].append(claim)
        return claims

    def in_reply(self, text: str) -> bool:
        if text not in self._found:
            self._found[text] = squeezed(text) in squeezed(self._reply.text)
        return self._found[text]
