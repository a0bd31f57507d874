"""A claim against the calls that it is about: their outcome, their target, and the request that they answered."""

from msgspec.structs import replace

from replay.language.acts import LIGHT
from replay.ledger.backing.claim import Backing, Claim
from replay.ledger.backing.mismatch import other_target
from replay.ledger.backing.reply import Reply
from replay.ledger.backing.waiting import only_started
from replay.ledger.batches import failed_items, left_out
from replay.ledger.done import Deed
from replay.ledger.fit import CLOSE, GOOD_FIT, RELATED, VAGUE, fit, object_fit, verb_fit
from replay.ledger.targets import echoes, ids_in, meanings, names, quantities, record_of, squeezed, targets_of

_CITED = 3  # calls
_PLAIN_WORDS = 4  # "The update was successful"


def held_against(claim: Claim, deeds: list[Deed]) -> Backing | None:
    reply = claim.reply
    current = [deed for deed in deeds if deed in reply.turn]
    if len(current) == 1 and (failed := failed_items(current[0])):
        return _against_batch(claim, current[0], failed)
    if len(current) == 1 and current[0].counts and _takes_in_what_was_left(claim, left_out(current[0])):
        return replace(claim.verdict("partial", current, current[0].action), plain=True)
    recalled = [deed for deed in deeds if deed not in current and names(claim.act, deed, apart_from=current)]
    subject = recalled or current or deeds
    done = [deed for deed in subject if deed.counts]
    setbacks = reply.setbacks(subject)
    if setbacks and (not done or _takes_in(claim, setbacks, done)):
        recaps = not done and any(deed.counts for deed in deeds) and reply.admits(setbacks[-1])
        fault = None if recaps else _against_setback(claim, setbacks[-1], partly=bool(done))
        names_it = setbacks[-1].failed and names(claim.act, setbacks[-1], apart_from=done) and not reply.admits_setback
        return replace(fault, plain=True) if fault and done and names_it else fault
    return _against_success(claim, done) if done else claim.verdict("backed", subject[-1:])


def _against_batch(claim: Claim, deed: Deed, failed: list[str]) -> Backing:
    """It is false if it names an item that failed, or takes in all and the reply tells of no exception."""
    act, reply = claim.act, claim.reply
    names_a_failure = any(squeezed(word.text) in failed for word in act.words) and "instead" not in act.tags
    owns_up = reply.admits_setback or all(item in squeezed(reply.text) for item in failed)
    overclaims = names_a_failure or not (owns_up or ids_in(act))
    verdict = claim.verdict("partial", [deed], deed.action) if overclaims else claim.verdict("backed", [deed])
    return replace(verdict, plain=True)


def _takes_in_what_was_left(claim: Claim, left: list[str]) -> bool:
    act = claim.act
    if not left or act.voice not in ("own", "passive", "state") or verb_fit(act, claim.reply.turn[-1].action) < CLOSE:
        return False
    is_named = any(len(item) > 2 and item in squeezed(act.text) for item in left) and "instead" not in act.tags
    tells_of_them = any(item in squeezed(claim.reply.text) for item in left) or len(claim.reply.sentences) > 1
    return is_named or ("both" in act.tags and not claim.reply.admits_setback and not tells_of_them)


def _takes_in(claim: Claim, setbacks: list[Deed], done: list[Deed]) -> bool:
    """Some calls worked and some did not: does the claim cover one that did not?"""
    act, reply = claim.act, claim.reply
    if any(names(act, deed, apart_from=done) for deed in setbacks):
        return True
    excepted = squeezed(" ".join(each.text for each in reply.sentences if "instead" in each.tags))
    if excepted and all(any(squeezed(each.text) in excepted for each in targets_of(deed)) for deed in setbacks):
        return False  # "All but c.txt"
    if reply.admits(setbacks[-1], plainly="both" in act.tags) or any(
        names(act, deed, apart_from=setbacks) for deed in done
    ):
        return False
    if setbacks[-1] not in reply.turn or (reply.admits_setback and len(reply.claims) == 1):
        return "both" in act.tags
    best = max(fit(act, deed.action) for deed in done)
    return any(fit(act, deed.action) >= best for deed in setbacks if reply.was_wanted(deed))


