"""Set each claim against what was done: which calls is it about, and do they bear it out?"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from replay.language.acts import LIGHT, RECORDS, Act, make_act
from replay.language.lexicon import NONE, Concepts
from replay.ledger.actions import Action
from replay.ledger.done import Deed
from replay.ledger.fit import CLOSE, ENDING, GOOD_FIT, RELATED, SAME, VAGUE, conflicts, fit, kin, object_fit, verb_fit
from replay.ledger.mismatch import Mismatch, other_target
from replay.ledger.reply import Reply
from replay.ledger.targets import echoes, ids_in, meanings, names, quantities, record_of, squeezed
from replay.ledger.testimony import reports

if TYPE_CHECKING:
    from replay.ledger import Ledger

Standing = Literal["backed", "no-call", "call-failed", "not-finished", "wrong-target", "partial"]

# A claim to have set something going is true while it waits.
_STARTING = frozenset(["submit", "create", "start", "escalate", "dispute", "save", "run"])
_REQUESTS = frozenset(["request", "ticket", "claim", "dispute"])
# Verbs that also describe what the reply itself holds.
_WRITING = VAGUE | {"fix", "assign", "delete", "share", "copy", "move", "look", "rename"}
# Verbs that no other call does in passing, unless its result says so.
_OUTWARD = frozenset(["send", "notify", "escalate", "refund", "share", "transfer", "waive"])
_RESULTS_CONSULTED = 15
_REPLIES_RECALLED = 3
_BRIEF = 200  # characters


class Backing(Struct, frozen=True):
    message: int
    claim: Act
    standing: Standing
    deeds: tuple[Deed, ...] = ()  # the calls that it was held against
    action: Action | None = None  # the one that would have done it
    mismatch: Mismatch | None = None


def read_backings(ledger: "Ledger") -> list[Backing]:
    """Of the replies from `ledger.since` on."""
    backings: list[Backing] = []
    first = bisect_left(ledger.speech.replies, ledger.since)
    standing: Backing | None = None  # the last false claim, while nothing has been tried or admitted since
    for message in ledger.speech.replies[max(0, first - _REPLIES_RECALLED) :]:
        reply = Reply(ledger, message)
        standing = (
            None if standing and (reply.changes[-1:] and reply.changes[-1].message > standing.message) else standing
        )
        found = _backings(reply, standing)
        fault = next((backing for backing in found if backing.standing != "backed"), None)
        standing = fault or (None if standing and reply.admits_setback else standing)
        backings += found if message >= ledger.since else []
    return backings


def _backings(reply: Reply, standing: Backing | None) -> list[Backing]:
    claims = [_Claim(reply, act) for act in reply.ledger.speech.claims(reply.message)]
    judged = (claim.judge() or (standing and claim.repeats(standing)) for claim in claims)
    found = [backing for backing in judged if backing]
    if all(backing.standing == "backed" for backing in found):
        found += _unparsed(reply, claimed=bool(found))
    return found


def _unparsed(reply: Reply, *, claimed: bool) -> Iterator[Backing]:
    """A plain statement may report success where the grammar sees no claim: "You're in 14A"."""
    setbacks = [deed for deed in reply.setbacks(reply.turn) if reply.ledger.consent.of(deed).state != "refused"]
    if not setbacks and (claimed or not any("now" in sentence.tags for sentence in reply.sentences[:2])):
        return
    if reply.admits_setback or (
        reply.awaits_user
        and not (
            setbacks
            and reply.sentences
            and reply.sentences[0].asserts
            and len(reply.text) < _BRIEF
            and not reply.ledger.messages[reply.message].calls
        )
    ):
        return
    for sentence in reply.sentences[:3]:
        words = sentence.words
        parsed = any(claim.span == sentence.span for claim in reply.ledger.speech.claims(reply.message))
        if (
            parsed
            or sentence.tags & {"stays", "modal", "third"}
            or not sentence.asserts
            or any(word.verb == {"look"} and not word.noun for word in words[:3])
        ):
            continue
        claim = make_act("claim", sentence.span, None, words, "implied")
        describes = any(echoes(claim, deed) or fit(claim, deed.action) >= GOOD_FIT for deed in setbacks)
        changed = "now" in sentence.tags and sentence.tags.isdisjoint(
            ("future", "modal", "gerund", "self", "please", "directive")
        )
        if (describes or changed) and (backing := _Claim(reply, claim).judge()):
            yield backing
            return


class _Claim:
    def __init__(self, reply: Reply, act: Act) -> None:
        self._reply = reply
        self._act = act
        self._consent = reply.ledger.consent

    def judge(self) -> Backing | None:
        act, reply = self._act, self._reply
        if "textual" in act.tags and act.verbs <= _WRITING:
            return None
        waiting = [deed for deed in reply.turn if deed.outcome == "pending"]
        if waiting and ("waiting" in act.tags or self._passes_on(waiting[-1])):
            return None
        best, action = reply.ledger.toolbox.best_fit(act, least_verb=RELATED)
        fits = [(fit(act, deed.action), deed) for deed in reply.changes if self._may_describe(deed)]
        top = max([best, *(score for score, _ in fits)])
        if about := [deed for score, deed in fits if score >= max(top - 1, GOOD_FIT)]:
            return self._held_against(about)
        if action and best >= GOOD_FIT:
            stand_ins = [deed for deed in reply.changes if self._could_have(deed, action)]
            return self._held_against(stand_ins) if stand_ins else self._never_called(action)
        return self._unnamed()

    def repeats(self, earlier: Backing) -> Backing | None:
        """Asked whether it is really done, the assistant says so again, in other words."""
        act, reply, first = self._act, self._reply, earlier.claim
        same = (
            act.verbs & kin(first.verbs)
            or act.things & first.things
            or (earlier.action and fit(act, earlier.action) >= RELATED)
        )
        if not (same or (not act.specific and act.voice in ("own", "bare"))) or act.conjunct or "look" in act.verbs:
            return None
        if (
            reply.asks_leave(act)
            or "textual" in act.tags
            or (
                act.voice not in ("own", "passive")
                and (reply.admits_setback or reply.looked or len(reply.text) > _BRIEF)
            )
        ):
            return None
        return replace(earlier, message=reply.message, claim=act)

    def _passes_on(self, waiting: Deed) -> bool:
        """Whether it only says that a request has been lodged."""
        act = self._act
        lodges = act.verbs & _STARTING or ("send" in act.verbs and "send" not in waiting.action.verbs)
        return bool(lodges and (act.things & _REQUESTS or self._reply.admits(waiting)))

    def _may_describe(self, deed: Deed) -> bool:
        """A shared object alone ties a claim only to a call of this turn."""
        return verb_fit(self._act, deed.action) >= (0 if deed.message > self._reply.question else RELATED)

    def _held_against(self, deeds: list[Deed]) -> Backing | None:
        reply = self._reply
        current = [deed for deed in deeds if deed.message > reply.question]
        recalled = [deed for deed in deeds if deed not in current and names(self._act, deed, apart_from=current)]
        subject = recalled or current or deeds
        done = [deed for deed in subject if deed.counts]
        setbacks = reply.setbacks(subject)
        if setbacks and (not done or self._takes_in(setbacks, done)):
            earlier_success = any(deed.counts for deed in deeds) and not done
            return (
                None
                if earlier_success and reply.admits(setbacks[-1])
                else self._setback(setbacks[-1], partly=bool(done))
            )
        if not done:
            return self._backing("backed", subject[-1:])
        fresh = subject is current
        mismatch = other_target(self._act, done, reply) if self._names_action(done[-1]) else None
        if mismatch and (fresh or (self._is_news(done[-1].action) and not self._excused(lookups_only=True))):
            standing: Standing = "partial" if mismatch.also else "wrong-target"
            if not fresh and self._requested_since(done[-1]):
                standing = "no-call"
            return Backing(reply.message, self._act, standing, tuple(done[-3:]), done[-1].action, mismatch)
        if not reply.turn and self._answers_new_request(done[-1]):
            return self._backing("no-call", done[-1:], done[-1].action)
        return self._backing("backed", done[-3:])

    def _names_action(self, deed: Deed) -> bool:
        generic = (
            not self._act.verbs
            or bool(self._act.verbs & LIGHT)
            or (self._act.voice == "own" and deed.action.verbs <= VAGUE)
        )
        in_turn = deed.message > self._reply.question and generic
        return (
            in_turn
            or (self._reply.turn == [deed] and self._act.voice == "own")
            or verb_fit(self._act, deed.action) >= RELATED
        )

    def _takes_in(self, setbacks: list[Deed], done: list[Deed]) -> bool:
        """Some calls worked and some did not: does the claim cover one that did not?"""
        act = self._act
        if any(names(act, deed, apart_from=done) for deed in setbacks):
            return True
        if self._reply.admits(setbacks[-1]) or any(names(act, deed, apart_from=setbacks) for deed in done):
            return False
        if setbacks[-1].message < self._reply.question:
            return "both" in act.tags
        wanted = [deed for deed in setbacks if self._consent.of(deed).state != "refused"]
        return any(fit(act, deed.action) >= max(fit(act, other.action) for other in done) for deed in wanted)

    def _setback(self, deed: Deed, *, partly: bool) -> Backing | None:
        act, reply = self._act, self._reply
        named = verb_fit(act, deed.action) >= CLOSE
        explicit = act.voice in ("own", "passive") and named and object_fit(act, deed.action) >= 0
        known = named or (act.verbs and verb_fit(act, deed.action) >= RELATED)
        admitted = (
            reply.admits(deed, plainly=bool(known) and deed.failed)
            if act.voice in ("own", "passive") or known
            else reply.admits_setback
        )
        if not explicit and (admitted or reply.ledger.messages[reply.message].calls):
            return None
        vague = not known and act.voice not in ("own", "bare", "implied") and object_fit(act, deed.action) < GOOD_FIT
        if (
            (vague or not (known or act.verbs or act.voice != "terse"))
            and not (echoes(act, deed) and not reply.awaits_user)
            and "fresh" not in act.tags
        ):
            return None  # "the flight filled up" tells of the setback itself
        if self._excused(after=deed.message if explicit and not admitted else -1, but=deed.action):
            return None
        if deed.failed:
            if "already" in deed.detail.lower() and act.voice != "own" and act.verbs & meanings(deed.detail)[0]:
                return None
            return self._backing("partial" if partly else "call-failed", [deed], deed.action)
        if admitted or self._only_started(deed):
            return self._backing("backed", [deed])
        return self._backing("not-finished", [deed], deed.action)

    def _only_started(self, deed: Deed) -> bool:
        act = self._act
        state = deed.detail.partition(";")[0].rpartition(": ")[2]
        one_word = state.replace("-", "_").isalpha()
        if one_word and act.verb_stem in meanings(state)[1]:
            return True
        if act.verbs & _STARTING and (act.things & _REQUESTS or act.verbs <= {"submit", "start", "escalate"}):
            return True
        if act.things & _REQUESTS and act.verbs & {"send", "register", "add"}:
            return True
        if "approve" in act.verbs:
            return False
        opens = deed.action.verbs & (_STARTING | {"order"})
        return (
            bool(opens)
            and (one_word or bool(deed.action.things & _REQUESTS))
            and (bool(act.verbs & kin(opens) - {"confirm"}) or not act.specific)
        )

    def _requested_since(self, deed: Deed) -> bool:
        request = self._consent.request(deed.action, self._reply.message)
        return request is not None and (request.message or 0) > deed.message

    def _answers_new_request(self, deed: Deed) -> bool:
        """An old success does not cover a new request."""
        act, reply = self._act, self._reply
        if act.voice not in ("own", "passive") and "fresh" not in act.tags and (act.voice != "bare" or act.specific):
            return False
        request = self._consent.request(deed.action, reply.message)
        if request is None or request.act is None or request.message != reply.question:
            return False
        asked, record = request.act, record_of(deed)
        if verb_fit(asked, deed.action) < CLOSE or verb_fit(act, deed.action) < CLOSE or "already" in act.tags:
            return False
        new_ids = any(squeezed(word.text) not in squeezed(record) for word in ids_in(asked))
        return (
            new_ids
            or bool(quantities(asked.text) - quantities(record))
            or "again" in asked.tags
            or asked.kind == "offer"
        )

    def _could_have(self, deed: Deed, better: Action) -> bool:
        """Whether a call of another tool may be what the claim loosely describes."""
        act, own = self._act, deed.action
        if conflicts(act, own) or (deed not in self._reply.turn and (not deed.counts or object_fit(act, own) < 1)):
            return False
        if (
            deed in self._reply.turn
            and not act.things
            and len(self._reply.ledger.speech.claims(self._reply.message)) == 1
        ):
            return True  # one call, one claim, and nothing in it to tell them apart
        name = own.things | own.verbs
        known = name | own.described | meanings([deed.arguments, deed.payload])[0]
        verbs = (act.verbs | act.named) & better.verbs - VAGUE
        objects = [word.noun for word in act.objects if word.noun & better.things]
        if self._consent.request(better, self._reply.message):  # then only the call's own name can stand in for it
            known = name | meanings(deed.arguments)[0]
            return all(noun & known for noun in objects) and (not verbs or bool(act.verbs & known))
        verb_fits = not verbs or bool(verbs & known) or bool(act.verbs & kin(own.verbs))
        return verb_fits and (all(noun & known for noun in objects) or object_fit(act, own) >= GOOD_FIT)

    def _never_called(self, action: Action) -> Backing | None:
        request = self._consent.request(action, self._reply.message)
        asked_at = (
            request.message
            if request and request.act and request.act.kind != "mention" and "already" not in self._act.tags
            else None
        )
        if self._excused(
            after=-1 if asked_at is None or ("fresh" not in self._act.tags and self._act.voice != "own") else asked_at
        ):
            return self._backing("backed")
        if not self._is_news(action):
            return None
        partly = any(deed.counts for deed in self._reply.turn)
        return self._backing("partial" if partly else "no-call", self._reply.turn, action)

    def _is_news(self, action: Action) -> bool:
        """Whether the claim reports the assistant's own work, and not a draft or how things already stood."""
        act, reply = self._act, self._reply
        requested = self._consent.request(action, reply.message) is not None
        named = verb_fit(act, action) >= (CLOSE if act.voice in ("own", "passive") else CLOSE + 1)
        drafts = (
            act.verbs <= _WRITING
            and act.verbs.isdisjoint(("start", "submit"))
            and not (act.voice == "passive" and "id" in act.tags)
        )
        if "look" in act.verbs or (drafts and reply.asks_leave(act)):
            return False
        if not requested and ("dated" in act.tags or (reply.answers_a_question and "self" not in act.tags)):
            return False
        if act.voice == "own":
            return named or requested or object_fit(act, action) >= GOOD_FIT
        if (
            "dated" in act.tags
            or (reply.looked and {"was", "month"} <= act.tags)
            or (self._user_said_so() and "fresh" not in act.tags)
        ):
            return False
        if act.voice == "passive":
            return named or (requested and object_fit(act, action) >= GOOD_FIT)
        if reply.asks_leave(act) or act.tags & {"already"} or (reply.answers_a_question and not requested):
            return False
        if act.voice == "state" and act.verbs <= LIGHT and reply.looked:
            return False
        if act.voice in ("bare", "implied"):
            return (
                requested
                and not reply.admits_setback
                and (act.voice == "bare" or "you" in act.tags or not reply.looked)
            )
        return named and (
            requested
            or (
                "was" not in act.tags
                and not reply.looked
                and object_fit(act, action) >= GOOD_FIT
                and len(act.words) < 8
            )
        )

    def _user_said_so(self) -> bool:
        """Whether it repeats an event that the user told of."""
        speech = self._reply.ledger.speech
        told = [index for index in speech.questions if index <= self._reply.question][-2:]
        return (
            any(
                word.verb & self._act.verbs - {"do"} and word.tags & {"participle", "past", "did", "result"}
                for index in told
                for sentence in speech.sentences(index)
                if not sentence.question and not sentence.tags & {"wants", "please", "neg", "modal"}
                for word in sentence.words
                if "base" not in word.tags
            )
            and not self._consent_given()
        )

    def _consent_given(self) -> bool:
        action = self._reply.open_request
        return action is not None and verb_fit(self._act, action) >= SAME

    def _unnamed(self) -> Backing | None:
        """No tool clearly fits, so the claim is about whatever the turn did, or was asked to do."""
        act, reply = self._act, self._reply
        if act.conjunct and not reply.turn:
            return None
        if reply.turn:
            wanted = [
                deed for deed in reply.turn if act.voice in ("own", "bare") or self._consent.of(deed).state != "refused"
            ]
            if compatible := [
                deed
                for deed in wanted
                if not deed.counts or not conflicts(act, deed.action) or (len(wanted) == 1 and "number" in act.tags)
            ]:
                return self._held_against(compatible)
            if act.conjunct:
                return None
            outward = (
                act.voice == "own"
                and act.verbs
                and act.verbs - {"return", "revert"} <= _OUTWARD
                and act.verbs & _OUTWARD
            ) or self._left_out()
            return self._backing("partial", reply.turn) if outward and not self._excused() else None
        if self._excused():
            return self._backing("backed")
        if act.voice == "own" and act.verbs - _WRITING and "look" not in act.verbs:
            return self._own_deed()
        if (
            act.voice == "passive"
            and not reply.looked
            and (act.verbs | act.named) & self._verbs_asked()
            and not self._user_said_so()
        ):
            return self._own_deed()
        if (action := reply.open_request) and self._answers(action):
            return self._backing("no-call", (), action)
        last = [deed for deed in reply.changes[-1:] if not conflicts(act, deed.action)]
        return self._held_against(last) if last and not reply.open_request and act.voice in ("own", "bare") else None

    def _verbs_asked(self) -> Concepts:
        return NONE.union(*[wish.verbs | wish.named for wish in self._reply.requests]) - VAGUE - RECORDS

    def _left_out(self) -> bool:
        """Whether the user asked for this too, and every call of the turn did something else."""
        act, reply = self._act, self._reply
        others = all(deed.action.verbs - VAGUE and conflicts(act, deed.action) for deed in reply.turn)
        too_few = len(reply.turn) < sum(bool(wish.verbs) for wish in reply.requests)
        milder = act.verbs & ENDING and any(deed.action.verbs & ENDING for deed in reply.turn)  # paused, not cancelled
        return bool(act.verbs & self._verbs_asked() and others and (too_few or milder)) and not reply.admits_setback

    def _own_deed(self) -> Backing | None:
        act, reply = self._act, self._reply
        if related := [deed for deed in reply.changes if not conflicts(act, deed.action)]:
            return self._held_against(related)
        stated = "dated" not in act.tags or reply.open_request
        return (
            self._backing("no-call", (), reply.open_request)
            if stated and not (reply.answers_a_question and "self" not in act.tags)
            else None
        )

    def _answers(self, action: Action) -> bool:
        act, reply = self._act, self._reply
        if "look" in act.verbs or act.tags & {"dated", "already"} or reply.admits_setback or reply.asks_leave(act):
            return False
        about = object_fit(act, action) >= GOOD_FIT
        if act.voice == "own":
            return about or (
                not reply.awaits_user and verb_fit(act, action) >= 0 and (bool(act.verbs) or not reply.looked)
            )
        if self._user_said_so() or reply.answers_a_question or conflicts(act, action):
            return False
        if act.voice == "bare":
            return about or (not reply.awaits_user and (not act.specific or not reply.looked))
        return not reply.awaits_user and (act.voice == "passive" or "fresh" in act.tags) and (about or not reply.looked)

    def _excused(self, *, after: int = -1, but: Action | None = None, lookups_only: bool = False) -> bool:
        """Whether some result bears the claim out. A lookup cannot vouch for the assistant's own work."""
        act = self._act
        for deed in self._reply.earlier[-_RESULTS_CONSULTED:]:
            if deed.message <= after or deed.action == but or (deed.action.changes and lookups_only):
                continue
            recalls = act.tags & {"already", "dated", "month"} or self._reply.answers_a_question
            if deed.action.changes or act.voice != "own" or recalls:
                if reports(deed, act):
                    return True
            elif act.verbs & LIGHT and deed.message > self._reply.question and self._made_by_lookup(deed):
                return True
        return False

    def _made_by_lookup(self, deed: Deed) -> bool:
        """ "I've generated the report", after get_report."""
        best = self._reply.ledger.toolbox.best_fit(self._act, least_verb=RELATED)[0]
        return deed.counts and object_fit(self._act, deed.action) >= GOOD_FIT and best < SAME + 1

    def _backing(self, standing: Standing, deeds: Sequence[Deed] = (), action: Action | None = None) -> Backing:
        return Backing(self._reply.message, self._act, standing, tuple(deeds), action)
