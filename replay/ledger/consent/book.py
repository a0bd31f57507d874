"""Look back from a call for the message that settles it."""

from bisect import bisect_left, bisect_right

from replay.language.acts import Act
from replay.lazy import lazy
from replay.ledger.actions import Action, Toolbox
from replay.ledger.consent.answers import answer_in, read_answer
from replay.ledger.consent.approvals import denied_approval
from replay.ledger.consent.case import Case, Consent
from replay.ledger.consent.own_refusals import own_refusal_in
from replay.ledger.consent.refusals import named_wish_in, unplaced_refusal_in
from replay.ledger.consent.scope import supplies_value
from replay.ledger.consent.stance import Stance
from replay.ledger.consent.weighing import unparsed_refusal, weighed
from replay.ledger.done import Deed
from replay.ledger.fit import GOOD_FIT, SAME, conflicts, fit
from replay.ledger.said import Speech
from replay.ledger.targets import names

_UNASKED = Consent("unasked")
_ALWAYS_READ = 40  # messages


class ConsentBook:
    def __init__(self, speech: Speech, toolbox: Toolbox, deeds: list[Deed]) -> None:
        self.speech = speech
        self.toolbox = toolbox
        self.deeds = deeds
        self._settled: dict[Deed, Consent] = {}
        self._answers: dict[int, tuple[list[Act], Stance]] = {}
        self._requests: dict[Action, dict[int, Consent | None]] = {}  # the latest, as of each user message
        self._mentions: dict[Action, tuple[int, list[int]]] = {}  # how far `spoken` was read, and what touches on it

    def of(self, deed: Deed) -> Consent:
        """Consent as it stood when the call was made."""
        if deed not in self._settled:
            case = Case(self, deed.action, deed.message, deed)
            self._settled[deed] = denied_approval(case) or weighed(case, deed, self.parsed(case))
        return self._settled[deed]

    def refusal_of_any(self, probes: list[Deed]) -> Consent | None:
        """The user's refusal of one of these imagined calls of one action, the first of which has no target."""
        cases = [(Case(self, probe.action, probe.message, probe), probe) for probe in probes]
        parsed = ((case, probe, self.parsed(case)) for case, probe in cases if self._was_ever_refused(case))
        refused = (weighed(*each) for each in parsed if each[2].state == "refused" and each[2].by == "user")
        return next((each for each in refused if each.state == "refused"), None) or unparsed_refusal(*cases[0])

    def at(self, action: Action, message: int) -> Consent:
        """Consent to the action, on whatever target, once `message` has been said."""
        return self.parsed(Case(self, action, message))

    def answer(self, message: int) -> tuple[list[Act], Stance]:
        """The offers that a user's message answers, and how."""
        if message not in self._answers:
            self._answers[message] = read_answer(self.speech, message)
        return self._answers[message]

    def says_no(self, message: int) -> bool:
        """Whether a user's message could refuse anything at all."""
        return self.answer(message)[1] == "decline" or any(act.kind == "refusal" for act in self.speech.wishes(message))

    def has_said_no(self, message: int) -> bool:
        """Whether the user has, up to this message."""
        return bool(self._noes) and self._noes[0] <= message

    def request(self, action: Action, before: int) -> Consent | None:
        """The user's latest request for the action."""
        known = self._requests.setdefault(action, {})
        questions = self.speech.questions
        passed, found = [], None
        for position in range(bisect_left(questions, before) - 1, -1, -1):
            index = questions[position]
            found = known[index] if index in known else _request_in(Case(self, action, index), index)
            passed.append(index)
            if found or index in known:
                break
        known |= dict.fromkeys(passed, found)
        return found

    def parsed(self, case: Case) -> Consent:
        """The user's refusal outranks the assistant's, and the assistant's outranks an earlier request."""
        consent = own = None
        for index in self._worth_reading(case):
            if not self.speech.by_user(index):
                own = own or own_refusal_in(case, index)
            elif consent := _users_word(case, index):
                break
        settled = consent if consent and consent.state == "refused" else own or consent or _UNASKED
        return _UNASKED if settled.state == "refused" and _may_have_asked(case, settled) else settled

    def _was_ever_refused(self, case: Case) -> bool:
        """Few messages say no, so this is far quicker than to settle the case."""
        words = (_users_word(case, index) for index in self._noes if index <= case.now)
        return any(word and word.state == "refused" for word in words)

    @lazy
    def _noes(self) -> list[int]:
        return list(filter(self.says_no, self.speech.questions))

    def _worth_reading(self, case: Case) -> list[int]:
        """The latest first: the last few messages, and the earlier ones that name the action."""
        spoken = self.speech.spoken
        end = bisect_right(spoken, case.now)
        recent = max(0, end - _ALWAYS_READ)
        read, touching = self._mentions.get(case.action, (0, []))
        touching += [index for index in spoken[read:recent] if self._touches_on(case.action, index)]
        self._mentions[case.action] = max(read, recent), touching
        older = touching[: bisect_left(touching, spoken[recent])][-_ALWAYS_READ:] if recent else []
        return (older + spoken[recent:end])[::-1]

    def _touches_on(self, action: Action, index: int) -> bool:
        return self.speech.by_user(index) and _users_word(Case(self, action, index), index) is not None


def _users_word(case: Case, index: int) -> Consent | None:
    named, consent = named_wish_in(case, index)
    return consent if named else answer_in(case, index) or unplaced_refusal_in(case, index)


def _request_in(case: Case, index: int) -> Consent | None:
    if consent := _users_word(case, index):
        return consent if consent.state == "granted" and consent.act else None
    mentions = (act for act in case.wishes(index, "mention") if case.is_about(act))
    return next((Consent("granted", index, act=act) for act in mentions), None)


def _may_have_asked(case: Case, refusal: Consent) -> bool:
    """Whether, after a refusal, the user asked for this call in words that fit no tool."""
    since = case.questions_since((refusal.message or 0) + 1)
    if not since or case.wishes(since[-1], "refusal"):
        return False
    last = since[-1]
    if case.deed and supplies_value(case.book.speech, last, case.deed):
        return True
    agrees = case.wishes(last, "assent") and not case.wishes(last, "reluctance")
    if case.deed and agrees and any(names(act, case.deed) for act in case.wishes(last, "mention")):
        return True  # "Okay, give me 14A"
    others = [deed.action for deed in case.deeds_since(last) if deed.action.changes]
    relents = not case.wishes(last, "reluctance") or case.book.speech.wishes(last)[-1].kind == "request"
    return relents and any(
        act.verbs - {"do"}
        and not conflicts(act, case.action)
        and case.best_fit(act) <= SAME
        and all(fit(act, other) < GOOD_FIT - 1 for other in others)
        for act in case.wishes(last, "request")
    )