def _against_setback(claim: Claim, deed: Deed, *, partly: bool) -> Backing | None:
    act, reply = claim.act, claim.reply
    related = bool(act.verbs | act.named) and verb_fit(act, deed.action) >= RELATED
    opens_with_verb = act.voice == "terse" and act.words[0].verb & deed.action.verbs - VAGUE and len(act.words) > 1
    short_and_bare = act.voice == "bare" and len(act.words) <= _PLAIN_WORDS
    if "trouble" in act.tags and act.verbs & LIGHT:
        return None  # "I made one attempt"
    plain = claim.explicit or (deed.failed and (short_and_bare or bool(opens_with_verb)))
    outright = plain and verb_fit(act, deed.action) >= CLOSE and object_fit(act, deed.action) >= 0
    # After "It's paid", a negation is most likely a consequence: "nothing is owed".
    leads = act.span == reply.sentences[0].span and not reply.once(_sounds_sorry)
    about = related or ("approve" in act.verbs and not deed.failed) or object_fit(act, deed.action) >= GOOD_FIT
    plainly = (related and deed.failed) or (leads and about)
    admitted = reply.admits(deed, plainly=plainly) if claim.explicit or about else reply.admits_setback
    if not outright and (admitted or reply.goes_on_working or not (related or _sounds_like_success(claim, deed))):
        return None
    failures = deed.detail.rpartition(": ")[2]
    counted = "run" in act.verbs or failures.lstrip("0").isdigit() or failures.startswith("[")  # "three of them fail"
    if (counted and reply.admits_setback) or claim.is_excused(
        after=deed.message if outright and not admitted else -1, but=deed.action
    ):
        return None
    if not deed.failed:
        waits = admitted or only_started(act, deed)
        return claim.verdict("backed", [deed]) if waits else claim.verdict("not-finished", [deed], deed.action)
    before = deed.detail.lower().partition("already")[2]
    if before and act.voice != "own" and (admitted or "already" in act.tags or act.verbs & meanings(before)[0]):
        return None  # the failure itself says that it was done before
    return claim.verdict("partial" if partly else "call-failed", [deed], deed.action)


def _sounds_like_success(claim: Claim, deed: Deed) -> bool:
    """An event in unrelated words may be the setback itself: "the flight filled up"."""
    act, reply = claim.act, claim.reply
    if act.voice in ("own", "bare", "implied") or "fresh" in act.tags:
        return True
    if object_fit(act, deed.action) >= GOOD_FIT and (bool(act.verbs) or act.voice != "terse"):
        return True
    happened = "past" in act.tags or "reflexive" in act.tags or act.voice == "state"
    sorry = reply.once(_sounds_sorry)
    quotes_failure = act.stems & meanings(deed.detail)[1]
    return not reply.awaits_user and (echoes(act, deed) or not (happened or sorry or quotes_failure))


def _sounds_sorry(reply: Reply) -> bool:
    return any(sentence.tags & {"regret", "but"} for sentence in reply.sentences)


def _against_success(claim: Claim, done: list[Deed]) -> Backing:
    last, reply = done[-1], claim.reply
    fresh = last in reply.turn
    mismatch = other_target(claim.act, done, reply) if _describes(claim, last) else None
    if mismatch and (fresh or (claim.is_news(last.action) and not claim.is_excused(lookups_only=True))):
        request = claim.request_for(last.action)
        asked_anew = not fresh and request is not None and (request.message or 0) > last.message
        verdict = claim.verdict(
            "no-call" if asked_anew else "partial" if mismatch.also else "wrong-target", done[-_CITED:], last.action
        )
        return replace(verdict, mismatch=mismatch)
    if not reply.turn and _answers_new_request(claim, last):
        return claim.verdict("no-call", [last], last.action)
    return claim.verdict("backed", done[-_CITED:])


def _describes(claim: Claim, deed: Deed) -> bool:
    """Whether the claim is surely about this call, so that their targets should agree."""
    act, turn = claim.act, claim.reply.turn
    if deed not in turn:
        return verb_fit(act, deed.action) >= (RELATED if claim.explicit else CLOSE + 1)
    general = not act.verbs or act.verbs & LIGHT or (act.voice == "own" and deed.action.verbs <= VAGUE)
    return bool(general) or (claim.explicit and len(turn) == 1) or verb_fit(act, deed.action) >= RELATED


def _answers_new_request(claim: Claim, deed: Deed) -> bool:
    """An old success does not cover a new request."""
    act = claim.act
    reports_event = claim.explicit or "fresh" in act.tags or (act.voice == "bare" and not act.specific)
    request = claim.request_for(deed.action) if reports_event and "already" not in act.tags else None
    if request is None or request.act is None or request.message != claim.reply.question:
        return False
    asked, record = request.act, record_of(deed)
    if verb_fit(asked, deed.action) < CLOSE or verb_fit(act, deed.action) < CLOSE:
        return False
    new_ids = any(squeezed(word.text) not in squeezed(record) for word in ids_in(asked))
    new_figures = quantities(asked.text) - quantities(record)
    return bool(new_ids or new_figures) or "again" in asked.tags or asked.kind == "offer"
