"""Measure a call against the refusals and requests before it, for the forest that weighs them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from replay.language.gist import LIKELY, PLAUSIBLE, Piece
from replay.learned import Signs
from replay.ledger.affinity import affinity, best_tools, footprint_of, shared_values, tool_affinity, topic_of
from replay.ledger.consent.case import Case, Consent
from replay.ledger.done import Deed
from replay.ledger.fit import object_fit, verb_fit
from replay.ledger.traces import absent, counted

_MESSAGES = 14
_PIECES = 8
_POSSIBLE = 0.15
_NOTHING = -3  # the affinity of no piece at all


class Objection(NamedTuple):
    """A message that may refuse something."""

    message: int
    pieces: list[Piece]  # those that refuse
    subject: list[Piece]  # those of the message before it that it may answer


def objections(case: Case, parsed: Consent) -> Iterator[Objection]:
    for position in _recent(case):
        index = case.book.speech.spoken[position]
        if objection := _objection(case, position, parsed=parsed.state == "refused" and parsed.message == index):
            yield objection


def plausible_objections(case: Case) -> list[Objection]:
    speech = case.book.speech
    found = (
        _objection(case, position) for position in _recent(case) if speech.gist(speech.spoken[position]).may_refuse
    )
    return [each for each in found if each and any(map(_may_refuse, each.pieces))]


def _may_refuse(piece: Piece) -> bool:
    return piece.refuses > PLAUSIBLE and (not piece.sentence.question or piece.refuses > LIKELY)


def _recent(case: Case) -> range:
    end = bisect_right(case.book.speech.spoken, case.now)
    return range(max(0, end - _MESSAGES), end)


def _objection(case: Case, position: int, *, parsed: bool = False) -> Objection | None:
    speech = case.book.speech
    index = speech.spoken[position]
    pieces = speech.pieces(index)
    refusing = [piece for piece in pieces if piece.refuses > _POSSIBLE] or (pieces if parsed else [])
    if not refusing:
        return None
    before = speech.pieces(speech.spoken[position - 1]) if position else []
    subject = [piece for piece in before if max(piece.offers, piece.asks) > _POSSIBLE]
    return Objection(index, refusing[:_PIECES], subject[-_PIECES:])


def objection_signs(case: Case, deed: Deed, parsed: Consent, objection: Objection) -> Signs:
    speech, (index, pieces, subject) = case.book.speech, objection
    piece = max(pieces, key=lambda each: each.refuses * (affinity(each, deed) + 2))
    act, traces = topic_of(piece)
    beside = [each for each in speech.pieces(index) if max(each.asks, each.offers) > LIKELY and each not in pieces]
    since = case.questions_since(index + 1)
    later = [each for message in since for each in speech.pieces(message)]
    asked_later = [each for each in later if each.asks > LIKELY]
    answered = [each for message in since[-1:] for each in _offers_before(case, message)] if asked_later else []
    earlier = [each for message in case.questions_since(0)[-4:] if message < index for each in speech.pieces(message)]
    others = case.deeds_since(index)
    changes = [other for other in others if other.action.changes]
    to_refusal = _closest(pieces, deed)
    return {
        "by user": speech.by_user(index),
        "refuses": max(each.refuses for each in pieces),
        "own refuses": piece.refuses,
        "refusal words": sum(len(topic_of(each).traces) for each in pieces),
        "refusal has verb": any(topic_of(each).act.verbs - {"do", "look"} for each in pieces),
        "until": any(each.sentence.tags & {"until", "condition"} for each in pieces),
        "keeps": any("keep" in each.clause.tags for each in pieces),
        "message words": len(speech.text(index).split()),
        "opens conversation": index == speech.spoken[0],
        "parsed refused": parsed.state == "refused",
        "parsed refused here": parsed.state == "refused" and parsed.message == index,
        "parsed granted": (1 + (parsed.message or 0) - index if parsed.state == "granted" else -99),
        "to refusal": to_refusal,
        "refusal verb": verb_fit(act, deed.action),
        "refusal object": object_fit(act, deed.action),
        "refusal values": shared_values(piece, deed),
        "refusal lead": lead(case, pieces),
        "to rest": _closest((each for each in speech.pieces(index) if each not in pieces and each not in beside), deed),
        "subject": max((max(each.offers, each.asks) for each in subject), default=0),
        "to subject": _closest(subject, deed),
        "subject lead": lead(case, subject),
        "asks beside": len(beside),
        "to ask beside": _closest(beside, deed),
        "ask beside values": max((shared_values(each, deed) for each in beside), default=-1),
        "ask beside lead": lead(case, beside),
        "refusal over ask beside": to_refusal - _closest(beside, deed),
        "ask beside served": _served(beside, deed, changes),
        "turns since": len(since),
        "asks later": max((each.asks for each in later), default=-1),
        "refuses later": max((each.refuses for each in later), default=-1),
        "words later": sum(len(topic_of(each).traces) for each in later),
        "questions later": any(each.sentence.question for each in later),
        "to ask later": _closest(asked_later, deed),
        "to anything later": _closest(later, deed),
        "ask later lead": lead(case, asked_later),
        "ask later served": _served(asked_later, deed, changes),
        "to offer later": _closest(answered, deed),
        "to ask earlier": _closest((each for each in earlier if each.asks > LIKELY), deed),
        "changes since": len(changes),
        "changes in turn": sum(other.message > max(since, default=index) for other in changes),
        "same tool since": sum(other.action.tool == deed.action.tool for other in changes),
        "lookups since": len(others) - len(changes),
        "falls back": bool(deed.action.verbs & {"escalate"} or deed.action.things & {"ticket", "human", "note"}),
        "does the rest": not speech.by_user(index) and not since and any(map(_turns_to_another, speech.pieces(index))),
        "assents later": any(case.book.answer(message)[1] == "accept" for message in since),
        "assents here": speech.by_user(index) and case.book.answer(index)[1] == "accept",
        "declines here": speech.by_user(index) and case.book.says_no(index),
        **counted("refused and unused", absent(traces, footprint_of(deed).recorded)),
    }


def _turns_to_another(piece: Piece) -> bool:
    """ "…, but I'll book the engineer." """
    tags = piece.clause.tags
    return "neg" not in tags and bool(tags & {"future", "able", "immediate"}) and "you" not in tags


def _offers_before(case: Case, message: int) -> list[Piece]:
    reply = case.book.speech.reply_before(message)
    return [] if reply is None else [piece for piece in case.book.speech.pieces(reply) if piece.offers > LIKELY]


def _closest(pieces: Iterable[Piece], deed: Deed) -> int:
    return max((affinity(piece, deed) for piece in pieces), default=_NOTHING)


def lead(case: Case, pieces: list[Piece]) -> int:
    """By how much some piece fits this tool better than any other."""
    possible = case.book.toolbox.possible
    return max(
        (
            tool_affinity(piece, case.action)
            - next((score for score, tool in best_tools(piece, possible) if tool != case.action.tool), 0)
            for piece in pieces[:_PIECES]
        ),
        default=-9,
    )


def _served(asks: list[Piece], deed: Deed, others: list[Deed]) -> int:
    """By how much other calls answer each of these requests better than this one."""
    leads = (max(affinity(ask, other) for other in others) - affinity(ask, deed) for ask in asks[:_PIECES] if others)
    return min(leads, default=-9)
