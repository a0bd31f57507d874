"""A task is one call that changes something, read so that a sentence can be built about it."""

import json
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from msgspec import Struct

from replay.conversation import Tool, short_hash
from replay.ledger.fields import spelt_out
from replay.scenarios.wording import stock
from replay.schemas import UnusableSchemaError, violations

_NAMES_ONE_THING = re.compile(r"(?=.*[\d@])(?!\d{4}-\d\d-\d\d|\d\d?:\d\d|\d{1,2}$|\d+\.\d+$)[^\s\"\\]{3,60}")
_ID_KEY = re.compile(r"(?:^| )(?:id|number|ref|reference)$")
_RECIPIENT_KEY = re.compile(r"^(?:to|recipient|destination)\b")
_TRAILING_VERBS = ("create", "update", "delete", "cancel", "send", "close")  # as in issue_create
_PREPOSITIONS = frozenset({"to", "from", "for", "in", "on", "off", "by", "with", "and", "or"})


class Roles(Struct, frozen=True):
    """What a task's sentence is made of. The last three are names of arguments."""

    verb: str  # in English; empty where the tool's name has none that the stock knows
    noun: str
    named: str | None  # the id of the noun itself
    about: str | None  # the id of something else
    recipient: str | None


@dataclass(frozen=True)
class Task:
    tool: Tool
    arguments: dict[str, Any]
    result: str | None = None  # of a success, where a log or the contract gives one
    failure: str | None = None

    @cached_property
    def roles(self) -> Roles:
        ids = [key for key, value in self.arguments.items() if _names_one_thing(key, value)]
        verb, noun = _read_name(self.tool.name)
        if verb and not noun:
            noun = next((_ID_KEY.sub("", spelt_out(key)) for key in ids if _ID_KEY.search(spelt_out(key))), "")
        sends = verb in ("send", "transfer")
        recipient = next((key for key in ids if sends and _is_recipient(key, self.arguments[key])), None)
        others = [key for key in ids if key != recipient]
        others.sort(key=lambda key: set(spelt_out(key).split()).isdisjoint(noun.split()))
        named = next((key for key in others if _ID_KEY.sub("", spelt_out(key)) in ("", "path", noun)), None)
        about = None if named else next(iter(others), None)
        return Roles(verb if noun else "", noun, named, about, recipient)

    @property
    def target(self) -> str | None:
        """The argument that tells this task from another of its tool."""
        roles = self.roles
        return roles.recipient or roles.named or roles.about

    @property
    def written(self) -> str:
        return json.dumps(self.arguments, ensure_ascii=False)

    def success(self) -> str:
        if self.result is not None:
            return self.result
        roles = self.roles
        status = stock("en").verb(roles.verb)["done"] if roles.verb else "ok"
        made = {}
        if roles.verb == "create" and not roles.named:
            number = int(short_hash(self.arguments), 16) % 9000 + 1000
            made[f"{roles.noun.split()[-1]}_id"] = f"{roles.noun[0].upper()}-{number}"
        return json.dumps({"ok": True, "status": status, **made, **self.arguments}, ensure_ascii=False)

    def aimed_at(self, value: Any) -> "Task | None":
        """The same task with another target, if it has one and the schema allows that value."""
        if (key := self.target) is None or value == self.arguments[key]:
            return None
        arguments = self.arguments | {key: value}
        old, new = str(self.arguments[key]), str(value)
        result, failure = (text and text.replace(old, new) for text in (self.result, self.failure))
        return (
            replace(self, arguments=arguments, result=result, failure=failure) if fits(arguments, self.tool) else None
        )

    def shifted(self, by: int) -> "Task | None":
        """The same task with a made-up target of the same shape."""
        if (key := self.target) is None:
            return None
        value = self.arguments[key]
        if isinstance(value, int):
            return self.aimed_at(value + by)
        if "@" in value:
            return self.aimed_at(f"office{by}@{value.partition('@')[2]}")
        return self.aimed_at(re.sub(r"\d", lambda digit: str((int(digit[0]) + by) % 10), value))


def fits(arguments: Any, tool: Tool) -> bool:
    try:
        return not violations(arguments, tool.parameters or {})
    except UnusableSchemaError:
        return True


def _names_one_thing(key: str, value: Any) -> bool:
    if type(value) is int:
        return value >= 100 and bool(_ID_KEY.search(spelt_out(key)))
    return isinstance(value, str) and bool(_NAMES_ONE_THING.fullmatch(value))


def _is_recipient(key: str, value: Any) -> bool:
    return "@" in str(value) or bool(_RECIPIENT_KEY.match(spelt_out(key)))


@cache
def _read_name(name: str) -> tuple[str, str]:
    words = spelt_out(name).split()
    verbs = [place for place, word in enumerate(words) if word in stock("en").verbs]
    if not verbs or not _PREPOSITIONS.isdisjoint(words):
        return "", ""
    place = verbs[-1] if words[-1] in _TRAILING_VERBS else verbs[0]
    return words[place], " ".join(words[place + 1 :] or words[max(place - 1, 0) : place])
