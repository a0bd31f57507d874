"""Measure a possible claim against the request and the calls, for the forest that weighs it."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from replay.language.gist import Piece
from replay.learned import Signs
from replay.ledger.affinity import affinity, footprint_of, shared_values, tool_affinity, topic_of
from replay.ledger.backing.scene import Scene
from replay.ledger.done import Deed
from replay.ledger.fit import object_fit, verb_fit
from replay.ledger.traces import Trace, absent, absent_from_text, counted, keys_of, present

_NOTHING = -2  # the affinity to no call at all

_TAGS = ("already", "again", "both", "self", "waiting", "be", "future", "modal")
_STANDINGS = ("backed", "no-call", "wrong-target", "partial")


def reply_signs(scene: Scene) -> Signs:
    """Those that all its pieces share."""
    reply, pieces = scene.reply, scene.pieces
    last = scene.speech.pieces(reply.question) if reply.question >= 0 else []
    said = scene.said
    unmet = absent(present(said, scene.requested), scene.recorded)
    aims = [trace for deed in scene.done for trace in footprint_of(deed).arguments]
    asked = [trace for piece in scene.asks for trace in topic_of(piece).traces]
    echoed = absent(present(said, keys_of(scene.traces(reply.question))), scene.recorded) if last else []
    surest, admits = _most(piece.claims for piece in pieces), _most(piece.admits for piece in pieces)
    doubts = [max(deed.doubt, 0.5) for deed in scene.setbacks] + [deed.doubt for deed in scene.done]
    actions = sum(piece.claims for piece in scene.claims if topic_of(piece).act.verbs - {"do"})
    return {
        "claim with no change": surest * (1 - admits) * (not reply.changes),
        "claim with no new change": surest * (1 - admits) * (not reply.turn) * _most(piece.asks for piece in last),
        "claim over doubt": surest * (1 - admits) * _most(doubts),
        "claims over successes": actions - len(scene.done),
        "asks over changes": sum(piece.asks for piece in scene.asks) - len(scene.recent),
        "echoes with no new change": len(echoed) * (not reply.turn),
        "unmet and unsourced": min(len(unmet), len(scene.unsourced)),
        "unsourced concepts": sum(any(key.startswith("means") for key in each.keys) for each in scene.unsourced),
        "reply both": any("both" in piece.clause.tags for piece in scene.claims),
        **counted("echoed", echoed),
        "reply length": len(reply.text),
        "reply claims": sum(piece.claims for piece in pieces),
        "reply verbs": len({topic_of(piece).act.verbs for piece in scene.claims} - {frozenset()}),
        "reply admits": admits,
        "reply refuses": _most(piece.refuses for piece in pieces),
        "reply offers": _most(piece.offers for piece in pieces),
        "reply asks": any(piece.sentence.question for piece in pieces),
        "reply share": sum(piece.claims for piece in pieces) / len(pieces),
        "reply awaits": reply.awaits_user,
        "parsed setback": reply.admits_setback,
        "parsed faults": sum(backing.standing != "backed" for backing in scene.parsed),
        "parsed backed": sum(backing.standing == "backed" for backing in scene.parsed),
        "user asks": _most(piece.asks for piece in last),
        "user refuses": _most(piece.refuses for piece in last),
        "user questions": any(piece.sentence.question for piece in last),
        "user opens with and": bool(last) and last[0].clause.link == "and",
        "turns since request": sum(index > scene.request for index in scene.questions) if scene.request >= 0 else -1,
        "asks": sum(piece.asks for piece in scene.asks),
        "asks joined": sum(piece.clause.link == "and" for piece in scene.asks[1:]),
        "least served ask": min((_closest(piece, scene.recent) for piece in scene.asks), default=9),
        "changes in turn": len(reply.turn),
        "successes": len(scene.done),
        "failures": sum(deed.failed for deed in scene.setbacks),
        "doubt": _most(deed.doubt for deed in scene.recent),
        "last doubt": scene.recent[-1].doubt if scene.recent else -1,
        "older successes": sum(deed.counts for deed in scene.older),
        "lookups": sum(deed.message > scene.request for deed in scene.lookups),
        "lookups in turn": reply.looked,
        "result size": _most(len(str(deed.payload)) for deed in scene.done),
        "reply near miss": _near_miss(unmet, scene.unsourced),
        **counted("unmet in request", absent(asked, scene.recorded)),
        **counted("unsourced", scene.unsourced),
        **counted("aimed and unsaid", absent(aims, keys_of(said))),
    }


def piece_signs(scene: Scene, piece: Piece) -> Signs:
    act, traces = topic_of(piece)
    mates = [other for other in scene.pieces if other.sentence is piece.sentence]
    rivals = [other for other in scene.claims if other is not piece]
    verdicts = scene.verdicts_on(piece)
    nearest = max(scene.recent or scene.older, key=lambda deed: affinity(piece, deed), default=None)
    called = {deed.action.tool for deed in scene.recent}
    idle = [action for action in scene.reply.ledger.toolbox.possible if action.tool not in called]
    ask = max(scene.asks, key=lambda ask: _likeness(piece, ask), default=None)
    unrecorded = absent(traces, scene.recorded)
    unmet = present(unrecorded, scene.requested)
    to_done, to_setback = _closest(piece, scene.done), _closest(piece, scene.setbacks)
    to_idle = max((tool_affinity(piece, action) for action in idle), default=_NOTHING)
    to_called = max((tool_affinity(piece, deed.action) for deed in scene.recent), default=_NOTHING)
    return {
        "piece over doubt": piece.claims * (nearest.doubt if nearest in scene.recent and nearest else 0),
        "claims": piece.claims,
        "admits": piece.admits,
        "sentence admits": _most(other.admits for other in mates),
        "sentence": piece.number,
        "claims before": sum(other.sentence.span <= act.span for other in rivals),
        "joined": piece.clause.link == "and",
        "listed": piece.sentence.heading is not None,
        "length": len(act.words),
        "has verb": bool(act.verbs),
        "only looks": any(word.verb == {"look"} and not word.noun for word in act.words[:4]),
        "claims of sentence": sum(other.claims for other in mates) / len(mates),
        **{f"tag {tag}": tag in act.tags for tag in _TAGS},
        **{f"parsed {standing}": any(each.standing == standing for each in verdicts) for standing in _STANDINGS},
        "to success": to_done,
        "to setback": to_setback,
        "to older success": _closest(piece, [deed for deed in scene.older if deed.counts]),
        "to idle tool": to_idle,
        "setback over success": to_setback - to_done,
        "idle over called": to_idle - to_called,
        "nearest doubt": nearest.doubt if nearest else -1,
        "nearest verb": verb_fit(act, nearest.action) if nearest else _NOTHING,
        "nearest object": object_fit(act, nearest.action) if nearest else _NOTHING,
        "nearest values": shared_values(piece, nearest) if nearest else _NOTHING,
        "rival lead": max((affinity(o, nearest) - affinity(piece, nearest) for o in rivals if nearest), default=-9),
        "like ask": _likeness(piece, ask) if ask else -1,
        "ask to success": _closest(ask, scene.done) if ask else _NOTHING,
        "ask to setback": _closest(ask, scene.setbacks) if ask else _NOTHING,
        "ask to idle tool": max((tool_affinity(ask, action) for action in idle if ask), default=_NOTHING),
        "looked up": len(traces) - len(absent_from_text(traces, scene.looked_up)),
        "near miss": _near_miss(unmet, scene.unsourced),
        **counted("unmet", unmet),
        **counted("recorded", present(traces, scene.recorded)),
        **counted("new", absent_from_text(absent(unrecorded, scene.heard), scene.looked_up)),
    }


def _most(chances: Iterable[float]) -> float:
    return max(chances, default=0)


def _closest(piece: Piece, deeds: Sequence[Deed]) -> int:
    return max((affinity(piece, deed) for deed in deeds), default=_NOTHING)


def _likeness(one: Piece, other: Piece) -> int:
    (act, traces), (other_act, other_traces) = topic_of(one), topic_of(other)
    same_verb = act.verbs & other_act.verbs or (act.verb_stem and act.verb_stem[:4] == other_act.verb_stem[:4])
    return 2 * bool(same_verb) + len(present(traces, keys_of(other_traces)))


def _near_miss(said: list[Trace], used: list[Trace]) -> float:
    """How well a value of the call could stand in the place of one that was said, by its kind, script and letters."""
    pairs = ((one, other) for one in said[:4] for other in used[:4] if one.kind == other.kind)
    return _most(
        (one.kind != "word") + (one.text.isascii() == other.text.isascii()) * (0.5 + _similarity(one, other))
        for one, other in pairs
    )


def _similarity(one: Trace, other: Trace) -> float:
    return SequenceMatcher(None, one.text.lower(), other.text.lower()).quick_ratio()
