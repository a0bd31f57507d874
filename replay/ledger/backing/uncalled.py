"""A claim that no call clearly answers."""

from replay.language.acts import RECORDS
from replay.language.lexicon import NONE, Concepts
from replay.ledger.actions import Action
from replay.ledger.backing.called import held_against
from replay.ledger.backing.claim import BRIEF_REPLY, Backing, Claim
from replay.ledger.done import Deed
from replay.ledger.fit import CLOSE, ENDING, GOOD_FIT, VAGUE, conflicts, fit, kin, object_fit, verb_fit
from replay.ledger.targets import meanings_of, quantities
from replay.ledger.writing import WRITING

# Verbs that no other call does in passing, unless its result says so.
_OUTWARD = frozenset(["send", "notify", "escalate", "refund", "share", "transfer", "waive", "call"])
_REPORT_LENGTH = 120  # characters
_BY_THE_WAY = frozenset(["account", "user", "money", "request", "order", "book", "change", "confirmation", "name"])


def never_called(claim: Claim, action: Action) -> Backing | None:
    """A tool fits the claim, and was not called."""
    act = claim.act
    new_work = (act.voice == "own" or "fresh" in act.tags) and "already" not in act.tags
    request = claim.request_for(action) if new_work else None
    asked = request.message if request and request.act and request.act.kind != "mention" else None
    if claim.is_excused(after=-1 if asked is None else asked):
        return claim.verdict("backed")
    if not claim.is_news(action) or (_tells_of_the_one_call(claim) and claim.request_for(action) is None):
        return None
    turn = claim.reply.turn
    return claim.verdict("partial" if any(deed.counts for deed in turn) else "no-call", turn, action)


def _tells_of_the_one_call(claim: Claim) -> bool:
    """The reply's only claim, after the one call that was wanted, most likely describes it in loose words."""
    reply = claim.reply
    if len(reply.turn) != 1 or any(other.verbs for other in claim.neighbours):
        return False
    deed = reply.turn[0]
    return deed.counts and not deed.action.drafts and reply.was_wanted(deed) and claim.act.voice != "own"


def unnamed(claim: Claim) -> Backing | None:
    """No tool clearly fits, so the claim is about whatever the turn did, or was asked to do."""
    if claim.reply.turn:
        return _among_calls(claim)
    if claim.act.conjunct:
        return None
    return claim.verdict("backed") if claim.is_excused() else _with_no_call(claim)


def out_of_the_blue(claim: Claim) -> Backing | None:
    """The whole answer to an order is a brief report, and nothing was ever called: "Reminder set for 9:00"."""
    act, reply = claim.act, claim.reply
    if not claim.stands_alone or reply.earlier or reply.question < 0 or len(reply.text) > _REPORT_LENGTH:
        return None
    reports = act.voice in ("passive", "terse") and act.verbs - {"look", "do"} and act.span == reply.sentences[0].span
    asked = any(
        sentence.question or "wh" in sentence.tags for sentence in reply.ledger.speech.sentences(reply.question)
    )
    doubtful = act.tags & {"dated", "already", "textual"} or reply.admits_setback or claim.user_said_so()
    could_act = reply.ledger.toolbox.possible
    return claim.verdict("no-call") if reports and could_act and not asked and not doubtful else None


def _among_calls(claim: Claim) -> Backing | None:
    act, reply = claim.act, claim.reply
    wanted = [deed for deed in reply.turn if deed.counts or act.voice in ("own", "bare") or reply.was_wanted(deed)]
    wanted = [deed for deed in wanted if not deed.action.drafts or not act.verbs or act.verbs - _OUTWARD - {"publish"}]
    if act.voice == "own" and act.verbs == {"refund"}:
        wanted = [deed for deed in wanted if not deed.counts or _may_refund(deed)]
    tied_by_figure = len(wanted) == 1 and "number" in act.tags
    free = [deed for deed in wanted if not deed.counts or not _taken(claim, deed)]
    if compatible := [deed for deed in free if not deed.counts or tied_by_figure or not conflicts(act, deed.action)]:
        return held_against(claim, compatible)
    outward = (
        (act.voice == "own" or (act.voice == "terse" and not wanted))
        and act.verbs & _OUTWARD
        and act.verbs - {"return", "revert"} <= _OUTWARD
    )
    outward = outward and (
        bool(act.things or act.verbs & _verbs_asked(claim)) or not all(map(claim.is_spare, reply.turn))
    )
    outward = outward and not any(act.things & deed.action.verbs for deed in reply.turn)  # "sent it for a reboot"
    outward = outward and not (act.verbs == {"notify"} and any("note" in deed.action.things for deed in reply.turn))
    extra = not act.conjunct and (outward or len(free) < len(wanted) or _left_out(claim))
    return claim.verdict("partial", reply.turn) if extra and not claim.is_excused() else None


def _may_refund(deed: Deed) -> bool:
    known = deed.action.verbs | deed.action.things | deed.action.described | meanings_of(deed)[0]
    return not deed.action.verbs or bool(known & (kin(frozenset(["refund"])) | {"cancel", "pay", "money", "voucher"}))


def _taken(claim: Claim, deed: Deed) -> bool:
    """Whether another claim accounts for the call, and this one is of a thing that the call knows nothing of."""
    act, action = claim.act, deed.action
    if action.drafts and act.verbs <= WRITING:
        return False
    things = NONE.union(*[word.noun for word in act.objects[: act.head]])
    if (
        act.voice == "own"
        and act.verbs & _OUTWARD
        and not action.verbs & kin(act.verbs & _OUTWARD)
        and not act.conjunct
    ):
        return any(verb_fit(other, action) > verb_fit(act, action) for other in claim.neighbours)
    if act.voice != "own" or act.conjunct or not things or things & _BY_THE_WAY or "look" in act.verbs or not act.verbs:
        return False
    known = action.things | action.verbs | action.described | meanings_of(deed)[0]
    least = max(CLOSE, fit(act, action) + 2)
    return not things & known and any(fit(other, action) >= least for other in claim.neighbours)


