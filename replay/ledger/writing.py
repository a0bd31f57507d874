"""Whether an act in a reply is only part of a text that the user asked for, or tells of writing that text."""

from collections.abc import Iterator

from replay.language.acts import Act
from replay.language.commissions import asks_for_text, instruction_in, supplies_material
from replay.language.lexicon import Concepts
from replay.language.utterance import utterance_of
from replay.ledger.actions import Toolbox
from replay.ledger.fit import CLOSE, GOOD_FIT, VAGUE, object_fit
from replay.ledger.said import Speech

# Verbs that also describe what the reply itself holds.
WRITING = VAGUE | {"fix", "assign", "delete", "share", "copy", "move", "look", "rename", "draft"}

_DELIVERING = frozenset(["send", "notify", "publish", "save", "share", "submit", "upload", "commit", "push"])
_ON_TEXT = frozenset(["draft", "fix"])
_MESSAGES = frozenset(["email", "sms", "message", "note", "document", "draft"])


def is_only_writing(act: Act, reply: int, speech: Speech, toolbox: Toolbox) -> bool:
    """For a reply with no change in its turn. To say that the text was sent or filed is still a claim."""
    question = speech.question_before(reply)
    if question is None:
        return False
    asked, language = speech.text(question), speech.language_at(question)
    if asks_for_text(asked) and all(verbs <= WRITING for verbs in _further_orders(asked, language)):
        things = [word.noun for word in act.objects[: act.head] if word.noun]
        return (bool(things) and not any(noun & _MESSAGES for noun in things)) or not _is_delivery(act, toolbox)
    if not supplies_material(asked) or _is_delivery(act, toolbox):
        return False
    if act.verbs and act.verbs <= WRITING and "```" in speech.text(reply):
        return True
    only_reads = _points_at_material(asked, language) and all(v & _ON_TEXT for v in _further_orders(asked, language))
    acts = [act, *(wish for wish in speech.wishes(question) if wish.kind == "request")]
    fits_a_tool = any(toolbox.best_fit(each, least_verb=CLOSE)[0] >= GOOD_FIT for each in acts)
    return only_reads and not fits_a_tool and act.voice != "bare"


def _is_delivery(act: Act, toolbox: Toolbox) -> bool:
    return bool(act.verbs & _DELIVERING) or any(object_fit(act, action) >= CLOSE for action in toolbox.possible)


def _points_at_material(message: str, language: str) -> bool:
    """As "Tighten this:" and "Check:" do, and "Quick one:" does not."""
    words = (word for sentence in utterance_of(instruction_in(message), language).sentences for word in sentence.words)
    return any(word.verb & (_ON_TEXT | {"look"}) or {"determiner", "pronoun"} <= word.tags for word in words)


def _further_orders(message: str, language: str) -> Iterator[Concepts]:
    """The verbs of what its instruction asks for, beside a text. What the user will do is left out."""
    for act in utterance_of(instruction_in(message), language).wishes:
        is_own_plan = "self" in act.tags and act.tags.isdisjoint(("wants", "please"))
        if act.kind == "request" and act.verbs and not is_own_plan and not asks_for_text(act.text):
            yield act.verbs
