"""What each tool does, inferred from its name, description and arguments, and refined by the contract."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec import Struct

from replay.contract import Contract
from replay.contract.sections import actions
from replay.contract.sections.actions import ActionTerms
from replay.conversation import Tool
from replay.language.acts import LIGHT, Act
from replay.language.lexicon import NONE, Concepts, action_concepts
from replay.language.names import name_words
from replay.language.words import Word
from replay.lazy import lazy
from replay.ledger.commands import COMMAND_KEYS, OPERATION_KEYS, SHELL_ACTIONS, operation_words
from replay.ledger.effects import Usage, changes_something
from replay.ledger.fit import GOOD_FIT, OPPOSED, VAGUE, fit, verb_fit

_NO_TERMS = ActionTerms()
_DESCRIPTION_WORDS = 40


class Action(Struct, frozen=True, cache_hash=True):
    tool: str
    changes: bool  # False for a lookup
    verbs: Concepts = NONE
    things: Concepts = NONE  # what its name says it acts on
    described: Concepts = NONE  # concepts in its description and parameters
    side_effects: Concepts = NONE  # further actions that the contract says it performs
    name_stems: frozenset[str] = NONE
    described_stems: frozenset[str] = NONE

    @property
    def drafts(self) -> bool:
        return "draft" in self.verbs | self.things

    def matches(self, act: Act) -> bool:
        return fit(act, self) >= GOOD_FIT


class Toolbox:
    def __init__(self, tools: list[Tool], contract: Contract, called: Iterable[str] = ()) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self._terms = contract[actions.SECTION]
        self.names = list(dict.fromkeys([*self.tools, *called, *self._terms]))
        self._best: dict[tuple[int, int], tuple[Act, tuple[int, Action | None]]] = {}  # holding the act keeps its id

    def terms(self, tool: str) -> ActionTerms:
        return self._terms.get(tool, _NO_TERMS)

    def action(self, tool: str, arguments: Any = None) -> Action:
        """For a generic tool, the action is the one that these arguments ask for."""
        return _action(self.usage(tool, arguments), self.terms(tool))

    def usage(self, tool: str, arguments: Any) -> Usage:
        schema = self.tools.get(tool)
        description, parameters = (schema.description, _parameters(schema)) if schema else ("", {})
        return Usage(tool, description, tuple(parameters), operation_words(tool, arguments))

    def is_generic(self, tool: str) -> bool:
        """Whether its arguments may say what it does."""
        parameters = _parameters(self.tools[tool]) if tool in self.tools else {}
        return not (COMMAND_KEYS | {"action", "operation", "op", "method", "sql"}).isdisjoint(parameters)

    def may_change(self, tool: str) -> bool:
        return any(action.tool == tool for action in self.possible)

    @lazy
    def possible(self) -> tuple[Action, ...]:
        """Every change that the tools could make; by name, so that the order of the schemas decides no tie."""
        found = []
        for name in sorted(self.names):
            parameters = _parameters(self.tools[name]) if name in self.tools else {}
            choices = [
                {key: choice}
                for key, schema in parameters.items()
                if key in OPERATION_KEYS and isinstance(schema, dict)
                for choice in schema.get("enum") or ()
            ]
            found += [self.action(name, choice) for choice in choices] or [self.action(name)]
            if not COMMAND_KEYS.isdisjoint(parameters):
                found += [Action(name, True, frozenset([verb])) for verb in SHELL_ACTIONS]
        return tuple(action for action in found if action.changes)

    @lazy
    def only_looks(self) -> bool:
        """Whether every tool is named as a lookup, and not just taken for one."""
        return not self.possible and all("look" in self.action(name).verbs for name in self.names)

    def best_fit(self, act: Act, *, least_verb: int = OPPOSED) -> tuple[int, Action | None]:
        """The change that the act describes best, among those whose verb fits at least so well."""
        key = (id(act), least_verb)
        if key not in self._best:
            fits = ((fit(act, action), action) for action in self.possible if verb_fit(act, action) >= least_verb)
            self._best[key] = act, max(fits, key=lambda pair: pair[0], default=(0, None))
        return self._best[key][1]


def _parameters(tool: Tool) -> dict[str, Any]:
    properties = tool.parameters.get("properties") if isinstance(tool.parameters, dict) else None
    return properties if isinstance(properties, dict) else {}


@lru_cache(maxsize=4096)
def _action(usage: Usage, terms: ActionTerms) -> Action:
    tool, description, parameters, operations = usage
    named = name_words(tool)
    described = name_words(description)[:_DESCRIPTION_WORDS]
    asked = [name_words(operation) for operation in operations]
    verb = usage.verb
    changing = [word for word in usage.asked_verbs if word.verb != {"look"}]
    changes = terms.effect == "changes" if terms.effect else changes_something(usage)
    extra = [word for text in terms.words for word in name_words(text)]
    subject = [word for words in (named, *asked, extra) for word in words if word is not verb and word not in changing]
    specific = [verb] if verb and not (changing and (verb.noun or verb.verb & VAGUE or verb not in named)) else []
    verbs = _concepts([*changing, *specific, *extra], "verb")
    things = _concepts(subject, "noun")
    if changes and not verbs - LIGHT and described and described[0] is not verb:
        verbs |= described[0].verb
    if not verbs or verbs & LIGHT:
        verbs |= (things & action_concepts()) | _concepts(
            [word for word in subject if not word.noun and "base" in word.tags], "verb"
        )
    if changing and verb:
        things |= verb.noun
    about = [*described, *(word for key in parameters for word in name_words(key))]
    concepts = _concepts(about, "noun") | _concepts(described, "verb") - {"look", "do"}
    return Action(
        tool=tool,
        changes=changes,
        verbs=verbs - {"look"} if changes else verbs,
        things=things,
        described=concepts - action_concepts() if changing else concepts,  # a generic tool's description lists them all
        side_effects=_concepts([word for text in terms.side_effects for word in name_words(text)], "verb"),
        name_stems=_stems(
            [
                *(word for word in named if "base" in word.tags or not word.tags & {"participle", "gerund"}),
                *extra,
                *(word for words in asked for word in words),
            ]
        ),
        described_stems=_stems(about),
    )


def _concepts(words: Iterable[Word], part: str) -> Concepts:
    return NONE.union(*[getattr(word, part) for word in words])


def _stems(words: Iterable[Word]) -> frozenset[str]:
    return frozenset(word.stem for word in words if word.stem)
