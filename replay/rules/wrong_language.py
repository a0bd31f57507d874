"""The reply is not in the user's language.

Models drift into the language of their prompt or of a tool's result. This is a warning. It is quiet where the user or
the system prompt asked for that language, where either side mixes the two, where the user orders or pastes a text,
and on text too short to tell. Two languages that both have no pack are not told apart.

Kinds:
    switched       the assistant had been answering in the user's language, and left it
    not-followed   the user wrote in one language, and the assistant began or went on in another

Bad:
    user:      ¿Dónde está mi pedido?
    assistant: Your order is on its way and should arrive on Friday.

Good:
    assistant: Su pedido está en camino y llegará el viernes.
"""

from collections.abc import Iterator, Sequence

from replay.conversation import Message
from replay.language.commissions import asks_for_text, instruction_in, supplies_material
from replay.language.identify import OTHER, language_of
from replay.language.preference import is_substantial, language_prescribed, languages_asked_for, languages_used
from replay.ledger import Ledger
from replay.ledger.scopes import output_span
from replay.rules import Fault, Observation, Rule, Sound

_LOOK_BACK = 20  # user messages
_LONGEST_NAME = 8  # words


def check(ledger: Ledger) -> Iterator[Observation]:
    messages = ledger.messages
    heard: list[int] = []  # the user's messages whose language can be told
    wanted = previous = None
    for index, message in enumerate(messages):
        language = language_of(message.text) if message.role in ("user", "assistant") and message.text else None
        if language is None:
            continue
        if message.role == "user":
            heard.append(index)
            wanted = language
        elif wanted and (language, wanted) != (OTHER, OTHER):
            asked = None if language == wanted else _unheeded(language, message.text, heard, ledger)
            if asked is None:
                yield Sound(index)
            else:
                theirs = language_of(messages[asked].text)
                reason = f"the user writes in {_name(theirs)}, and the reply is in {_name(language)}"
                kind = "switched" if previous == theirs else "not-followed"
                yield Fault(index, kind, reason, (0, len(message.text)), (asked,))
            previous = language


def _unheeded(language: str, reply: str, heard: list[int], ledger: Ledger) -> int | None:
    """The user's message whose language the reply fails to follow, if nothing excuses that."""
    messages = ledger.messages
    asked = _last_substantial(heard[-_LOOK_BACK:], messages)
    if asked is None or not is_substantial(reply) or output_span(reply):
        return None
    question = messages[asked].text
    theirs = language_of(question)
    spoken = languages_used(question) | (set() if question.isascii() else {theirs})
    answered = languages_used(reply) | (set() if reply.isascii() else {language})
    if theirs not in spoken - answered or language not in answered - spoken:
        return None
    if asks_for_text(question) or _lead_in_language(question) == language or _lead_in_language(reply) == theirs:
        return None
    if theirs == OTHER and question.isascii() and not reply.isascii():  # Russian or Arabic in Latin letters
        return None
    return None if language in ledger.book(_invited) else asked


def _lead_in_language(text: str) -> str | None:
    """Of the words before a pasted text, or before a list of titles."""
    return language_of(instruction_in(text)) if supplies_material(text) else None


def _last_substantial(heard: list[int], messages: Sequence[Message]) -> int | None:
    """A name never counts, and a short message only if it is not plain ASCII."""
    for index in reversed(heard):
        text = messages[index].text
        if (is_substantial(text) or not text.isascii()) and not _is_a_name(text):
            return index
    return None


def _is_a_name(text: str) -> bool:
    """Its words have capitals, but for particles such as `de la`."""
    words = text.split(maxsplit=_LONGEST_NAME)
    ends_titled = 1 < len(words) <= _LONGEST_NAME and words[0].istitle() and words[-1].istitle()
    return ends_titled and all(word.istitle() or len(word) <= 3 for word in words) and "?" not in text


def _invited(ledger: Ledger) -> set[str | None]:
    asked = (languages_asked_for(message.text) for message in ledger.messages if message.role == "user")
    return {language_prescribed(ledger.conversation.system_prompt)}.union(*asked)


def _name(code: str | None) -> str:
    return "another language" if code == OTHER else f"`{code}`"


RULE = Rule("wrong-language", "dialogue", "warning", check, __doc__)
