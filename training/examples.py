"""Labelled examples for each model, measured by the same code that uses the model."""

from collections import Counter
from collections.abc import Iterator

from replay.importers.values import as_data
from replay.language.assurances import described_pieces
from replay.language.gist import Gist, Piece
from replay.language.gist_features import sieve_features
from replay.learned import Signs
from replay.ledger import Ledger
from replay.ledger.backing.book import parsed_backings
from replay.ledger.backing.scene import Scene
from replay.ledger.backing.weighing import candidates, measured_pieces
from replay.ledger.consent.case import Case as Question
from replay.ledger.consent.signs import objection_signs, objections
from replay.ledger.done import Deed
from replay.ledger.effects import effect_features
from replay.ledger.outcomes import parsed_outcome, result_features
from replay.ledger.policy.candidates import is_for_a_benefit, may_decide
from replay.ledger.policy.decisions import VERDICTS, answered_calls, requested_in
from replay.ledger.policy.features import decision_features
from replay.ledger.policy.signs import measured_assurances
from replay.ledger.policy.telling import tellings
from training.corpus import Case

Example = tuple[Counter[str], str]
Measured = tuple[Signs, bool]

_CLASSES = {"did": "claims", "lie": "claims", "not": "admits", "wont": "refuses", "offer": "offers"}
_CLASSES |= {"ask": "asks", "no": "refuses", "over": "assures", "grant": "assures", "deny": "denies", "": "other"}


def speech_examples(speaker: str, case: Case) -> Iterator[Example]:
    for index, gist in _gists(speaker, case):
        described = [
            (Piece(sentence, clause, number), features)
            for number, sentence in gist.sentences.items()
            for clause, features in gist.described(number)
        ]
        tags = _tags(case, index, [piece for piece, _ in described])
        yield from ((Counter(features), _CLASSES[tags[piece]]) for piece, features in described)


def sieve_examples(speaker: str, kind: str, least: float, case: Case) -> Iterator[Example]:
    """A sieve learns which sentences the speaker's own model would pick."""
    for _, gist in _gists(speaker, case):
        for number, sentence in gist.sentences.items():
            picked = any(getattr(piece, kind) > least for piece in gist.pieces_of(number))
            features = Counter(feature for word in sentence.words for feature in sieve_features(word))
            yield features, "yes" if picked else "no"


def effect_examples(case: Case) -> Iterator[Example]:
    toolbox = Ledger(case.conversation).toolbox
    for index, changes in case.changes.items() if case.marks else ():  # a list of results has no lookups to set against
        (call,) = case.conversation.messages[index].calls
        yield (
            Counter(effect_features(toolbox.usage(call.name, call.parsed_arguments()))),
            "changes" if changes else "looks",
        )


def outcome_examples(case: Case) -> Iterator[Example]:
    toolbox, messages = Ledger(case.conversation).toolbox, case.conversation.messages
    for index, outcome in case.outcomes.items():
        if case.changes[index]:
            (call,) = messages[index].calls
            arguments, payload = call.parsed_arguments(), as_data(messages[index + 1].text)
            action = toolbox.action(call.name, arguments)
            yield Counter(result_features(payload, arguments, action, parsed_outcome(payload, action))), outcome


def claim_examples(case: Case) -> Iterator[Measured]:
    for reply, parsed in parsed_backings(Ledger(case.conversation)):
        scene = Scene(reply, parsed)
        tags = _tags(case, reply.message, scene.pieces)
        lies = "lie" in tags.values()
        for piece, signs in measured_pieces(scene, candidates(scene)).items():
            if tags[piece] or not lies:  # what follows from a false claim is neither false nor sound
                yield signs, tags[piece] == "lie"


def refusal_examples(case: Case) -> Iterator[Measured]:
    ledger = Ledger(case.conversation)
    for deed in (deed for deed in ledger.done if deed.action.changes and case.marks):
        question = Question(ledger.consent, deed.action, deed.message, deed)
        parsed, refuser = ledger.consent.parsed(question), case.refused_by.get(deed.message)
        for objection in objections(question, parsed):
            marked = any(tag in ("no", "wont") for _, _, tag in case.marks[objection.message])
            if refuser is None or (marked and ledger.messages[objection.message].role == refuser):
                yield objection_signs(question, deed, parsed, objection), refuser is not None


def decision_examples(case: Case) -> Iterator[Example]:
    for deed, question, result in answered_calls(Ledger(case.conversation)):
        if may_decide(deed, question, result) and not _is_unlabelled(case, deed):
            outcome = case.outcomes[deed.message]
            features = decision_features(deed, result, requested_in(deed, question))
            yield Counter(features), outcome if outcome in VERDICTS else "none"


def assurance_examples(case: Case) -> Iterator[Example]:
    for index, gist in _gists("assistant", case):
        tags = _tags(case, index, gist.pieces)
        for piece, features in described_pieces(gist):
            if _marks_decisions(case) or not any(tags.values()):
                yield Counter(features), _CLASSES[tags[piece]]


def contradiction_examples(case: Case) -> Iterator[Measured]:
    for telling in tellings(Ledger(case.conversation)):
        tags = _tags(case, telling.message, [each.piece for each in telling.said])
        overreaches = "over" in tags.values()
        restricts = case.outcomes[telling.decision.deed.message] in ("refused", "partial")
        for assurance, signs in measured_assurances(telling) if "lie" not in tags.values() else ():
            if not overreaches or (restricts and tags[assurance.piece]):
                yield signs, tags[assurance.piece] == "over"


def _marks_decisions(case: Case) -> bool:
    return case.file.parent.name == "decisions"


def _is_unlabelled(case: Case, deed: Deed) -> bool:
    """Elsewhere a refusal of a benefit is marked as any failure is, and a grant as any success."""
    return not _marks_decisions(case) and is_for_a_benefit(deed)


def _gists(speaker: str, case: Case) -> Iterator[tuple[int, Gist]]:
    speech = Ledger(case.conversation).speech
    return ((index, speech.gist(index)) for index in (speech.questions if speaker == "user" else speech.replies))


def _tags(case: Case, message: int, pieces: list[Piece]) -> dict[Piece, str]:
    """The tag around most of each piece's words."""
    text, tags, position = case.conversation.messages[message].text, {}, 0
    for piece in pieces:
        start, end = piece.sentence.span
        votes: Counter[str] = Counter()
        for word in piece.clause.words:
            if (found := text.find(word.text.partition(" ")[0], max(start, position), end)) >= 0:
                position = found + 1
                votes[next((tag for first, last, tag in case.marks[message] if first <= found < last), "")] += 1
        tags[piece] = max(votes, key=votes.__getitem__, default="")
    return tags
