"""One question of consent: may this action be taken now?"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from replay.language.acts import Act, ActKind
from replay.ledger.actions import Action
from replay.ledger.done import Deed
from replay.ledger.fit import CLOSE, GOOD_FIT, OPPOSED, RELATED, conflicts, fit, verb_fit

if TYPE_CHECKING:
    from replay.ledger.consent.book import ConsentBook

State = Literal["unasked", "granted", "refused"]


class Consent(Struct, frozen=True):
    state: State
    message: int | None = None  # the message that settled it
    by: Literal["user", "assistant"] = "user"
    act: Act | None = None  # the request, refusal or offer that names the action


@dataclass(frozen=True, slots=True)
class Case:
    book: "ConsentBook"
    action: Action
    now: int  # the last message that counts
    deed: Deed | None = None  # the call, where there is one to take the target from

    def wishes(self, message: int, *kinds: ActKind) -> list[Act]:
        return [act for act in self.book.speech.wishes(message) if act.kind in kinds]

    def best_fit(self, act: Act, *, least_verb: int = OPPOSED) -> int:
        return self.book.toolbox.best_fit(act, least_verb=least_verb)[0]

    def is_about(self, act: Act, *, slack: int = 0) -> bool:
        """Whether the act fits this action, within `slack` of the tool that it fits best."""
        score = fit(act, self.action)
        return score >= CLOSE and not conflicts(act, self.action) and score >= self.best_fit(act) - slack

    def is_asked_by(self, request: Act) -> bool:
        clear = fit(request, self.action) >= GOOD_FIT or verb_fit(request, self.action) >= RELATED
        return clear and self.is_about(request, slack=2)

    def questions_since(self, message: int) -> list[int]:
        """The user's messages from `message` until now."""
        questions = self.book.speech.questions
        return questions[bisect_left(questions, message) : bisect_right(questions, self.now)]

    def deeds_since(self, message: int) -> list[Deed]:
        """The other calls from `message` until now."""
        deeds = self.book.deeds
        first = bisect_left(deeds, message, key=lambda deed: deed.message)
        last = bisect_right(deeds, self.now, key=lambda deed: deed.message)
        return [deed for deed in deeds[first:last] if deed is not self.deed]

    def still_wanted(self, message: int) -> bool:
        """Whether the user asked for it before this message, and it has not been done since."""
        request = self.book.request(self.action, message)
        if request is None or request.act is None or request.act.kind == "mention":
            return False
        done = (deed for deed in self.deeds_since(request.message or 0) if deed.message < message and deed.counts)
        return all(deed.action != self.action for deed in done)
