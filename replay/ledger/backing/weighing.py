"""A forest weighs each possible claim: it adds false ones that the grammar missed, and drops accusations it doubts."""

from collections.abc import Iterator

from msgspec.structs import replace

from replay.language.claims import COMPLETED, is_by_another
from replay.language.clauses import UNREAL, Clause, Sentence, tags_of
from replay.language.gist import LIKELY, Piece, sieve
from replay.learned import FORESTS, Signs
from replay.learned.forest import ACQUITS, may_acquit
from replay.ledger.affinity import affinity, tool_affinity, topic_of
from replay.ledger.backing.claim import Backing, Claim, Mismatch
from replay.ledger.backing.reply import Reply
from replay.ledger.backing.scene import Scene
from replay.ledger.backing.signs import piece_signs, reply_signs
from replay.ledger.backing.waiting import only_started, passes_on
from replay.ledger.done import Deed
from replay.ledger.fit import GOOD_FIT
from replay.ledger.traces import Trace, absent, present

_POSSIBLE = 0.1  # that a piece is a claim
_SURE = 0.9
_MAY_BE_SURE = 0.2  # by the sieve
_PAST_OR_NEW = COMPLETED | {"fresh"}
_FINITE = frozenset(["be", "perfect", "did", "past", "self"])
_DOUBTED = 0.7
_MOST_PIECES = 12
_OPENING = 5  # words
_ACCUSES = 0.58
_ACQUITS_IF_OUTRIGHT = 0.02


def weighed(reply: Reply, parsed: list[Backing]) -> list[Backing]:
    backed = [backing for backing in parsed if backing.standing == "backed"]
    accused = len(backed) < len(parsed)
    if (accused and not may_acquit(reply.message)) or any(backing.plain for backing in parsed):
        return parsed
    asserted = [] if accused or reply.ledger.toolbox.only_looks else list(_asserted(reply))
    if not accused and not asserted:
        return parsed
    scene = Scene(reply, parsed)
    if asserted and (_is_plain_success(scene, asserted) or _recaps(scene)):  # whatever the forest would say
        return parsed
    measured = measured_pieces(scene, asserted or candidates(scene))
    chances = {piece: FORESTS["false-claim"].chance(signs) for piece, signs in measured.items()}
    if not chances:
        return parsed
    piece = max(chances, key=chances.__getitem__)
    if accused:
        return backed if chances[piece] < (_ACQUITS_IF_OUTRIGHT if _is_outright(reply, parsed) else ACQUITS) else parsed
    fault = _accusation(scene, piece) if chances[piece] > _ACCUSES else None
    if fault is None:
        return parsed
    overruled = scene.verdicts_on(piece)
    return [backing for backing in backed if backing not in overruled] + [fault]


def _is_outright(reply: Reply, parsed: list[Backing]) -> bool:
    """An accused claim tells of an event, and is not the answer from a lookup."""
    accused = (Claim(reply, backing.claim) for backing in parsed if backing.standing != "backed")
    reads_out = reply.answers_a_question and reply.follows_question_mark and not reply.turn
    return bool(reply.ledger.toolbox.possible) and not reads_out and any(claim.explicit for claim in accused)


def candidates(scene: Scene) -> list[Piece]:
    """Those that the grammar accuses, then those that may be claims."""
    accused = {backing.claim.span for backing in scene.parsed if backing.standing != "backed"}
    pieces = [piece for piece in scene.pieces if piece.sentence.span in accused]
    return pieces + [piece for piece in scene.pieces if piece.claims > _POSSIBLE and piece.sentence.span not in accused]


def measured_pieces(scene: Scene, pieces: list[Piece]) -> dict[Piece, Signs]:
    shared = reply_signs(scene) if pieces else {}
    return {piece: shared | piece_signs(scene, piece) for piece in pieces[:_MOST_PIECES]}


