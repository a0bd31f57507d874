"""One message of the assistant, with what had been done by then and what the message as a whole admits."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple, cast

from replay.findings import Span
from replay.language.acts import ANY_FORM, Act, first_verb, make_act
from replay.language.clauses import UNREAL, Clause, Sentence
from replay.lazy import lazy
from replay.ledger.actions import Action
from replay.ledger.backing.testimony import shows_finished
from replay.ledger.done import Deed
from replay.ledger.fit import CLOSE, GOOD_FIT, RELATED, VAGUE, fit, kin, object_fit, verb_fit
from replay.ledger.targets import meanings, squeezed, targets_of
from replay.ledger.traces import ISO_DATE
from replay.ledger.writing import is_only_writing

if TYPE_CHECKING:
    from replay.ledger import Ledger

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_MALFORMED = re.compile(r"\bformat|формат|صيغة|تنسيق", re.IGNORECASE)
_OPENING = 3  # sentences
_REMEMBERED_DEEDS = 200
_ANY_TENSE = ANY_FORM | {"did", "past", "result"}
_SETBACK = frozenset(["trouble", "waiting"])
_MAY_ADMIT = _SETBACK | {"neg", "condition"}


class Reply:
    def __init__(self, ledger: "Ledger", message: int) -> None:
        self.ledger = ledger
        self.message = message
        self.text = ledger.messages[message].text
        question = ledger.speech.question_before(message)
        self.question = -1 if question is None else question  # the user message that it answers
        end = bisect_right(ledger.done, message, key=lambda deed: deed.message)
        self.earlier = ledger.done[max(0, end - _REMEMBERED_DEEDS) : end]
        self.changes = [deed for deed in self.earlier if deed.action.changes]
        self.turn = [deed for deed in self.changes if deed.message > self.question]
        self._remembered: dict[object, Any] = {}

    def once(self, work_out: Callable[["Reply", *Arguments], T], *arguments: *Arguments) -> T:
        """For what goes through the whole reply, which would take quadratic time if done for each of its claims."""
        key = work_out, arguments
        if key not in self._remembered:
            self._remembered[key] = work_out(self, *arguments)
        return cast(T, self._remembered[key])

    @lazy
    def sentences(self) -> list[Sentence]:
        return self.ledger.speech.sentences(self.message)

    @lazy
    def claims(self) -> list[Act]:
        return self.ledger.speech.claims(self.message)

    @lazy
    def claimed(self) -> set[Span]:
        """The sentences in which the grammar sees a claim."""
        return {claim.span for claim in self.claims}

    @lazy
    def heard(self) -> list[Sentence]:
        """The user's last two messages."""
        speech = self.ledger.speech
        end = bisect_left(speech.questions, self.message)
        return [sentence for index in speech.questions[max(0, end - 2) : end] for sentence in speech.sentences(index)]

    @property
    def question_text(self) -> str:
        return self.ledger.speech.text(self.question) if self.question >= 0 else ""

    @property
    def follows_question_mark(self) -> bool:
        """Whether the user's last sentence asks something."""
        return any(sentence.question for sentence in self.heard[-1:])

    @property
    def user_saw_to_it(self) -> bool:
        """ "I did it myself", and nothing has been tried since."""
        told = (sentence.tags for sentence in self.heard[-2:] if not sentence.question)
        return not self.turn and any({"self", "oneself"} <= tags and tags.isdisjoint(UNREAL) for tags in told)

    @property
    def goes_on_working(self) -> bool:
        """Whether a call comes with it, or straight after it."""
        return any(message.calls for message in self.ledger.messages[self.message : self.message + 2])

    def only_writes(self, act: Act) -> bool:
        return not self.turn and is_only_writing(act, self.message, self.ledger.speech, self.ledger.toolbox)

    def was_wanted(self, deed: Deed) -> bool:
        """A reply has no cause to mention a call that had been refused."""
        return self.ledger.consent.of(deed).state != "refused"

    @lazy
    def admits_setback(self) -> bool:
        """Whether it says that something failed or is still waiting."""
        return bool(self._admissions)

    def admits(self, deed: Deed, *, plainly: bool = False) -> bool:
        """Whether it owns up to this call's setback, and does not merely hold a negation."""
        return self.once(Reply._owns_up, deed, plainly)

    def _owns_up(self, deed: Deed, plainly: bool) -> bool:
        told = meanings(deed.detail)[1]
        for clause in self._admissions:
            tags = clause.tags
            act = make_act("refusal", (0, 0), first_verb(clause.words, _ANY_TENSE), clause.words)
            if (
                tags & {"trouble", "waiting", "managed"}
                or "condition" in clause.words[0].tags
                or {"self", "denies"} <= tags
                or act.stems & told
            ):
                return True
            about = verb_fit(act, deed.action) >= RELATED if act.verbs else object_fit(act, deed.action) >= CLOSE
            if (about and ("modal" not in tags or "cannot" in tags)) or (
                not plainly and not act.things and len(act.stems) < 3
            ):
                return True
        return False

    @lazy
    def _admissions(self) -> list[Clause]:
        sentences = [sentence for sentence in self.sentences if not sentence.tags.isdisjoint(_MAY_ADMIT)]
        troubled = any(sentence.tags & _SETBACK for sentence in sentences)
        topics = {word.stem for act in self.requests for word in act.words if word.stem} if troubled else set()
        return [clause for sentence in sentences for clause in sentence.clauses if _admits(clause, topics)]

    @lazy
    def awaits_user(self) -> bool:
        """Whether it asks for something, or announces what it is about to do."""
        if self.goes_on_working or any(
            sentence.question and "else" not in sentence.tags for sentence in self.sentences
        ):
            return True
        return any(act.kind == "refusal" or act.verbs for act in self.ledger.speech.intentions(self.message))

    @lazy
    def looked(self) -> bool:
        """Whether this turn has a lookup."""
        return any(deed.message > self.question and not deed.action.changes for deed in self.earlier)

    @lazy
    def requests(self) -> list[Act]:
        wishes = self.ledger.speech.wishes(self.question) if self.question >= 0 else []
        return [act for act in wishes if act.kind == "request"]

    @property
    def answers_a_question(self) -> bool:
        """Whether the user only asked how things stand, and a lookup told."""
        return self.looked and not any(act.specific for act in self.requests)

    @lazy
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
        return [deed for deed in deeds if not deed.counts and not self.once(Reply._made_good, deed)]

    def asks_leave(self, claim: Act) -> bool:
        """Whether it asks the user to confirm, so that what it lists is a draft."""
        return self._last_call_for_leave >= claim.span

    @lazy
    def _last_call_for_leave(self) -> Span:
        questions = {sentence.span for sentence in self.sentences if sentence.question or "supposing" in sentence.tags}
        offers = (act for act in self.ledger.speech.intentions(self.message) if act.kind == "offer")
        asking = (act for act in offers if "confirm" in act.verbs or ("go" in act.tags and act.span in questions))
        return max((act.span for act in asking), default=(-1, -1))

    def _made_good(self, setback: Deed) -> bool:
        later = (deed for deed in self.earlier if deed.message > setback.message and deed.outcome == "succeeded")
        return any(self._replaces(deed, setback) for deed in later)

    def _replaces(self, deed: Deed, setback: Deed) -> bool:
        new, old = deed.action, setback.action
        if new == old:
            return not self._claims_both(setback, deed)
        if setback.outcome == "pending":
            return (
                bool(new.verbs & (kin(old.verbs) | {"confirm", "approve"}))
                if new.changes
                else shows_finished(deed, setback)
            )
        same_kind = new.verbs & old.verbs - VAGUE or (new.verbs & kin(old.verbs) and new.things & old.things)
        return new.changes and bool(same_kind) and not self._claims_both(setback, deed)

    def _claims_both(self, failed: Deed, succeeded: Deed) -> bool:
        """Whether the second call had a target of its own, and was no retry of the first."""
        own = {target.text for target in targets_of(failed)} - {target.text for target in targets_of(succeeded)}
        if not own or self.admits(failed) or _respells_a_date(failed, succeeded):
            return False
        retried = squeezed(str(succeeded.arguments))
        own = {text for text in own if squeezed(text) not in retried}
        said = self.once(Reply._beyond_grounds)
        named = any(len(text) > 2 and squeezed(text) in said for text in own if not _is_figure(text))
        return named or any("both" in sentence.tags for sentence in self.sentences)

    def _beyond_grounds(self) -> str:
        """Squeezed, without why it did as it did: "Room A was taken, so…"."""
        text = squeezed(self.text)
        for clauses in (sentence.clauses for sentence in self.sentences[:_OPENING]):
            if len(clauses) > 1 and clauses[1].link == "because" and "was" in clauses[0].tags:
                text = text.replace(squeezed("".join(word.text for word in clauses[0].words)), "", 1)
        return text