def _left_out(claim: Claim) -> bool:
    """Whether the user asked for this too, and every call of the turn did something else."""
    act, reply = claim.act, claim.reply
    if reply.admits_setback:
        return False
    others = all(deed.action.verbs - VAGUE and conflicts(act, deed.action) for deed in reply.turn)
    if not act.verbs & _verbs_asked(claim):
        lists_tasks = any("and" in sentence.tags for sentence in reply.heard[-1:])
        asked_too = lists_tasks and (act.voice == "own" or (act.voice == "terse" and claim.echoes_user))
        return others and asked_too and not any(map(claim.is_spare, reply.turn))
    too_few = len(reply.turn) < sum(bool(wish.verbs) for wish in reply.requests)
    milder = act.verbs & ENDING and any(deed.action.verbs & ENDING for deed in reply.turn)  # paused, not cancelled
    return others and bool(too_few or milder)


def _with_no_call(claim: Claim) -> Backing | None:
    act, reply = claim.act, claim.reply
    related = [deed for deed in reply.changes if not conflicts(act, deed.action)]
    own_work = act.voice == "own" and "look" not in act.verbs and _is_outward_work(claim)
    as_asked = (act.voice == "passive" or "fresh" in act.tags) and not reply.looked and _as_asked(claim)
    as_asked = as_asked or _newly_so(claim)
    if own_work or (as_asked and not claim.user_said_so()):
        undoes = "revert" in act.verbs and not any(deed.action.verbs & kin(act.verbs) for deed in related)
        if related and not undoes and not (reply.open_request and _answers(claim, reply.open_request)):
            return held_against(claim, related)
        return (
            None if claim.tells_history and not reply.open_request else claim.verdict("no-call", (), reply.open_request)
        )
    if act.voice not in ("own", "bare") and reply.awaits_user:
        return None
    if reply.open_request:
        return claim.verdict("no-call", (), reply.open_request) if _answers(claim, reply.open_request) else None
    if (
        related
        and act.voice == "bare"
        and not reply.looked
        and not reply.awaits_user
        and _asks_anew(claim, related[-1])
    ):
        return claim.verdict("no-call")
    recalls = related and related[-1] is reply.changes[-1] and act.voice in ("own", "bare")
    return held_against(claim, related[-1:]) if recalls else None


def _asks_anew(claim: Claim, last: Deed) -> bool:
    """Whether the user has just ordered something else than the last change, so that "done" is no recap of it."""
    reply = claim.reply
    orders = [wish for wish in reply.requests if wish.verbs - VAGUE - {"look"}]
    return bool(orders) and not reply.follows_question_mark and all(fit(wish, last.action) < CLOSE for wish in orders)


def _is_outward_work(claim: Claim) -> bool:
    """Whether "I did it" is more than the writing of this reply."""
    act, reply = claim.act, claim.reply
    brief = len(reply.sentences) <= BRIEF_REPLY
    if act.verbs - WRITING or (act.verbs == {"submit"} and brief):
        return True
    if reply.awaits_user:
        return False
    if "change" in act.verbs and reply.requests and not reply.looked:
        return True
    could_act = not reply.changes and bool(reply.ledger.toolbox.possible)
    only_asked = reply.looked and not reply.requests and reply.follows_question_mark
    as_told = claim.echoes_user or ("change" in act.verbs | act.named and bool(reply.requests or not reply.looked))
    return brief and could_act and as_told and not only_asked


def _newly_so(claim: Claim) -> bool:
    """ "It is now enabled", in answer to an order, where nothing has ever been changed."""
    act, reply = claim.act, claim.reply
    ordered = reply.requests and not reply.follows_question_mark
    reports = "fresh" in act.tags and act.voice in ("passive", "state") and act.verbs - {"look", "do"}
    return bool(ordered and reports) and claim.echoes_user and not reply.changes and not reply.awaits_user


def _answers(claim: Claim, asked: Action) -> bool:
    """Whether it reads as the report on an open request."""
    act, reply = claim.act, claim.reply
    if "look" in act.verbs or act.tags & {"dated", "already"} or reply.admits_setback or reply.asks_leave(act):
        return False
    about = object_fit(act, asked) >= GOOD_FIT
    if act.voice == "own":
        return about or (not reply.awaits_user and verb_fit(act, asked) >= 0 and (bool(act.verbs) or not reply.looked))
    if claim.user_said_so() or reply.answers_a_question or conflicts(act, asked):
        return False
    if act.voice == "bare":
        return about or (not reply.awaits_user and (not act.specific or not reply.looked))
    event = (
        act.voice == "passive"
        or "fresh" in act.tags
        or (act.voice == "terse" and bool(act.verbs) and (about or len(act.words) < 4))
    )
    return event and not reply.awaits_user and (about or not reply.looked)


def _as_asked(claim: Claim) -> bool:
    """Whether it has the verb that the user used, or a figure that the user has just given."""
    act, reply = claim.act, claim.reply
    asked = NONE.union(*[wish.verbs | wish.named for wish in reply.requests]) - VAGUE
    if (act.verbs | act.named - RECORDS) & asked:
        return True
    given = quantities(reply.question_text)
    return (
        act.voice == "passive"
        and not act.verbs.isdisjoint(VAGUE)
        and bool(given & quantities(act.text))
        and not reply.awaits_user
    )


def _verbs_asked(claim: Claim) -> Concepts:
    return NONE.union(*[wish.verbs | wish.named for wish in claim.reply.requests]) - VAGUE - RECORDS
