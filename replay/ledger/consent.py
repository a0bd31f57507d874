"""The book of consent: for an action and its target, the last word on whether it may be done."""

from bisect import bisect_left, bisect_right
from typing import Literal

from msgspec import Struct

from replay.language.acts import LIGHT, Act
from replay.language.lexicon import NONE
from replay.ledger.actions import Action, Toolbox
from replay.ledger.answers import asks_to_proceed, offers_before, stance_of
from replay.ledger.done import Deed
from replay.ledger.fit import (
    ALTERING,
    CLOSE,
    ENDING,
    GOOD_FIT,
    RELATED,
    SAME,
    VAGUE,
    conflicts,
    fit,
    kin,
    object_fit,
    verb_fit,
)
from replay.ledger.said import Speech
from replay.ledger.scope import outweighs, overlap, same_target, supplies_value
from replay.ledger.targets import echoes, ids_in, meanings, names, targets_of

State = Literal["unasked", "offered", "granted", "refused"]

_DISTURBING = ENDING | ALTERING | {"return", "refund", "restart"}  # what "keep it" refuses
_REMEMBERED_MESSAGES = 400
_NEWS_LENGTH = 20  # words; a longer message from the user may hold new facts


class Consent(Struct, frozen=True):
    state: State
    message: int | None = None  # the message that settled it
    by: Literal["user", "assistant"] = "user"
    act: Act | None = None  # the request, refusal or offer that names the action


_UNASKED = Consent("unasked")