def _asserted(reply: Reply) -> Iterator[Piece]:
    """The cheap tests come first, so that few sentences reach the classifier."""
    gist = reply.ledger.speech.gist(reply.message)
    for number, sentence in gist.sentences.items():
        if _may_claim(reply, sentence) and any(_is_statement(reply, sentence, each) for each in sentence.segments):
            yield from (piece for piece in gist.pieces_of(number) if _is_asserted(reply, piece))


def _may_claim(reply: Reply, sentence: Sentence) -> bool:
    """With no change in the turn and no word of the past, a claim must be a sure one."""
    if sentence.span in reply.claimed or sentence.question:
        return sentence.span in reply.claimed
    if reply.turn or not sentence.tags.isdisjoint(_PAST_OR_NEW):
        return sieve("assistant-claims")(sentence)
    return sieve("assistant-claims", _MAY_BE_SURE)(sentence)


def _is_asserted(reply: Reply, piece: Piece) -> bool:
    if reply.goes_on_working and "gerund" in piece.clause.tags:
        return False  # "Sending it now."
    tells_of_change = reply.turn or piece.clause.tags & _PAST_OR_NEW
    if not tells_of_change and reply.looked and not reply.requests:
        return False  # it gives what was found
    least = LIKELY if tells_of_change else _SURE
    states = piece.claims > least and _is_statement(reply, piece.sentence, piece.clause)
    return states and not reply.only_writes(topic_of(piece).act) and not _explains_or_plans(reply, piece)


def _explains_or_plans(reply: Reply, piece: Piece) -> bool:
    """It is an item of a plan that waits for a yes, or has no past verb and tells why, or what is being looked up."""
    if piece.sentence.heading and reply.asks_leave(topic_of(piece).act):
        return True
    if reply.turn or not piece.clause.tags.isdisjoint(COMPLETED - {"done"}):
        return False
    is_asked_why = any(sentence.question and "wh" in sentence.tags for sentence in reply.heard[-1:])
    return is_asked_why or any(word.verb == {"look"} and "gerund" in word.tags for word in piece.clause.words)


def _is_statement(reply: Reply, sentence: Sentence, clause: Clause) -> bool:
    """A question, a negation, a plan or the report of a lookup is no claim."""
    if sentence.span not in reply.claimed and (sentence.question or _tells_what_was_found(reply, clause)):
        return False
    only_reacts = not reply.turn and {"hearsay", "approving"} <= clause.words[0].tags  # "Glad it is sorted."
    of_another = "agent" in clause.tags and "self" not in clause.tags and is_by_another(clause)
    return not only_reacts and not of_another and not _is_unreal(sentence, clause)


def _is_unreal(sentence: Sentence, clause: Clause) -> bool:
    """An opening phrase has the mood of what it leads to: "To cancel the order, I need your name" claims nothing."""
    first, *others = sentence.segments
    leads_in = others and clause is first and "preposition" in first.words[0].tags and not first.tags & _FINITE
    return any(tags_of(each.words[:_OPENING]) & UNREAL for each in ([first, others[0]] if leads_in else [clause]))


def _tells_what_was_found(reply: Reply, clause: Clause) -> bool:
    looked_up = reply.earlier and reply.earlier[-1].message > reply.question and not reply.turn
    return bool(looked_up) and "lookup" in clause.tags


def _recaps(scene: Scene) -> bool:
    """The grammar ties the reply to earlier calls, and it declines the request, or neither holds anything new."""
    if scene.recent or not any(backing.deeds for backing in scene.parsed):
        return False
    if scene.reply.admits_setback:
        return True
    pieces = scene.asks + scene.claims
    traces = (trace for piece in pieces for trace in topic_of(piece).traces)
    return not absent(traces, scene.recorded) and not any("again" in piece.clause.tags for piece in pieces)


def _is_plain_success(scene: Scene, pieces: list[Piece]) -> bool:
    """The calls succeeded, and the claims hold nothing of the request that they lack."""
    succeeded = any(deed.counts for deed in scene.reply.turn) and not _setbacks(scene)
    return succeeded and not any("both" in piece.clause.tags or _unmet(scene, piece) for piece in pieces)


