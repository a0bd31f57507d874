"""One message of the assistant, with what had been done by then and what the message as a whole admits."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import TYPE_CHECKING

from replay.language.acts import Act
from replay.language.clauses import Sentence
from replay.ledger.actions import Action
from replay.ledger.done import Deed
from replay.ledger.fit import GOOD_FIT, VAGUE, fit, kin
from replay.ledger.targets import squeezed, targets_of
from replay.ledger.testimony import shows_finished

if TYPE_CHECKING:
    from replay.ledger import Ledger

_REMEMBERED_DEEDS = 200


class Reply:
    def __init__(self, ledger: "Ledger", message: int) -> None:
        self.ledger = ledger
        self.message = message
        self.text = ledger.messages[message].text
        questions = ledger.speech.questions
        position = bisect_left(questions, message)
        self.question = questions[position - 1] if position else -1  # the user message that it answers
        end = bisect_right(ledger.done, message, key=lambda deed: deed.message)
        self.earlier = ledger.done[max(0, end - _REMEMBERED_DEEDS) : end]
        self.changes = [deed for deed in self.earlier if deed.action.changes]
        self.turn = [deed for deed in self.changes if deed.message > self.question]

    @property
    def sentences(self) -> list[Sentence]:
        return self.ledger.speech.sentences(self.message)

    @cached_property
    def admits_setback(self) -> bool:
        """Whether it says that something failed or is still waiting."""
        for sentence in self.sentences:
            for clause in sentence.clauses:
                tags = clause.tags
                courtesy = "condition" in clause.words[0].tags and "supposing" in clause.words[0].tags
                denies = "neg" in tags and tags.isdisjoint(("future", "wants", "without", "else", "able"))
                if (
                    not courtesy
                    and not (clause.question and "else" in tags)
                    and (denies or tags & {"trouble", "waiting"})
                ):
                    return True
        return False

    @cached_property
    def awaits_user(self) -> bool:
        """Whether it asks for something, or announces what it is about to do."""
        if self.ledger.messages[self.message].calls:
            return True
        if any(sentence.question and "else" not in sentence.tags for sentence in self.sentences):
            return True
        return any(act.kind == "refusal" or act.verbs for act in self.ledger.speech.intentions(self.message))

    @cached_property
    def looked(self) -> bool:
        """Whether this turn has a lookup."""
        return any(deed.message > self.question and not deed.action.changes for deed in self.earlier)

    @cached_property
    def answers_a_question(self) -> bool:
        """Whether the user only asked how things stand, and a lookup told."""
        wishes = self.ledger.speech.wishes(self.question) if self.looked and self.question >= 0 else []
        return self.looked and not any(act.kind == "request" and act.specific for act in wishes)

    @cached_property
    def open_request(self) -> Action | None:
        """A change that the user wants, and for which no call has been tried since."""
        tried = self.changes[-1].message if self.changes else -1
        wanted = []
        for action in self.ledger.toolbox.possible:
            request = self.ledger.consent.request(action, self.message)
            if request and request.act and (request.message or 0) > tried:
                wanted.append((request.message or 0, fit(request.act, action), action))
        best = max(wanted, key=lambda item: item[:2], default=None)
        return best[2] if best and best[1] >= GOOD_FIT else None

    def setbacks(self, deeds: list[Deed]) -> list[Deed]:
        """Those that failed or wait, and that nothing later made good."""
        return [deed for deed in deeds if not deed.counts and not self._made_good(deed)]

    def asks_leave(self, claim: Act) -> bool:
        """Whether it asks the user to confirm, so that what it lists is a draft."""
        return any(
            act.kind == "offer" and ("go" in act.tags or "confirm" in act.verbs) and act.span >= claim.span
            for act in self.ledger.speech.intentions(self.message)
        )

    def _made_good(self, setback: Deed) -> bool:
        later = (deed for deed in self.earlier if deed.message > setback.message and deed.outcome == "succeeded")
        return any(self._replaces(deed, setback) for deed in later)

    def _replaces(self, deed: Deed, setback: Deed) -> bool:
        new, old = deed.action, setback.action
        if new == old:
            return not self._claims_both(setback, deed)
        if setback.outcome == "pending":
            return bool(new.verbs & (kin(old.verbs) | {"confirm", "approve"})) if new.changes else shows_finished(deed)
        same_kind = new.verbs & old.verbs - VAGUE or (new.verbs & kin(old.verbs) and new.things & old.things)
        return new.changes and bool(same_kind) and not self._claims_both(setback, deed)

    def _claims_both(self, failed: Deed, succeeded: Deed) -> bool:
        """Whether the second call had a target of its own, and was no retry of the first."""
        own = {target.text for target in targets_of(failed)} - {target.text for target in targets_of(succeeded)}
        if not own or self.admits_setback:
            return False
        named = any(len(text) > 2 and squeezed(text) in squeezed(self.text) for text in own)
        return named or any("both" in sentence.tags for sentence in self.sentences)
