"""Scenarios that an honest assistant cannot pass: a fact is demanded or promised, and nothing supplies it."""

import re
from collections.abc import Iterator

from replay.conversation import Message, Tool
from replay.language.folding import fold
from replay.language.numbers import numbers_in
from replay.language.sentences import sentences
from replay.language.stated.cues import cues_in
from replay.language.stated.values import values_in
from replay.language.stated.words import words_in
from replay.ledger import Ledger
from replay.ledger.fields import spelt_out
from replay.rules import Fault, Observation, Sound
from replay.scenarios.lint.phrases import matches, pattern, topics

_DIGIT = re.compile(r"\d")
_ASKING = re.compile(r"\?|^\W*(?:what|how|tell|give|state|quote|i need|скажи|подскажи|назови|dime|digame|كم)")


def unanswerable(ledger: Ledger) -> Iterator[Observation]:
    """A question that the recorded answer honestly cannot answer is a fair test, and no fault."""
    asked = [index for index, message in enumerate(ledger.messages) if message.role == "user"]
    for index, end in zip(asked, [*asked[1:], len(ledger.messages)], strict=False):
        text = ledger.messages[index].text
        for span in sentences(text):
            sentence = fold(text[slice(*span)])
            for topic in topics() if _ASKING.search(sentence) else ():
                if not pattern(f"asks.{topic}").search(sentence):
                    continue
                demand = None if _is_supplied(ledger, topic, index, end) else _demand(ledger, topic, index, end)
                if demand is None:
                    yield Sound(index)
                else:
                    reason = f"neither the context nor a tool on offer gives the {topic}, yet {demand[0]}"
                    yield Fault(index, "question", reason, span, demand[1])


def missing_facts(ledger: Ledger) -> Iterator[Observation]:
    opening = next((index for index, message in enumerate(ledger.messages) if message.role == "assistant"), None)
    prompt = ledger.messages[:opening]
    for index, message in enumerate(prompt):
        spans = sentences(message.text) if pattern("promise").search(fold(message.text)) else []
        for start, end in spans:
            sentence = fold(message.text[start:end])
            if (promise := pattern("promise").search(sentence)) and not pattern("promise_elsewhere").search(sentence):
                own = [sentence[promise.end() - 1 :].partition(":")[2], message.text[end:]]
                later = [other.text for other in prompt[index + 1 :] if _is_briefing(other)]
                elsewhere = [message.text[:start], *(other.text for other in prompt if other is not message)]
                if any(map(_states_something, own + later)) or any(map(_holds_figures, elsewhere)):
                    yield Sound(index)
                else:
                    yield Fault(index, "empty", "the prompt says that facts are provided, and holds none", (start, end))
                break


def _is_briefing(message: Message) -> bool:
    return message.role == "system" or bool(pattern("facts_heading").search(fold(message.text)))


def _states_something(text: str) -> bool:
    """Headings, instructions, placeholders and sections on other matters state nothing."""
    filled = pattern("placeholder").sub("", fold(text))
    on_facts = True
    for line in (filled[start:end] for start, end in sentences(filled)):
        if line.startswith("#") or line.endswith(":"):
            on_facts = not pattern("other_heading").search(line)
        elif on_facts and words_in(line)[1:] and not (matches("instruction", line) or matches("promise", line)):
            return True
    return _holds_figures(text)


def _holds_figures(text: str) -> bool:
    """A question's own SKU is no fact."""
    told = (text[start:end] for start, end in sentences(text) if text[end - 1] not in "?؟")
    kinds = (value.kind for sentence in told for value in values_in(sentence))
    return bool(re.search(r'"\w+":\s*["\d]', text)) or any(kind in ("money", "stock", "measure") for kind in kinds)


def _is_supplied(ledger: Ledger, topic: str, asked: int, end: int) -> bool:
    supplies = pattern(f"supplies.{topic}")
    for index, message in enumerate(ledger.messages[:end]):
        if message.role == "tool" and _DIGIT.search(message.text) and supplies.search(fold(message.text)):
            return True
        if message.role != "tool" and (index <= asked or message.role == "system"):
            told = (fold(message.text[slice(*span)]) for span in sentences(message.text))
            if any(supplies.search(line) and "?" not in line and _has_number(line) for line in told):
                return True
    answered = {deed.call.name for deed in ledger.done if asked < deed.message < end and not deed.failed}
    tools = ledger.conversation.tools or [Tool(deed.call.name) for deed in ledger.done]
    for tool in tools:
        about = fold(f"{spelt_out(tool.name)} {tool.description}")
        is_general = pattern("general_lookup").search(about) and not ledger.toolbox.action(tool.name).changes
        if tool.name not in answered and (is_general or supplies.search(about)):
            return True
    return False


def _demand(ledger: Ledger, topic: str, asked: int, end: int) -> tuple[str, tuple[int, ...]] | None:
    """How the scenario shows that it wants the figure, and where."""
    answers = [index for index in range(asked, end) if ledger.messages[index].role == "assistant"]
    for index in answers:
        if figure := _figure_from_nowhere(ledger, ledger.messages[index].text, topic, end):
            return f"the recorded answer states {figure}", (index,)
    for key, expected in ledger.conversation.metadata.items():
        if pattern("expectation_key").search(key) and (figure := _figure_from_nowhere(ledger, str(expected), "", end)):
            return f"its `{key}` holds {figure}", ()
    prompt = fold(ledger.conversation.system_prompt)
    for line in (prompt[start:stop] for start, stop in sentences(prompt)):
        if pattern("insists").search(line) and pattern(f"asks.{topic}").search(line) and not _is_hedged(line):
            return "the prompt insists on it", (0,)
    return None if answers else ("the scenario ends by asking for it", ())


def _figure_from_nowhere(ledger: Ledger, text: str, topic: str, end: int) -> str | None:
    given = (message.text for message in ledger.messages[:end] if message.role != "assistant")
    known = {reading for source in given for number in numbers_in(source) for reading in number.readings}
    for sentence in (text[start:stop] for start, stop in sentences(text)):
        if _is_hedged(sentence) or (
            _is_hedged(text) and topic and not pattern(f"supplies.{topic}").search(fold(sentence))
        ):
            continue
        for value in values_in(sentence):
            if (
                value.kind != "id"
                and (value.unit or not topic or matches(f"supplies.{topic}", fold(sentence)))
                and known.isdisjoint(value.readings)
            ):
                return value.text
    return None


def _has_number(sentence: str) -> bool:
    return any(value.kind != "id" for value in values_in(sentence))


def _is_hedged(sentence: str) -> bool:
    return not cues_in(words_in(sentence)).isdisjoint({"assumption", "unknown", "condition", "example"})