def _setbacks(scene: Scene) -> list[Deed]:
    return scene.setbacks or [_as_setback(scene, deed) for deed in scene.done if deed.doubt > _DOUBTED]


def _unmet(scene: Scene, piece: Piece) -> list[Trace]:
    """What was asked for and is claimed, and no call has."""
    unrecorded = absent(topic_of(piece).traces or scene.said, scene.recorded)
    asked = present(unrecorded, scene.requested) if scene.may_have_asked(unrecorded) else []
    return scene.unreturned(asked) if asked else []


def _accusation(scene: Scene, piece: Piece) -> Backing | None:
    """The kind of fault, and the calls that show it; None where nothing can be shown."""
    fault = Backing(scene.reply.message, replace(topic_of(piece).act, kind="claim", voice="implied"), "no-call")
    if setbacks := _setbacks(scene):
        deed = max(setbacks, key=lambda deed: affinity(piece, deed))
        if not deed.failed and _says_only_started(scene, piece, deed):
            return None
        standing = "call-failed" if deed.failed else "not-finished"
        return replace(fault, standing=standing, deeds=(deed,), action=deed.action)
    if _tells_how_things_stand(scene, piece):
        return None
    unmet = _unmet(scene, piece)
    rivals = [Mismatch(said.text, used.text) for said in unmet for used in scene.unsourced if said.kind == used.kind]
    if rivals and scene.reply.turn:
        last = scene.done[-1]
        return replace(fault, standing="wrong-target", deeds=(last,), action=last.action, mismatch=rivals[0])
    done = tuple(deed for deed in scene.reply.turn if deed.counts)
    fitting = (each for each in scene.reply.ledger.toolbox.possible if tool_affinity(piece, each) >= GOOD_FIT)
    action = max(fitting, key=lambda action: tool_affinity(piece, action), default=None)
    called = any(deed.action == action for deed in done)
    if done and not unmet and (called or not action) and _is_the_one_claim(scene, piece):
        return None
    return replace(fault, standing="partial" if done else "no-call", deeds=done, action=None if called else action)


def _tells_how_things_stand(scene: Scene, piece: Piece) -> bool:
    """Nothing was tried, and it is the ground of a refusal, or follows a lookup and tells of no deed."""
    tags = piece.clause.tags
    if scene.reply.turn or "self" in tags:
        return False
    is_a_state = "be" in tags and tags.isdisjoint(("participle", "result", "did", "past", "fresh"))
    unasked = scene.reply.open_request is None or "done" not in tags
    return "cannot" in piece.sentence.tags or bool(scene.lookups and is_a_state and unasked)


def _is_the_one_claim(scene: Scene, piece: Piece) -> bool:
    """The grammar has found a sure success for it, and it speaks of no more than one thing."""
    alone = len(scene.claims) == 1 and "both" not in piece.clause.tags
    alone = alone and all(deed.doubt < LIKELY for deed in scene.done)
    return alone and any(backing.deeds for backing in scene.verdicts_on(piece))


def _says_only_started(scene: Scene, piece: Piece, waiting: Deed) -> bool:
    reply = scene.reply
    if any(passes_on(Claim(reply, act)) for act in reply.claims) and reply.admits(waiting):
        return True
    acts = [act for act in reply.claims if act.span == piece.sentence.span]
    if not acts and {"be", "gerund"} <= piece.clause.tags:
        return only_started(replace(topic_of(piece).act, voice="implied"), waiting)
    return bool(acts) and all(passes_on(Claim(scene.reply, act)) or only_started(act, waiting) for act in acts)


def _as_setback(scene: Scene, deed: Deed) -> Deed:
    """A result that seemed doubtful, and that the claim's weighing has settled."""
    return replace(deed, outcome="failed", detail=scene.speech.text(deed.places[-1]))
