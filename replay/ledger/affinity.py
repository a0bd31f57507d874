"""How much a piece of a message has in common with a call."""

from functools import lru_cache
from typing import NamedTuple

from replay.language.acts import ANY_FORM, Act, first_verb, make_act
from replay.language.gist import Piece
from replay.language.lexicon import NONE, Concepts, action_concepts
from replay.language.names import name_words
from replay.ledger.actions import Action
from replay.ledger.commands import COMMAND_KEYS, OPERATION_KEYS
from replay.ledger.done import Deed
from replay.ledger.fit import object_fit, verb_fit
from replay.ledger.targets import targets_of
from replay.ledger.traces import Keys, Trace, keys_of, present, traces_in, traces_of_values

_ANY_TENSE = ANY_FORM | {"did", "past", "result"}
_FREE_TEXT = 5  # words
_NO_TARGETS = COMMAND_KEYS | OPERATION_KEYS - {"service", "type"} | {"reason", "note", "body", "text", "message", "old"}
_WEIGHTS = {"code": 3, "name": 2, "figure": 2, "word": 1}


class Topic(NamedTuple):
    """What a piece is about."""

    act: Act
    traces: list[Trace]


class Footprint(NamedTuple):
    """What a call was about."""

    arguments: list[Trace]  # of those that name a target
    aimed: Keys  # of its arguments
    recorded: Keys  # of its arguments, its result and its tool's name


@lru_cache(maxsize=1024)
def topic_of(piece: Piece) -> Topic:
    words = piece.clause.words
    verb = first_verb(words, _ANY_TENSE) or next((word for word in words if word.noun & action_concepts()), None)
    return Topic(make_act("mention", piece.sentence.span, verb, words), traces_in(words))


@lru_cache(maxsize=512)
def footprint_of(deed: Deed) -> Footprint:
    short = (target for target in targets_of(deed) if target.text.count(" ") < _FREE_TEXT)
    arguments = traces_of_values([target.text for target in short if target.key not in _NO_TARGETS])
    aimed = keys_of(arguments + traces_of_values(deed.arguments))
    fields = deed.payload if isinstance(deed.payload, dict) else {}
    names = traces_of_values([deed.call.name, *(key for key, value in fields.items() if value)])
    return Footprint(arguments, aimed, aimed | keys_of(traces_of_values(deed.payload) + names))


def affinity(piece: Piece, deed: Deed) -> int:
    return tool_affinity(piece, deed.action) + shared_values(piece, deed)


def shared_values(piece: Piece, deed: Deed) -> int:
    return sum(_WEIGHTS[trace.kind] for trace in present(topic_of(piece).traces, footprint_of(deed).aimed))


@lru_cache(maxsize=4096)
def tool_affinity(piece: Piece, action: Action) -> int:
    """Any of its words may be the one that names the tool."""
    act, traces = topic_of(piece)
    verbs = not _concepts_of(piece).isdisjoint(action.verbs)
    cognates = len(present(traces, _name_keys(action.tool)))
    return max(verb_fit(act, action), 2 * verbs, -1) + max(object_fit(act, action), 2 * min(cognates, 2))


@lru_cache(maxsize=2048)
def best_tools(piece: Piece, actions: tuple[Action, ...]) -> list[tuple[int, str]]:
    """Each tool with its affinity, the best first."""
    return sorted(((tool_affinity(piece, action), action.tool) for action in actions), reverse=True)


@lru_cache(maxsize=64)
def _concepts_of(piece: Piece) -> Concepts:
    return NONE.union(*[word.verb | word.noun for word in piece.clause.words]) - {"do"}


@lru_cache(maxsize=1024)
def _name_keys(tool: str) -> Keys:
    return keys_of(traces_in(name_words(tool)))
