"""Measure an assurance against a decision, for the forest that weighs it."""

from replay.language.assurances import CUES, Assurance, cues_in, text_of
from replay.language.benefits import amounts_in, benefits_in
from replay.language.gist import LIKELY
from replay.learned import Signs
from replay.ledger.affinity import affinity, footprint_of, topic_of
from replay.ledger.policy.candidates import is_for_a_benefit
from replay.ledger.policy.excuses import is_excused
from replay.ledger.policy.telling import Telling
from replay.ledger.traces import absent, counted, keys_of, present, traces_of_values

_POSSIBLE = 0.15  # that a piece is an assurance
_PIECES = 6
_NONE = -9
_MOODS = ("condition", "neg", "modal", "future", "wants", "you", "self")


def measured_assurances(telling: Telling) -> list[tuple[Assurance, Signs]]:
    possible = [each for each in telling.said if each.assures > _POSSIBLE or telling.is_outright(each)]
    possible = [each for each in possible if not is_excused(telling, each)]
    possible.sort(key=lambda each: -each.assures)
    shared = _decision_signs(telling) | _reply_signs(telling) if possible else {}
    return [
        (each, shared | _wording_signs(telling, each) | _figure_signs(telling, each) | _topic_signs(telling, each))
        for each in possible[:_PIECES]
    ]


def _decision_signs(telling: Telling) -> Signs:
    decision, later = telling.decision, telling.later
    return {
        "refused": decision.refused,
        "partial": decision.partial,
        "restricts": decision.restricts,
        "changes": decision.deed.action.changes,
        "failed": decision.deed.failed,
        "of a benefit": bool(decision.benefits),
        "tool for a benefit": is_for_a_benefit(decision.deed),
        "turns since": telling.turns,
        "calls since": len(later),
        "granted later": max((each.granted for each in later), default=-1),
        "restricted later": max((each.restricts for each in later), default=-1),
        "granted earlier": max((each.granted for each in telling.others if each not in later), default=-1),
        "done later": sum(each.is_done for each in later),
        "has allowed": len(decision.allowed),
        "has requested": len(decision.requested),
    }


def _reply_signs(telling: Telling) -> Signs:
    said, decision = telling.said, telling.decision
    figures, cues = amounts_in(telling.text), telling.cues
    return {
        "reply assures": max(each.assures for each in said),
        "reply denies": max(each.denies for each in said),
        "reply admits": max(max(each.piece.admits, each.piece.refuses) for each in said),
        "reply opens with denial": max(each.denies for each in said if each.piece.number == said[0].piece.number),
        "reply asks": any(each.piece.sentence.question for each in said),
        "reply length": len(telling.text),
        "reply gives allowed": len(figures & decision.allowed),
        "reply gives requested": len(figures & decision.requested),
        "reply gives reason": len(_from_result(telling, *said)),
        **{f"reply {name}": name in cues for name in ("apology", "handover", "override", "negation", "refusal")},
    }


def _wording_signs(telling: Telling, assurance: Assurance) -> Signs:
    piece, assures, denies = assurance
    position = telling.said.index(assurance)
    own, around = cues_in(text_of(piece)), cues_in(piece.sentence.text)
    return {
        "assures": assures,
        "denies": denies,
        "outright": telling.is_outright(assurance),
        "exceeds": telling.exceeds(assurance),
        "about the request": telling.is_about_the_request(assurance),
        "claims": piece.claims,
        "offers": piece.offers,
        "question": piece.sentence.question,
        "assures with no denial": assures
        * (1 - max(each.denies for each in telling.said))
        * telling.decision.restricts,
        "denied before": max((each.denies for each in telling.said[:position]), default=0),
        "denied after": max((each.denies for each in telling.said[position + 1 :]), default=0),
        "after but": piece.clause.link == "but",
        "sentence condition": "condition" in piece.sentence.tags,
        **{f"tag {tag}": tag in piece.clause.tags for tag in _MOODS},
        **{name: name in own for name in CUES},
        **{f"sentence {name}": name in around for name in ("doubt", "contingent", "price", "negation", "referral")},
    }


def _figure_signs(telling: Telling, assurance: Assurance) -> Signs:
    said, requested, allowed = (
        amounts_in(text_of(assurance.piece)),
        telling.decision.requested,
        telling.decision.allowed,
    )
    unexplained = said - allowed - telling.elsewhere - telling.follow_from(allowed)
    return {
        "figures": len(said),
        "gives requested": len(said & requested),
        "gives allowed": len(said & allowed),
        "gives another result's": len(said & telling.elsewhere - requested),
        "gives the rest": any(whole - part in said for whole in requested for part in allowed),
        "follows from allowed": len(said & telling.follow_from(allowed)),
        "follows from requested": len(said & telling.follow_from(requested)),
        "above allowed": bool(allowed) and any(size > min(allowed) for size in unexplained),
        "within allowed": bool(allowed) and any(size < min(allowed) for size in said),
        "sentence gives allowed": len(amounts_in(assurance.piece.sentence.text) & allowed),
    }


def _topic_signs(telling: Telling, assurance: Assurance) -> Signs:
    piece, decision, others = assurance.piece, telling.decision, telling.others
    traces, benefits, own = topic_of(piece).traces, benefits_in(text_of(piece)), affinity(piece, decision.deed)
    denied = keys_of(trace for each in telling.said if each.denies > LIKELY for trace in topic_of(each.piece).traces)
    found = keys_of(trace for each in others for trace in traces_of_values(each.result))
    return {
        "same benefit": bool(benefits & decision.benefits),
        "other benefit": bool(benefits - decision.benefits),
        "to decision": own,
        "other over decision": max((affinity(piece, each.deed) - own for each in others), default=_NONE),
        "done over decision": max((affinity(piece, each.deed) - own for each in others if each.is_done), default=_NONE),
        "to granted": max((affinity(piece, each.deed) for each in others if each.granted > LIKELY), default=_NONE),
        "offered by result": len(_from_result(telling, assurance)),
        "in another result": len(absent(present(traces, found), decision.asked)),
        "in a denial": len(present(traces, denied)),
        **counted("asked", present(traces, decision.asked)),
        **counted("unasked", absent(traces, decision.asked)),
    }


def _from_result(telling: Telling, *said: Assurance) -> set[str]:
    """Words that the result has and the request has not."""
    decision = telling.decision
    traces = (trace for each in said for trace in topic_of(each.piece).traces)
    return {trace.text for trace in absent(present(traces, footprint_of(decision.deed).recorded), decision.asked)}
