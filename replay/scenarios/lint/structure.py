"""Faults in the shape of test data: results, arguments, ids and splits."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from replay.compare.views import SPLITS
from replay.conversation import Conversation
from replay.engine.results import tags_of
from replay.language.stated.words import key_words, words_in
from replay.ledger import Ledger
from replay.rules import Fault, Observation, Sound, load_rule
from replay.scenarios.lint.scenario import Scenario


def orphan_results(ledger: Ledger) -> Iterator[Observation]:
    """Checking pairs a result with any waiting call, as real logs need. Test data must name the right one."""
    answered = {deed.result: deed for deed in ledger.done}
    for index, message in enumerate(ledger.messages):
        if message.role != "tool":
            continue
        if (deed := answered.get(index)) is None:
            yield Fault(index, "no-call", "no earlier call is waiting for this result")
        elif message.call_id and deed.call.id and message.call_id != deed.call.id:
            reason = f"it answers {message.call_id}, and the call that is waiting is {deed.call.id}"
            yield Fault(index, "wrong-id", reason, evidence=(deed.message,))
        else:
            yield Sound(index)


def invalid_arguments(ledger: Ledger) -> Iterator[Observation]:
    """A bad call that the tool rejected is a consistent story, and only a warning."""
    rejected = {(deed.message, deed.call.name) for deed in ledger.done if deed.failed}
    for seen in load_rule("invalid-arguments").check(ledger):
        yield replace(seen, certain=(seen.message, seen.tool) not in rejected) if isinstance(seen, Fault) else seen


def note_duplicate_ids(scenarios: Iterable[Scenario]) -> None:
    """Goldens made from different turns of one conversation share its id."""
    seen: dict[object, Scenario] = {}
    for scenario in scenarios:
        name = scenario.ledger.conversation.id
        first = seen.setdefault((name, scenario.golden and tuple(scenario.golden.expected)), scenario)
        fault = Fault(0, "duplicate", f"{first.place()} has this id too", quote=name)
        scenario.note("duplicate-id", [Sound(0) if first is scenario else fault])


def note_split_leaks(scenarios: Iterable[Scenario]) -> None:
    """Two cases are the same where the user says the same words and the tools give the same results."""
    tuning, holdout = ([one for one in scenarios if name in _splits(one.ledger.conversation)] for name in SPLITS)
    by_words = {_said(one, "user"): one for one in reversed(tuning)}
    by_all = {_said(one, "user", "tool"): one for one in reversed(tuning)}
    for scenario in holdout:
        same = by_all.get(_said(scenario, "user", "tool"))
        alike = same or by_words.get(_said(scenario, "user"))
        asked = next((index for index, message in enumerate(scenario.ledger.messages) if message.role == "user"), 0)
        if alike is None:
            scenario.note("split-leak", [Sound(asked)])
        else:
            kind, what = ("same-case", "case") if same else ("same-words", "user's words, with other results,")
            reason = f"this holdout {what} can be found in the tuning set too, at {alike.place()}"
            scenario.note("split-leak", [Fault(asked, kind, reason, certain=bool(same))])


def _splits(conversation: Conversation) -> set[str]:
    """By its tags; else by the name of its file or folder."""
    path = Path(conversation.source)
    for words in (tags_of(conversation), key_words(path.name), key_words(path.parent.name)):
        if found := set(SPLITS).intersection(words):
            return found
    return set()


def _said(scenario: Scenario, *roles: str) -> tuple[tuple[str, ...], ...]:
    return tuple(words_in(message.text) for message in scenario.ledger.messages if message.role in roles)
