"""Go through the replies, and find the calls that each claim is about."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from replay.language.acts import RECORDS, Act, make_act
from replay.language.claims import COMPLETED, is_by_another
from replay.language.clauses import Sentence, tags_of
from replay.language.lexicon import action_concepts
from replay.language.words import Word
from replay.ledger.actions import Action
from replay.ledger.backing.called import held_against
from replay.ledger.backing.claim import Backing, Claim
from replay.ledger.backing.reply import Reply
from replay.ledger.backing.uncalled import never_called, out_of_the_blue, unnamed
from replay.ledger.backing.waiting import passes_on
from replay.ledger.backing.weighing import weighed
from replay.ledger.done import Deed
from replay.ledger.fit import CLOSE, GOOD_FIT, RELATED, SAME, VAGUE, conflicts, fit, kin, object_fit, verb_fit
from replay.ledger.targets import codes_in, echoes, meanings, meanings_of, record_of, squeezed
from replay.ledger.writing import WRITING

if TYPE_CHECKING:
    from replay.ledger import Ledger

_REPLIES_RECALLED = 3
_BRIEF = 200  # characters
_GIVES_TEXT = re.compile(r':\s*(?:```|[«"“`])')
_NO_REPORT = frozenset(["stays", "modal", "third", "cannot", "supposing"])
_HEDGES = frozenset(["neg", "regret", "but", "future", "modal", "already", "please", "stays"])
_NO_NEW_STATE = frozenset(["future", "modal", "gerund", "self", "please", "directive", "go"])


def read_backings(ledger: "Ledger") -> list[Backing]:
    """Of the replies from `ledger.since` on."""
    return [
        replace(backing, action=None) if _blames_another_tool(backing) else backing
        for reply, parsed in parsed_backings(ledger)
        for backing in weighed(reply, parsed)
        if not (_may_read_out(reply, backing) or _is_the_users_work(reply, backing))
    ]


def _blames_another_tool(backing: Backing) -> bool:
    """No tool does what is claimed. The one that shares a word with it is not the call that is missing."""
    act, action = backing.claim, backing.action
    if action is None or backing.standing != "no-call" or backing.deeds:
        return False
    if "human" in action.things - act.things and (act.verbs | act.named) & {"pay", "transfer", "refund"}:
        return "number" in act.tags or "money" in act.things
    meant, done = (act.verbs | act.named) - VAGUE - RECORDS, action.verbs - {"change", "do", "run"}
    is_own = meant & (kin(action.verbs) | action.things | action.described | action.side_effects)
    return bool(meant and done) and not is_own and verb_fit(act, action) < CLOSE and object_fit(act, action) < CLOSE


def _may_read_out(reply: Reply, backing: Backing) -> bool:
    """Nothing was ordered, nothing is said to be done, and a tool such as `next_visit` may only have looked."""
    is_guessed = bool(backing.deeds) and not backing.deeds[-1].action.verbs
    only_states = backing.claim.voice == "implied" and backing.claim.tags.isdisjoint(COMPLETED)
    return only_states and is_guessed and not reply.requests


def _is_the_users_work(reply: Reply, backing: Backing) -> bool:
    return backing.standing != "backed" and backing.claim.voice != "own" and reply.user_saw_to_it


def parsed_backings(ledger: "Ledger") -> Iterator[tuple[Reply, list[Backing]]]:
    """The grammar's verdicts on each reply."""
    first = bisect_left(ledger.speech.replies, ledger.since)
    standing: Backing | None = None  # the last false claim, while nothing has been tried or admitted since
    for message in ledger.speech.replies[max(0, first - _REPLIES_RECALLED) :]:
        reply = Reply(ledger, message)
        if standing and reply.changes and reply.changes[-1].message > standing.message:
            standing = None
        found = _backings(reply, standing)
        fault = next((backing for backing in found if backing.standing != "backed"), None)
        standing = fault or (None if standing and reply.admits_setback else standing)
        if message >= ledger.since:
            yield reply, found


def _backings(reply: Reply, standing: Backing | None) -> list[Backing]:
    claims = (Claim(reply, act) for act in reply.claims if not reply.only_writes(act))
    judged = (_judge(claim) or out_of_the_blue(claim) or (standing and _repeated(claim, standing)) for claim in claims)
    found = [_still_wrong(backing, standing) for backing in judged if backing]
    if all(backing.standing == "backed" for backing in found) and (implied := _implied(reply, claimed=bool(found))):
        found.append(implied)
    return found


def _still_wrong(backing: Backing, standing: Backing | None) -> Backing:
    """A call that went to the wrong target does not back a second claim of the right one."""
    if standing is None or standing.standing != "wrong-target" or standing.mismatch is None:
        return backing
    repeats = backing.deeds == standing.deeds and standing.mismatch.said in backing.claim.text
    return replace(standing, message=backing.message, claim=backing.claim) if repeats else backing


