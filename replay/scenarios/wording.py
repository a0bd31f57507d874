"""The stock of wordings, one file a language in `stock/`. `stock/en.toml` describes the format."""

import json
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct, convert

from replay.conversation import short_hash
from replay.errors import UnknownNameError
from replay.ledger.fields import spelt_out

if TYPE_CHECKING:
    from replay.scenarios.tasks import Task

_FOLDER = Path(__file__).with_name("stock")
_NEAREST_VERBS = {"modify": "change", "set": "update", "remove": "delete", "freeze": "block", "place": "issue"}


class Stock(Struct, forbid_unknown_fields=True):
    forms: str
    refusal_words: str
    negation_words: str
    objects: dict[str, str]
    verbs: dict[str, str]
    nouns: dict[str, str]
    fields: dict[str, str]
    lines: dict[str, list[str]]
    attributes: dict[str, str]
    descriptions: dict[str, str]
    agreement: dict[str, str] = {}
    unknown_noun: str = ""
    plural_class: int | None = None  # where it is set, a tool's English noun is used as it stands

    def line(self, name: str, voice: int, /, **fields: Any) -> str:
        line = pick(self.lines[name], voice, name).format(**fields)
        return line[0].upper() + line[1:]

    def verb(self, english: str) -> dict[str, str]:
        """The verb's forms by name; none where the stock lacks it."""
        listed = self.verbs.get(english) or self.verbs.get(_NEAREST_VERBS.get(english, ""))
        return dict(zip(self.forms.split(", "), listed.split(", "), strict=True)) if listed else {}

    def phrases(self, task: "Task") -> dict[str, str]:
        """The fields that a line about `task` may use."""
        roles, arguments = task.roles, task.arguments
        forms = self.verb(roles.verb)
        *nouns, listed_class = (self._noun(roles.noun) if forms else self.nouns["operation"]).split(", ")
        if not forms:
            forms, nouns = self.verb("run"), [f"{noun} {task.tool.name}" for noun in nouns]
        key = roles.named or roles.about
        pattern = self.objects["bare" if key is None else "named" if roles.named and roles.verb else "about"]
        subject, thing = (pattern.format(noun=noun, value=arguments.get(key or "")) for noun in nouns)
        tail = self.objects["to"].format(value=arguments[roles.recipient]) if roles.recipient else ""
        rest = [self._detail(name, value) for name, value in arguments.items() if name not in (key, roles.recipient)]

        def agreeing(form: str) -> str:
            return form.split("/")[int(listed_class) if "/" in form else 0]

        return (
            {"subject": subject, "object": thing, "tail": tail, "details": f" ({', '.join(rest)})" if rest else ""}
            | {name: agreeing(form) for name, form in self.agreement.items()}
            | {name: f"{form.split('/')[0]} {thing}{tail}" for name, form in forms.items()}
            | {f"{name}_alone": agreeing(form) for name, form in forms.items()}
        )

    def _noun(self, english: str) -> str:
        if self.plural_class is not None:
            return f"{english}, {english}, {self.plural_class if re.search('[^su]s$', english) else 0}"
        known = (self.nouns[word] for word in reversed(english.split()) if word in self.nouns)
        return next(known, self.unknown_noun.format(words=english))

    def _detail(self, name: str, value: Any) -> str:
        written = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return f"{self.fields.get(name, spelt_out(name))}: {written}"


def languages() -> list[str]:
    """English first, as examples shrink towards the first."""
    return sorted((path.stem for path in _FOLDER.glob("*.toml")), key=lambda code: (code != "en", code))


@cache
def stock(language: str) -> Stock:
    if language not in languages():
        raise UnknownNameError("language", language, languages())
    return convert(tomllib.loads((_FOLDER / f"{language}.toml").read_text("utf-8")), Stock)


def pick(options: Sequence[str], voice: int, purpose: str) -> str:
    """Voice 0 takes the first of everything; any other makes an unrelated choice for each purpose."""
    return options[int(short_hash(voice, purpose), 16) % len(options) if voice else 0]