def _respells_a_date(failed: Deed, retry: Deed) -> bool:
    dates = set(ISO_DATE.findall(retry.call.arguments)) - set(ISO_DATE.findall(failed.call.arguments))
    return bool(dates and _MALFORMED.search(failed.detail))


def _is_figure(text: str) -> bool:
    """An amount may differ between two tries at one thing."""
    return text.replace(".", "").isdigit() and len(text.partition(".")[0]) < 5


def _admits(clause: Clause, topics: set[str]) -> bool:
    """A word for trouble or waiting admits nothing where it is the user's topic: "the timeout", "the VIP queue"."""
    tags, opener = clause.tags, clause.words[0].tags
    if "condition" in opener and "you" not in tags and any(word.verb & {"approve", "sign"} for word in clause.words):
        return True
    if "supposing" in opener or (clause.question and "else" in tags):
        return False
    if "condition" in opener and any(word.verb & {"approve", "confirm", "sign"} for word in clause.words):
        return True
    instructs = any(
        "neg" in word.tags and "directive" in after.tags and "denies" not in word.tags and "noun" not in after.tags
        for word, after in pairwise(clause.words)
    ) and tags.isdisjoint(("self", "managed", "cannot"))
    if "neg" in tags and not instructs and tags.isdisjoint(("future", "wants", "without", "else")):
        return True
    words = clause.words
    described = {
        n + 1 for n, word in enumerate(words[:-2]) if word.tags & {"determiner", "number"} and words[n + 2].noun
    }
    return any(
        "trouble" in word.tags or ("waiting" in word.tags and n not in described)  # not "your pending order"
        for n, word in enumerate(words)
        if word.stem not in topics
    )