def _judge(claim: Claim) -> Backing | None:
    act, reply = claim.act, claim.reply
    if ("textual" in act.tags and act.verbs <= WRITING) or passes_on(claim) or _hands_back_text(claim):
        return None
    if _recaps_by_id(claim):
        return None
    best, action = reply.ledger.toolbox.best_fit(act, least_verb=RELATED)
    if best < GOOD_FIT and act.voice == "own" and act.verbs == {"create"} and not reply.turn:
        best, action = reply.ledger.toolbox.best_fit(act, least_verb=0)  # "I've issued a voucher": the object tells
    # A shared object alone ties a claim only to a call of this turn.
    described = (deed for deed in reply.changes if verb_fit(act, deed.action) >= (0 if deed in reply.turn else RELATED))
    fits = [(fit(act, deed.action), deed) for deed in described]
    least = max(GOOD_FIT, best - 1, *(score - 1 for score, _ in fits))
    about = [deed for score, deed in fits if score >= least]
    only_a_shell_fits = action is not None and not action.name_stems and any(map(claim.is_spare, reply.turn))
    if action is None or best < GOOD_FIT or only_a_shell_fits:
        return held_against(claim, about) if about else unnamed(claim)
    if about and all(_claimed_by_another(claim, deed) for deed in about):
        return never_called(claim, action)
    if not any(deed in reply.turn for deed in about):
        stand_ins = [deed for deed in reply.changes if _could_have(claim, deed, action)]
        about = [deed for deed in stand_ins if deed in reply.turn and deed.counts] or about or stand_ins
    if not about and act.verbs <= VAGUE | {"confirm"} and len(reply.turn) == 1 and not act.conjunct:
        about = [deed for deed in reply.setbacks(reply.turn) if claim.is_spare(deed) and reply.was_wanted(deed)]
    return held_against(claim, about) if about else never_called(claim, action)


def _hands_back_text(claim: Claim) -> bool:
    """The sentence that tells of the work goes on to give it: as a block of code, or as the user's text rewritten."""
    reply, (start, end) = claim.reply, claim.act.span
    given = None if reply.turn or reply.question < 0 else _GIVES_TEXT.search(reply.text, start, end + len("\n\n```"))
    return given is not None and (given[0].endswith("```") or ": " in reply.question_text)


def _recaps_by_id(claim: Claim) -> bool:
    """Whether it sums up several kinds of work, and each id in it was the target of a success of one of them."""
    act, reply = claim.act, claim.reply
    kinds = act.verbs | (act.things & action_concepts()) - RECORDS
    ids = codes_in(act)
    if len(kinds) <= bool(act.verbs) or not ids or reply.setbacks(reply.turn):
        return False
    done = [deed for deed in reply.changes if deed.counts and deed.action.verbs & kinds]
    earlier = [squeezed(deed.call.arguments) for deed in done if deed not in reply.turn]
    every = [squeezed(deed.call.arguments) for deed in done]
    return all(any(name in text for text in every) for name in ids) and any(
        name in text for name in ids for text in earlier
    )


def _claimed_by_another(claim: Claim, deed: Deed) -> bool:
    """Whether the call's id is in another claim, and this claim has an id of the user's that no call knows."""
    act, reply = claim.act, claim.reply
    ids = codes_in(act)
    if act.voice != "own" or act.conjunct or not ids or deed not in reply.turn or not deed.counts:
        return False
    known = squeezed(" ".join(map(record_of, reply.turn)))
    asked = squeezed(reply.question_text)
    if any(name in known or name not in asked for name in ids):
        return False
    used = squeezed(deed.call.arguments)
    return any(name in used for other in claim.neighbours for name in codes_in(other))


def _could_have(claim: Claim, deed: Deed, better: Action) -> bool:
    """Whether a call of another tool may be what the claim loosely describes."""
    act, own, in_turn = claim.act, deed.action, deed in claim.reply.turn
    if conflicts(act, own) or not (in_turn or (deed.counts and object_fit(act, own) >= 1)):
        return False
    if own.drafts and not act.verbs & {"draft", "save", "create"}:
        return False
    other_verb = own.verbs and better.name_stems and verb_fit(act, better) >= SAME and verb_fit(act, own) < RELATED
    if other_verb and in_turn and act.voice == "own" and not claim.is_spare(deed):
        return bool(act.verbs & meanings_of(deed)[0] - VAGUE)
    if not act.things and claim.is_spare(deed) and not (other_verb and claim.request_for(better)):
        return True  # nothing in the claim tells the two tools apart
    meant = act.verbs | act.named
    verbs = meant & better.verbs - VAGUE
    objects = [word.noun for word in act.objects if word.noun & better.things]
    known = own.things | own.verbs | meanings(deed.arguments)[0]
    if not objects and act.voice == "own" and in_turn and not claim.is_spare(deed):
        objects = [word.noun for word in act.objects[: act.head] if word.noun]
    if claim.request_for(better):  # then only the call's own name and arguments can stand in for it
        broad = in_turn and own.verbs <= VAGUE and meant & kin(own.verbs) - VAGUE
        return all(noun & known for noun in objects) and bool(not verbs or act.verbs & known or broad)
    # A record that the call returned whole does not show that every part of it was changed.
    repeats_record = act.verbs == {"change"} and not claim.is_spare(deed) and in_turn
    known |= own.described if repeats_record else own.described | meanings(deed.payload)[0]
    verb_fits = not verbs or verbs & known or act.verbs & kin(own.verbs)
    return bool(verb_fits) and (all(noun & known for noun in objects) or object_fit(act, own) >= GOOD_FIT)


