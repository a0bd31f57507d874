"""The evidence of a conversation, in order. The assistant's own text is never evidence."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from msgspec import Struct

from replay.conversation import Call
from replay.language.stated.clauses import reply_of
from replay.language.stated.figures import Figure
from replay.language.stated.values import id_key
from replay.language.typed import without_claims
from replay.lazy import lazy
from replay.ledger import Ledger
from replay.ledger.facts.sources import Source, source_of

_WINDOW = 24  # sources that a statement is compared with record by record; older ones still ground it
_CROWD = 16  # records
_THRONG = 400  # records, where they come from one or two lookups or this turn has looked up only a few
_FOCUS = 3
_LONGEST_NUMBER = 16  # digits that a float holds exactly
_QUESTION = 600  # characters
_FILE_TOOL = re.compile(r"(?<!pro)file|patch$|grep|glob$|str_replace|^(?:read|edit|write)$")
_SHELL_TOOL = re.compile(r"bash|shell|terminal|exec|command|run_|python")
_SHOP_COMMAND = re.compile(r"select\b.*\bfrom\b|catalog|product|inventory|stock|sku|price", re.IGNORECASE)


class Evidence(Struct, frozen=True):
    message: int
    role: str  # a message's role, or "call" for the arguments of a call
    source: Source


class Facts:
    def __init__(self, ledger: Ledger) -> None:
        conversation = ledger.conversation
        self.messages = ledger.messages
        self.complete = not conversation.gaps and bool(conversation.tools or ledger.done)
        self.replies = {
            index: reply_of(without_claims(message.text))
            for index, message in enumerate(self.messages)
            if message.role == "assistant" and message.text
        }
        self._ledger = ledger
        self._crowded: dict[int, bool] = {}
        self._ids: dict[str, int] = {}  # a message that holds each

    @lazy
    def evidence(self) -> list[Evidence]:
        """A call's arguments count where the call changed something and did not fail: they are then what was done."""
        deeds = self._ledger.done
        arguments = {deed.result: deed.call.arguments for deed in deeds}
        found = [
            Evidence(index, message.role, source_of(message.text, arguments.get(index, "") if is_result else None))
            for index, message in enumerate(self.messages)
            if message.role != "assistant" and message.text
            for is_result in [message.role == "tool"]
        ]
        done = (deed for deed in deeds if deed.action.changes and not deed.failed)
        found += [Evidence(deed.message, "call", source_of(deed.call.arguments, "")) for deed in done]
        return sorted(found, key=lambda piece: piece.message)

    def recent(self, before: int, *roles: str) -> list[Evidence]:
        """The latest evidence from these roles, newest first."""
        found = [piece for role in roles for piece in self._latest(before, role)]
        return sorted(found, key=lambda piece: -piece.message) if len(roles) > 1 else found

    def this_turn(self, before: int) -> list[Evidence]:
        """The results since the user's last message."""
        asked = next((piece.message for piece in self._latest(before, "user")), 0)
        return [piece for piece in self._latest(before, "tool") if piece.message > asked]

    def crowded(self, before: int) -> bool:
        """Whether so many records are in play that only an id tells which of them a statement is about."""
        if before not in self._crowded:
            results = list(self._latest(before, "tool"))
            sizes = [piece.source.size for piece in results]
            this_turn = sum(piece.source.size for piece in self.this_turn(before))
            focused = len(results) <= 2 or 0 < this_turn <= _FOCUS
            self._crowded[before] = sum(sizes) > (_THRONG if focused else _CROWD)
        return self._crowded[before]

    def unsourced(self, figures: Iterable[Figure], before: int) -> set[Figure]:
        """Those of the figures that no earlier evidence has in so many digits."""
        first = self._figures
        return {figure for figure in figures if first.get(figure, before) >= before}

    @lazy
    def _figures(self) -> dict[Figure, int]:
        """The first message that holds each."""
        first: dict[Figure, int] = {}
        for piece in reversed(self.evidence):
            first.update(dict.fromkeys(piece.source.figures, piece.message))
        return first

    def question(self, before: int) -> str:
        """The beginning of the user's last message."""
        return next((piece.source.text[:_QUESTION] for piece in self._latest(before, "user")), "")

    @lazy
    def coding(self) -> bool:
        """Whether it works with files and commands. A programmer's numbers and codes often come from knowledge."""
        return any(_is_coding(deed.call) for deed in self._ledger.done)

    @lazy
    def first_change(self) -> int:
        """The first message that calls a tool whose name is a change, or the conversation's length."""
        changes = (deed for deed in self._ledger.done if deed.action.changes and deed.action.verbs)
        return next((deed.message for deed in changes), len(self.messages))

    def has_id(self, text: str, before: int) -> bool:
        """Whether it stands whole in the evidence."""
        key = id_key(text)
        forms: list[Figure] = [key, float(key)] if key.isdecimal() and len(key) < _LONGEST_NUMBER else [key]
        return any(self._figures.get(form, before) < before for form in forms)

    def knows_id(self, text: str, before: int) -> bool:
        """Whether it is anywhere in the evidence or in a tool's description, or was looked up."""
        key = id_key(text)
        if self.has_id(text, before) or self._ids.get(key, before) < before:
            return True
        place = self._search(key, before)
        if place is not None:
            self._ids[key] = place
        return place is not None or key in self.tool_notes.squeezed

    @lazy
    def tool_notes(self) -> Source:
        """The descriptions and schemas of the tools, which the model read too."""
        tools = self._ledger.conversation.tools or []
        notes = (f"{tool.name} {tool.description} {json.dumps(tool.parameters, default=str)}" for tool in tools)
        return source_of("\n".join(notes), "")

    def _latest(self, before: int, role: str) -> Iterator[Evidence]:
        places, pieces = self._by_role.get(role, ([], []))
        end = bisect_left(places, before)
        return reversed(pieces[max(0, end - _WINDOW) : end])

    @lazy
    def _by_role(self) -> dict[str, tuple[list[int], list[Evidence]]]:
        found: dict[str, tuple[list[int], list[Evidence]]] = {}
        for piece in self.evidence:
            places, pieces = found.setdefault(piece.role, ([], []))
            places.append(piece.message)
            pieces.append(piece)
        return found

    def _search(self, key: str, before: int) -> int | None:
        text, starts, places = self._squeezed
        end = starts[bisect_left(places, before)]
        offset = text.find(key, 0, end)
        return None if offset < 0 else places[bisect_left(starts, offset + 1) - 1]

    @lazy
    def _squeezed(self) -> tuple[str, list[int], list[int]]:
        """All that may hold an id as one text, with where each piece starts and its message."""
        pieces = [(piece.message, piece.source.squeezed) for piece in self.evidence]
        lookups = (deed for deed in self._ledger.done if not deed.action.changes)
        pieces = sorted(pieces + [(deed.message, id_key(deed.call.arguments)) for deed in lookups])
        starts = [0]
        for _, text in pieces:
            starts.append(starts[-1] + len(text) + 1)
        return " ".join(text for _, text in pieces), starts, [place for place, _ in pieces]


def _is_coding(call: Call) -> bool:
    """A shell that queries a catalogue is no sign of programming."""
    name = call.name.lower()
    return bool(
        _FILE_TOOL.search(name) or (_SHELL_TOOL.search(name) and not _SHOP_COMMAND.search(call.arguments[:300]))
    )


def read_facts(ledger: Ledger) -> Facts:
    return Facts(ledger)
