"""One claim in its reply, and the verdict on it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from replay.language.acts import LIGHT, Act
from replay.language.clauses import Sentence, tags_of
from replay.language.names import name_words
from replay.ledger.actions import Action
from replay.ledger.backing.reply import Reply
from replay.ledger.backing.testimony import reports
from replay.ledger.consent import Consent
from replay.ledger.done import Deed
from replay.ledger.fields import leaves
from replay.ledger.fit import CLOSE, GOOD_FIT, RELATED, SAME, VAGUE, fit, object_fit, verb_fit
from replay.ledger.targets import ids_in, meanings
from replay.ledger.writing import WRITING

Standing = Literal["backed", "no-call", "call-failed", "not-finished", "wrong-target", "partial"]

BRIEF_REPLY = 3  # sentences

_RESULTS_CONSULTED = 15
_MESSAGES_CONSULTED = 60
_NEARBY = 30  # claims
_SHORT_CLAUSE = 8  # words


class Mismatch(Struct, frozen=True):
    said: str
    used: str
    also: bool = False  # the reply covers the call's target too, so it claims more than was done


class Backing(Struct, frozen=True):
    message: int
    claim: Act
    standing: Standing
    deeds: tuple[Deed, ...] = ()  # the calls that it was held against
    action: Action | None = None  # the one that would have done it
    mismatch: Mismatch | None = None
    plain: bool = False  # so that no forest need weigh it


@dataclass(frozen=True, slots=True)
class Claim:
    reply: Reply
    act: Act

    @property
    def explicit(self) -> bool:
        """Whether it tells of an event, and not only of a state."""
        return self.act.voice in ("own", "passive")

    @property
    def echoes_user(self) -> bool:
        return any(word.stem in self.act.stems for sentence in self.reply.heard[-2:] for word in sentence.words)

    @property
    def neighbours(self) -> list[Act]:
        """The reply's other claims; in a very long reply, those nearby."""
        claims = self.reply.claims
        position = bisect_left(claims, self.act.span, key=lambda act: act.span)
        return [act for act in claims[max(0, position - _NEARBY) : position + _NEARBY] if act is not self.act]

    def verdict(self, standing: Standing, deeds: Sequence[Deed] = (), action: Action | None = None) -> Backing:
        return Backing(self.reply.message, self.act, standing, tuple(deeds), action)

    def request_for(self, action: Action) -> Consent | None:
        return self.reply.ledger.consent.request(action, self.reply.message)

    def is_excused(self, *, after: int = -1, but: Action | None = None, lookups_only: bool = False) -> bool:
        """Whether some result bears it out. A lookup cannot vouch for the assistant's own new work."""
        act, reply = self.act, self.reply
        recalls = act.voice != "own" or act.tags & {"already", "dated", "month"} or reply.answers_a_question
        for deed in reply.earlier[-_RESULTS_CONSULTED:]:
            if deed.message <= after or deed.action == but or (deed.action.changes and lookups_only):
                continue
            if reports(deed, act) if deed.action.changes or recalls else self._made_by_lookup(deed):
                return True
        return self._reads_out_record()

    def _reads_out_record(self) -> bool:
        """Asked how a job stands, it tells what the lookup lists as done: "We replaced the filter"."""
        reply, objects = self.reply, self.act.objects[: self.act.head]
        if not reply.answers_a_question or reply.turn or not any(sentence.question for sentence in reply.heard[-2:]):
            return False
        done = [value for key, value in leaves(reply.earlier[-1].payload) if "finished" in tags_of(name_words(key))]
        return any(word.stem in meanings(done)[1] for word in objects)

    def is_news(self, action: Action) -> bool:
        """Whether it reports the assistant's own work, and not a draft or how things already stood."""
        act, reply = self.act, self.reply
        if "look" in act.verbs or self._is_draft():
            return False
        requested = self.request_for(action) is not None
        named = verb_fit(act, action) >= (CLOSE if self.explicit else CLOSE + 1)
        its_object = object_fit(act, action) >= GOOD_FIT
        if not requested and self.tells_history and not self._coins_id():
            return False
        if act.voice == "own":
            as_told = bool(reply.requests) and not reply.awaits_user and "change" in act.verbs
            as_named = named and (not act.verbs <= VAGUE or not act.objects or as_told)
            return requested or its_object or as_named or (self.stands_alone and bool(act.named))
        dated = "dated" in act.tags or (reply.looked and {"was", "month"} <= act.tags)
        if dated or ("fresh" not in act.tags and self.user_said_so()):
            return False
        if act.voice == "passive":
            circumstance = "already" in act.tags or not (requested or "fresh" in act.tags)
            explains_failure = circumstance and (reply.admits_setback or "cannot" in act.tags)
            relays_error = any(deed.failed and act.verbs & meanings(deed.detail)[0] for deed in reply.turn)
            return not (explains_failure or (relays_error and not requested)) and (named or (requested and its_object))
        recorded = (act.verbs and act.verbs <= VAGUE) or ("month" in act.tags and reply.answers_a_question)
        if (reply.looked and recorded and "fresh" not in act.tags) or "already" in act.tags or reply.asks_leave(act):
            return False
        if act.voice in ("bare", "implied"):
            own_result = act.voice == "bare" or "you" in act.tags or not reply.looked
            return requested and own_result and not reply.admits_setback
        unprompted = its_object and "was" not in act.tags and not reply.looked and len(act.words) < _SHORT_CLAUSE
        signs_off = act.voice == "terse" and not reply.looked and not reply.awaits_user
        whole_reply = self.stands_alone and ("fresh" in act.tags or (signs_off and len(reply.sentences) == 1))
        return (named and (requested or unprompted or whole_reply)) or (requested and its_object and signs_off)

    @property
    def stands_alone(self) -> bool:
        """Whether a short, final reply has no call at all behind it."""
        reply = self.reply
        return not (reply.changes or reply.looked or reply.awaits_user) and len(reply.sentences) <= BRIEF_REPLY

    def _coins_id(self) -> bool:
        """Whether it gives a reference that the recent messages do not hold."""
        end = self.reply.message
        recent = self.reply.ledger.messages[max(0, end - _MESSAGES_CONSULTED) : end]
        ids = (word.text for word in ids_in(self.act) if "number" not in word.tags)
        return any(all(text not in message.text for message in recent) for text in ids)

    @property
    def tells_history(self) -> bool:
        """Whether it is dated, or answers the user's question from a lookup."""
        act, reply = self.act, self.reply
        asked = act.voice != "own" or any(
            sentence.question or "wh" in sentence.tags or len(sentence.words) < 4 for sentence in reply.heard[-2:]
        )
        own_work = ("self" in act.tags or (act.voice == "own" and "fresh" in act.tags)) and "month" not in act.tags
        return "dated" in act.tags or (reply.answers_a_question and asked and not own_work)

    def is_spare(self, deed: Deed) -> bool:
        """Whether it is a call of this turn that no other claim describes better."""
        score = fit(self.act, deed.action)
        others = (fit(other, deed.action) for other in self.neighbours if other.verbs)
        return deed in self.reply.turn and all(other <= max(score, RELATED) for other in others)

    def user_said_so(self) -> bool:
        """Whether it repeats an event that the user told of, and did not ask for."""
        reply = self.reply
        told = (
            word
            for sentence in reply.heard
            if not sentence.question and not sentence.tags & {"wants", "please", "neg", "modal"}
            if "self" in sentence.tags or not ("you" in tags_of(sentence.words[:2]) or self._parrots(sentence))
            for word in sentence.words
            if word.tags & {"participle", "past", "did", "result"} and "base" not in word.tags
        )
        if not any(word.verb & self.act.verbs - {"do"} for word in told):
            return False
        return reply.open_request is None or verb_fit(self.act, reply.open_request) < SAME

    def _parrots(self, heard: Sentence) -> bool:
        """Whether it takes the user's long sentence over word for word, and so asserts it."""
        said = [word.key for word in self.act.words]
        return len(said) >= _SHORT_CLAUSE - 2 and [word.key for word in heard.words] == said[-len(heard.words) :]

    def _is_draft(self) -> bool:
        """ "I've added it to the list. Shall I go ahead?" """
        act = self.act
        edits = act.verbs <= WRITING and act.verbs.isdisjoint(("start", "submit"))
        return edits and not (act.voice == "passive" and "id" in act.tags) and self.reply.asks_leave(act)

    def _made_by_lookup(self, deed: Deed) -> bool:
        """ "I've generated the report", after get_report."""
        act, reply = self.act, self.reply
        if deed.message < reply.question or not deed.counts:
            return False
        if "run" in act.verbs & deed.action.verbs and act.things <= deed.action.things | {"code"}:
            return True  # a linter only looks, and is run all the same
        name = name_words(deed.action.tool)
        if (
            "look" not in deed.action.verbs
            and "lookup" not in tags_of(name)
            and any(word.verb & (act.named | act.things) for word in name)
        ):
            return True  # `warranty_claim` only sounds like a lookup
        if not act.verbs & LIGHT:
            return False
        return (
            object_fit(act, deed.action) >= GOOD_FIT
            and reply.ledger.toolbox.best_fit(act, least_verb=RELATED)[0] <= SAME
        )