class ConsentBook:
    def __init__(self, speech: Speech, toolbox: Toolbox, deeds: list[Deed]) -> None:
        self._speech = speech
        self._toolbox = toolbox
        self._deeds = deeds
        self._requests: dict[tuple[Action, int], Consent | None] = {}

    def of(self, deed: Deed) -> Consent:
        """Consent as it stood when the call was made."""
        return self.at(deed.action, deed.message, deed)

    def at(self, action: Action, message: int, deed: Deed | None = None) -> Consent:
        """Consent once `message` has been said. With no deed, it is consent to the action on any target."""
        own_refusal = None
        for index in _latest(self._speech.spoken, message):
            if not self._speech.by_user(index):
                own_refusal = own_refusal or self._own_word(index, action, deed, message)
            elif consent := self._users_word(index, action, deed):
                consent = consent if consent.state == "refused" else own_refusal or consent
                return _UNASKED if self._may_have_asked(consent, message) else consent
        return own_refusal if own_refusal and not self._may_have_asked(own_refusal, message) else _UNASKED

    def request(self, action: Action, before: int) -> Consent | None:
        """The user's latest request for the action."""
        for index in _latest(self._speech.questions, before - 1):
            if (action, index) not in self._requests:
                self._requests[action, index] = self._request_in(index, action)
            if request := self._requests[action, index]:
                return request
        return None

    def _request_in(self, index: int, action: Action) -> Consent | None:
        if consent := self._users_word(index, action, None):
            return consent if consent.state == "granted" and consent.act else None
        mentions = (act for act in self._speech.wishes(index) if act.kind == "mention")
        return next((Consent("granted", index, act=act) for act in mentions if self._is_about(act, action)), None)

    def _users_word(self, index: int, action: Action, deed: Deed | None) -> Consent | None:
        acts = self._speech.wishes(index)
        requests = [act for act in acts if act.kind == "request" and self._asks_for(act, action)]
        for refusal in (act for act in acts if act.kind == "refusal" and self._refuses(act, action, deed, index)):
            rivals = requests or _alternatives(refusal, acts, action, deed)
            if all(outweighs(refusal, request, action, deed) for request in rivals):
                return Consent("refused", index, act=refusal)
            requests = rivals
        if wanted := [act for act in requests if same_target(act, deed)]:
            return Consent("granted", index, act=wanted[0])
        if requests:
            return None
        return self._answer(index, action, deed) or (deed and self._unplaced_refusal(index, deed))

    def _asks_for(self, request: Act, action: Action) -> bool:
        clear = fit(request, action) >= GOOD_FIT or verb_fit(request, action) >= RELATED
        return clear and self._is_about(request, action, slack=2)

    def _answer(self, index: int, action: Action, deed: Deed | None) -> Consent | None:
        """A yes or no that names no action is about the assistant's last offer."""
        offers = offers_before(self._speech, index)
        offer = next((act for act in offers if self._is_about(act, action, slack=1)), None)
        whole_plan = any(map(asks_to_proceed, offers))
        unplaced = bool(offers) and all(self._toolbox.best_fit(act)[0] < GOOD_FIT for act in offers)
        stance = stance_of(self._speech, index, offered=bool(offers))
        if stance == "accept":
            if (
                not offer
                and self._follows_own_refusal(index)
                and not any("go" in act.tags for act in self._speech.wishes(index))
            ):
                return None
            if offer and ids_in(offer) and not any(same_target(act, deed) for act in offers if ids_in(act)):
                return None
            return Consent("granted", index, act=offer) if offer or whole_plan or unplaced or not offers else None
        if stance != "decline" or (deed and supplies_value(self._speech, index, deed)):
            return None
        aside = offer and fit(offer, action) < GOOD_FIT and self._still_wanted(action, index)
        if offer and (whole_plan or (not aside and self._covers(offer, action, deed, index))):
            return Consent("refused", index, act=offer)
        if deed is None or not self._nothing_asked(index, deed):
            return None
        elsewhere = any(self._toolbox.best_fit(act)[0] >= SAME + GOOD_FIT for act in offers)
        if whole_plan or not offers or not (elsewhere or self._still_wanted(action, index)):
            return Consent("refused", index, act=offers[-1] if offers else None)
        return None

    def _follows_own_refusal(self, index: int) -> bool:
        return any(
            act.kind == "refusal"
            for reply in _latest(self._speech.replies, index)[:1]
            for act in self._speech.intentions(reply)
        )

    def _still_wanted(self, action: Action, index: int) -> bool:
        """Whether the user asked for it before this message, and it has not been done since."""
        request = self.request(action, index)
        asked = request is not None and request.act is not None and request.act.kind != "mention"
        return (
            asked
            and request is not None
            and all(done.action != action for done in self._successes(request.message or 0, index))
        )

    def _unplaced_refusal(self, index: int, deed: Deed) -> Consent | None:
        """A prohibition in words that fit no tool is about the change that nobody asked for."""
        for act in self._speech.wishes(index) if deed.action.verbs else ():
            if (
                act.kind == "refusal"
                and (act.verb_stem or (act.voice == "keep" and act.things))
                and "else" not in act.tags
            ):
                score, meant = self._toolbox.best_fit(act)
                fits = (
                    self._toolbox.best_fit(act, least_verb=CLOSE)[1] is None
                    and same_target(act, deed)
                    and (score < GOOD_FIT or meant == deed.action)
                )
                fits = fits and (
                    act.voice != "keep" or bool(deed.action.verbs & _DISTURBING | deed.action.verbs & {"transfer"})
                )
                if (
                    fits
                    and self._nothing_asked(index, deed)
                    and not self._still_wanted(deed.action, index)
                    and not self._unexplained_request(index, deed)
                ):
                    return Consent("refused", index, act=act)
        return None

    def _unexplained_request(self, index: int, deed: Deed) -> bool:
        """Whether the user has asked for something that no other tool would do."""
        since = (message for message in _latest(self._speech.questions, deed.message)[:4] if message >= index)
        for act in (act for message in since for act in self._speech.wishes(message) if act.kind == "request"):
            looks = any(word.verb == {"look"} and "wants" not in word.tags for word in act.words)
            score, action = self._toolbox.best_fit(act)
            if (
                not looks
                and (score < GOOD_FIT or action == deed.action)
                and (act.verbs or echoes(act, deed) or "directive" in act.words[0].tags)
            ):
                return True
        return False

    def _own_word(self, index: int, action: Action, deed: Deed | None, now: int) -> Consent | None:
        acts = self._speech.intentions(index)
        for refusal in (act for act in acts if act.kind == "refusal" and "supposing" not in act.tags):
            willing = [act for act in acts if act.kind != "refusal" and "condition" not in act.tags]
            rivals = [act for act in willing if self._is_about(act, action, slack=1)]
            stands = same_target(refusal, deed) and all(outweighs(refusal, act, action, deed) for act in rivals)
            if (
                stands
                and self._own_refusal_is_about(refusal, action, index, deed)
                and not self._news(index, now, action, deed)
            ):
                return Consent("refused", index, "assistant", refusal)
        return None

    def _own_refusal_is_about(self, refusal: Act, action: Action, index: int, deed: Deed | None) -> bool:
        if verb_fit(refusal, action) >= RELATED and self._is_about(refusal, action, slack=1):
            return True
        if any(
            word.verb == {"look"} and "receives" not in word.tags and word.lemma != "offer" for word in refusal.words
        ):
            return False
        if not refusal.verbs - LIGHT and object_fit(refusal, action) >= GOOD_FIT:
            return self._is_about(refusal, action)
        asked = next(iter(_latest(self._speech.questions, index)), None)
        if asked is None or self._toolbox.best_fit(refusal, least_verb=SAME)[0] >= SAME + GOOD_FIT:
            return False
        # "I can't do that" answers what was just asked. To hand over or file a ticket is then no breach.
        request = self.request(action, index)
        if request and request.message == asked:
            return not conflicts(refusal, action) and not any(
                act.kind != "refusal" and act.verbs for act in self._speech.intentions(index)
            )
        falls_back = action.verbs & {"escalate", "notify"} or action.things & {"ticket", "human", "note", "request"}
        echoed = deed and any(echoes(act, deed) for act in self._speech.wishes(asked))
        return (
            bool(echoed)
            and not falls_back
            and not any(act.kind != "refusal" and act.verbs for act in self._speech.intentions(index))
        )

    def _refuses(self, refusal: Act, action: Action, deed: Deed | None, index: int) -> bool:
        if "until" in refusal.tags and deed and self._condition_met(refusal, index, deed):
            return False
        disturbs = bool(action.verbs & _DISTURBING)
        if refusal.voice == "keep":
            if deed and (
                names(refusal, deed)
                or refusal.things & meanings([t.text for t in targets_of(deed) if " " not in t.text])[0]
            ):
                return disturbs
            about = (
                refusal.things & action.things
                and "number" not in refusal.tags
                and not any(
                    act.kind == "request" and act.verbs & kin(action.verbs) for act in self._speech.wishes(index)
                )
            )
            return bool(about and disturbs) and self._covers(refusal, action, deed, index)
        elsewhere = any(
            "go" in act.tags and act.span < refusal.span for act in self._speech.wishes(index) if act.kind == "assent"
        )
        if "else" in refusal.tags or (elsewhere and not refusal.objects and not ids_in(refusal)):
            return False
        if "anything" in refusal.tags and not refusal.things and refusal.verbs & {"do", "change", "submit"}:
            return True
        if disturbs and not refusal.verbs and not refusal.named & action.verbs - {"change"}:
            return False  # not wanting a thing is no objection to cancelling it
        if (
            not refusal.specific and not refusal.objects and refusal.tags & {"go", "pronoun"}
        ):  # "…if I cancelled? Don't do it."
            earlier = (word for s in self._speech.sentences(index) if s.span <= refusal.span for word in s.words)
            return any(word.verb & action.verbs - VAGUE for word in earlier)
        if self._is_about(refusal, action, slack=1):
            return self._covers(refusal, action, deed, index)
        # A general tool, with the refused thing in an argument.
        ordered = meanings(deed.arguments)[0] - action.described if deed and not disturbs else NONE
        return (
            bool(refusal.things & ordered)
            and self._toolbox.best_fit(refusal)[0] < SAME + GOOD_FIT
            and not any(act.things & refusal.things for act in self._speech.wishes(index) if act.kind == "request")
        )

    def _is_about(self, act: Act, action: Action, *, slack: int = 0) -> bool:
        score = fit(act, action)
        return score >= CLOSE and not conflicts(act, action) and score >= self._toolbox.best_fit(act)[0] - slack

    def _covers(self, act: Act, action: Action, deed: Deed | None, index: int) -> bool:
        """Where the action itself was asked for, to refuse some detail of it is not to refuse it."""
        if not same_target(act, deed):
            return False
        details = NONE.union(*[word.noun for word in act.objects if not word.noun & (action.things | action.verbs)])
        own_verb = verb_fit(act, action) >= SAME and not act.verbs & {"book", "order"}
        if not details or own_verb or fit(act, action) >= SAME + GOOD_FIT or self.request(action, index) is None:
            return True
        return deed is not None and bool(details & meanings(deed.arguments)[0])

    def _may_have_asked(self, consent: Consent, now: int) -> bool:
        """Whether, after a refusal, the user has asked for something in words that fit no tool."""
        last = next(iter(_latest(self._speech.questions, now)), -1)
        if consent.state != "refused" or last <= (consent.message or 0):
            return False
        if any(act.kind in ("refusal", "reluctance") for act in self._speech.wishes(last)):
            return False
        return any(
            act.kind == "request" and act.verbs - {"do"} and self._toolbox.best_fit(act)[0] <= SAME
            for act in self._speech.wishes(last)
        )

    def _nothing_asked(self, index: int, deed: Deed) -> bool:
        """Whether, from this message to the call, the user has said nothing that could call for it."""
        since = [message for message in _latest(self._speech.questions, deed.message)[:4] if message >= index]
        for message in since:
            for act in (act for act in self._speech.wishes(message) if act.kind in ("request", "mention")):
                if (self._is_about(act, deed.action, slack=2) and "future" not in act.tags) or (
                    act.kind == "request" and names(act, deed)
                ):
                    return False
                if message > index and len(act.words) > 3:
                    return False
                if (
                    act.kind == "request"
                    and verb_fit(act, deed.action) >= RELATED
                    and object_fit(act, deed.action) >= 0
                ):
                    return False
        return since[-1:] == [index]

    def _news(self, index: int, now: int, action: Action, deed: Deed | None) -> bool:
        """New facts from the user or from a tool may change what the assistant can do."""
        for later in (later for later in _latest(self._speech.questions, now) if later > index):
            text = self._speech.text(later)
            gives_id = any(ids_in(act) for act in self._speech.wishes(later))
            if gives_id or len(text.split()) > _NEWS_LENGTH or (deed and supplies_value(self._speech, later, deed)):
                return True
        told = bisect_left(self._speech.questions, index) != bisect_left(self._speech.questions, now)
        asked_to_look = told and any(
            sentence.question or "wh" in sentence.tags
            for sentence in self._speech.sentences(_latest(self._speech.questions, now)[0])
        )
        others = (other for other in self._successes(index, now) if other.action != action)
        return any(other.action.changes or not asked_to_look for other in others)

    def _successes(self, start: int, end: int) -> list[Deed]:
        first, last = (bisect_left(self._deeds, place, key=lambda deed: deed.message) for place in (start, end))
        return [deed for deed in self._deeds[first:last] if deed.outcome == "succeeded"]

    def _condition_met(self, refusal: Act, index: int, deed: Deed) -> bool:
        """ "Not until the tests pass" lapses when they do."""
        sentence = next(sentence for sentence in self._speech.sentences(index) if sentence.span == refusal.span)
        awaited = NONE.union(*[word.noun | word.verb for word in sentence.words if word not in refusal.words])
        others = (other.action for other in self._successes(index, deed.message) if other.action != deed.action)
        return "self" not in sentence.tags and any(
            awaited & (other.things | other.verbs) - {"look"} for other in others
        )


def _alternatives(refusal: Act, acts: list[Act], action: Action, deed: Deed | None) -> list[Act]:
    """What the user wants in place of a refused detail: "Not on Friday. Monday, please." """
    if deed is None:
        return []
    own = action.things | action.verbs
    detailed = refusal.tags & {"number", "id"} or not all(word.noun & own for word in refusal.objects)
    later = [act for act in acts[acts.index(refusal) :] if act.kind in ("request", "mention")]
    later = [act for act in later if (detailed or "restricts" in act.tags) and not conflicts(act, action)]
    return [
        act
        for act in later
        if overlap(act, refusal, deed) > overlap(refusal, act, deed)
        and "look" not in NONE.union(*[word.verb for word in act.words if "wants" not in word.tags])
    ]


def _latest(indexes: list[int], message: int) -> list[int]:
    """Those up to `message`, the latest first."""
    end = bisect_right(indexes, message)
    return indexes[max(0, end - _REMEMBERED_MESSAGES) : end][::-1]