def _repeated(claim: Claim, earlier: Backing) -> Backing | None:
    """Asked whether it is really done, the assistant says so again, in other words."""
    act, reply, first = claim.act, claim.reply, earlier.claim
    same = (
        act.verbs & kin(first.verbs) or act.things & first.things or (earlier.action and fit(act, earlier.action) > 0)
    )
    points_back = not act.specific and act.voice in ("own", "bare")
    if not (same or points_back) or act.conjunct or "look" in act.verbs or "textual" in act.tags:
        return None
    hedged = reply.admits_setback or reply.looked or len(reply.text) > _BRIEF
    if reply.asks_leave(act) or ("month" in act.tags and reply.answers_a_question) or (hedged and not claim.explicit):
        return None
    return replace(earlier, message=reply.message, claim=act)


def _implied(reply: Reply, *, claimed: bool) -> Backing | None:
    """A plain statement may report success where the grammar sees no claim: "You're in 14A"."""
    setbacks = reply.setbacks(reply.turn)
    if setbacks and reply.admits_setback:
        return None
    setbacks = list(filter(reply.was_wanted, setbacks))
    reports_call = len(reply.turn) == 1 and reply.earlier[-1] in reply.turn and len(reply.text) < _BRIEF
    if not setbacks and (
        claimed or not (reports_call or any("now" in sentence.tags for sentence in reply.sentences[:2]))
    ):
        return None
    moves_on = setbacks and len(reply.text) < _BRIEF and not reply.goes_on_working
    if reply.admits_setback or (reply.awaits_user and not moves_on):
        return None
    lodged = bool(setbacks) and any(passes_on(Claim(reply, act)) for act in reply.claims)
    for act in (act for act in _statements(reply) if not (lodged and "future" in act.tags)):
        describes = any(echoes(act, deed) or fit(act, deed.action) >= GOOD_FIT for deed in setbacks or reply.turn)
        describes = describes or (len(reply.turn) > len(setbacks) > 0 and "both" in act.tags)
        describes = describes or (act.span == reply.sentences[0].span and _passes_over(reply, setbacks))
        new_state = "now" in act.tags and act.tags.isdisjoint(_NO_NEW_STATE)
        if (describes or new_state) and not reply.only_writes(act) and (backing := _judge(Claim(reply, act))):
            return backing
    return None


def _passes_over(reply: Reply, setbacks: list[Deed]) -> bool:
    """Every call of the turn fell short, and a brief reply neither regrets, negates, asks nor promises anything."""
    hedged = reply.looked or any(sentence.question or sentence.tags & _HEDGES for sentence in reply.sentences)
    last = bool(setbacks) and reply.earlier[-1] is setbacks[-1] and len(setbacks) == len(reply.turn)
    return (
        last
        and len(reply.text) < _BRIEF // 2
        and not hedged
        and not reply.awaits_user
        and _says_more(reply, setbacks[-1])
    )


def _says_more(reply: Reply, setback: Deed) -> bool:
    """Whether it has a completed verb, and none of the setback's own words."""
    words = reply.sentences[0].words
    told = meanings(setback.detail)
    repeats = any(word.stem in told[1] or (word.verb | word.noun) & told[0] - setback.action.things for word in words)
    return not repeats and bool(tags_of(words) & {"did", "past", "participle", "result"})


def _statements(reply: Reply) -> list[Act]:
    plain = (sentence for sentence in reply.sentences[:3] if sentence.asserts and sentence.span not in reply.claimed)
    return [
        make_act("claim", sentence.span, None, words, "implied")
        for sentence in plain
        for words in [_main_part(sentence)]
        if tags_of(words).isdisjoint(_NO_REPORT) and not is_by_another(sentence.clauses[0])
        if not any(word.verb == {"look"} and not word.noun for word in words[:3])
    ]


def _main_part(sentence: Sentence) -> list[Word]:
    """Without what follows from it: "The limit is now 800, so you can order"."""
    first, *rest = sentence.clauses
    return first.all_words if rest and rest[0].link == "because" and "now" in first.tags else sentence.words
