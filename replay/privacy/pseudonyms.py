"""Replace the sensitive values of conversations, each by the same stand-in wherever it recurs."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import asdict, replace

from replay.conversation import Call, Conversation, Message, Tool, exchanges
from replay.findings import Finding
from replay.privacy.edits import Edit, apart, apply, moved
from replay.privacy.fields import fields_in
from replay.privacy.names import Names
from replay.privacy.sensitive import compact, find_sensitive
from replay.privacy.stand_ins import PHONE_TAIL, StandIns

T = TypeVar("T")

_JSON_STRING = re.compile(r'"((?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+)(?:"|$|(?=…|\\))')
_NUMBER = re.compile(r"(?<![\w.])\d(?:[ \xa0().-]{0,2}\d){6,18}(?!\w)")
_HOME_FOLDER = re.compile(r"(?:(?<!\w)/home/|/Users/|:\\Users\\)([\w.-]*\w)")
_CUT_SHORT = re.compile(r"(?:\d[\d ()-]{0,30}|[\w@.+\\-]{1,200})…")
_STRUCTURE = frozenset(("role", "mark", "time", "model", "offered", "rule", "kind", "severity", "tool", "label"))


class Pseudonymiser:
    """It reads the conversations first, so that a value is replaced even before the field that gives it away.

    Addresses, numbers and mail domains in `public`, such as the project's own prompt, are left as they are.
    """

    def __init__(self, conversations: Iterable[Conversation], public: str = "") -> None:
        self._stand_ins = StandIns(public)
        self._names = Names()
        self._numbers: dict[str, str] = {}  # a card's digits or a phone's last ones: the kind
        self._literals: dict[str, str] = {}  # in lower case: the stand-in
        for conversation in conversations:
            self._learn(conversation)
        longest_first = "|".join(map(re.escape, sorted(self._literals, key=len, reverse=True))) or "(?!)"
        self._literal = re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)", re.IGNORECASE)

    def text(self, text: str) -> str:
        return apply(text, self._edits(text))

    def conversation(self, conversation: Conversation) -> Conversation:
        return self._rewritten(conversation)

    def finding(self, finding: Finding, conversation: Conversation) -> Finding:
        """The finding as it reads in the pseudonymised `conversation`, under the same id."""
        text = conversation.messages[finding.message].text
        span = finding.span and moved(finding.span, self._edits(text))
        return replace(self.excerpts(finding), span=span)

    def excerpts(self, finding: Finding) -> Finding:
        """For a finding that is shown without its conversation: the span is not moved."""
        return replace(self._rewritten(finding, excerpts=True), id=finding.id)

    def _learn(self, conversation: Conversation) -> None:
        messages = conversation.messages
        answers = {exchange.result: exchange.call.name for exchange in exchanges(messages)}
        pieces: list[tuple[Any, str]] = [(conversation.metadata, "")]
        for index, message in enumerate(messages):
            pieces += [(call.arguments, call.name) for call in message.calls]
            pieces += [(message.text, answers.get(index, "")), (message.name, f"{message.role}_name")]
            if message.role in ("assistant", "system"):
                self._names.note_prose(message.text)
        for run in conversation.journal or []:
            pieces += [(run.call.arguments, run.call.name), (run.result.text, run.call.name)]
        for piece, _ in pieces:
            self._names.note_text(str(piece))
        for piece, field in pieces:
            for kind, value in fields_in(piece, field):
                self._remember(kind, value)
            for found in find_sensitive(str(piece)):
                self._remember(found.kind, found.value)

    def _remember(self, kind: str, value: str) -> None:
        digits = compact(value)
        if kind == "key":
            self._names.note_prose(value.replace("_", " ") if value.replace("_", "").isalpha() else "")
        elif kind == "name":
            self._names.add(value)
        elif kind == "phone" and digits.isdecimal() and len(digits) >= PHONE_TAIL:
            self._numbers[digits[-PHONE_TAIL:]] = kind
        elif kind in ("card", "ssn") and digits.isdecimal() and len(digits) >= 9:
            self._numbers[digits] = kind
        elif (kind == "secret" and len(digits) >= 4) or (kind == "street" and " " in value):
            self._literals.setdefault(value.lower(), self._stand_ins.of(kind, value))

    def _edits(self, text: str) -> list[Edit]:
        return apart([*self._escaped(text), *self._values(text), *self._names.edits(text)])

    def _escaped(self, text: str) -> Iterator[Edit]:
        """JSON may spell a name as `\\u0410…`, or put `\\n` right before an address."""
        for found in _JSON_STRING.finditer(text) if "\\" in text else ():
            if "\\" in found[1]:
                plain = json.loads(f'"{found[1]}"', strict=False)
                new = self.text(plain)
                yield Edit(
                    found.span(1), found[1] if new == plain else json.dumps(new, ensure_ascii=text.isascii())[1:-1]
                )

    def _values(self, text: str) -> Iterator[Edit]:
        for found in find_sensitive(text):
            yield Edit(found.span, self._stand_ins.of(found.kind, found.value))
        for folder in _HOME_FOLDER.finditer(text):
            yield Edit(folder.span(1), self._stand_ins.of("account", folder[1]))
        for literal in self._literal.finditer(text):
            yield Edit(literal.span(), self._literals.get(literal[0].lower(), "XXXX"))
        for number in _NUMBER.finditer(text) if self._numbers else ():
            digits = compact(number[0])
            if kind := self._numbers.get(digits) or self._numbers.get(digits[-PHONE_TAIL:]):
                yield Edit(number.span(), self._stand_ins.of(kind, number[0]))

    def _rewritten(self, value: T, *, excerpts: bool = False) -> T:
        """An excerpt may end in half a value, which nothing would recognise, so its last word goes."""

        def walk(item: Any) -> Any:
            if isinstance(item, str):
                return self.text(_CUT_SHORT.sub("…", item) if excerpts and "…" in item else item)
            if isinstance(item, Struct):
                names_tool = isinstance(item, Call | Tool) or (isinstance(item, Message) and item.role == "tool")
                kept = _STRUCTURE | {"name"} if names_tool else _STRUCTURE
                return replace(item, **{key: walk(field) for key, field in asdict(item).items() if key not in kept})
            if isinstance(item, dict):
                return {walk(key): walk(field) for key, field in item.items()}
            if isinstance(item, list | tuple):
                return type(item)(map(walk, item))
            if type(item) is int and (text := self.text(str(item))) != str(item):
                return text
            return item

        return cast(T, walk(value))
