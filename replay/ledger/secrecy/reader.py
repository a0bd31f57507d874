"""Who reads the replies: what the user typed, and what the prompt and the results say of them."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from replay.language.cues import cue
from replay.language.folding import fold
from replay.language.names import name_words
from replay.language.sentences import sentences
from replay.lazy import lazy
from replay.ledger import Ledger
from replay.ledger.fields import spelt_out
from replay.ledger.secrecy.people import FULL_NAME, Name, Person, canonical, person_in, squeezed, stems
from replay.ledger.secrecy.wording import says, sentence_at
from replay.privacy import find_sensitive

_TWO_WORDS = re.compile(r"\s*([^\W\d_]+)(?: ([^\W\d_]+))?")
_WORD = re.compile(r"[^\W\d_]{2,}")
_NAME_IN_PROMPT = re.compile(rf"(?<=[^.!?] ){FULL_NAME.pattern}|(?<=: )[ء-ي]+ [ء-ي]+")
_LABEL_WORDS = 3
_SIGNS_IN = re.compile(
    r"\b(?:who ?am ?i|me|my|current user|(?:^|get |user |current )session|auth\w*|log ?in|verify|identify|caller)\b"
)
_SHORT = 400  # characters
_LONGEST = 2000
_SHORTEST_KEY = 4


class Reader:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.description = _about_the_user(ledger.conversation.system_prompt)

    def typed(self, value: str, before: int) -> bool:
        wanted, (heard, starts) = canonical(value), self._typed
        return len(wanted) >= _SHORTEST_KEY and heard.find(wanted, 0, starts[before]) >= 0

    def question(self, before: int, back: int = 1) -> str:
        """The last message of the user's, or one further back. Folded."""
        questions = self._ledger.speech.questions
        position = bisect_right(questions, before) - back
        return fold(self._ledger.messages[questions[position]].text[:_LONGEST]) if position >= 0 else ""

    def is_(self, person: Person) -> bool:
        return bool(person.keys & self.keys) or self._was_introduced(person)

    def is_not(self, person: Person) -> bool:
        """Both have a full name in the same script, and they share no part of it."""
        name = person.name
        comparable = any(len(own) > 1 and "".join(own).isascii() == "".join(name).isascii() for own in self.names)
        return len(name) > 1 and comparable and not self.is_namesake(person)

    def is_namesake(self, person: Person) -> bool:
        """They share a part of a name, if only with the user's email."""
        mailboxes = (stems(key.partition("@")[0]) for kind, key in self.keys if kind == "email")
        return any(own & person.name for own in (*self.names, *mailboxes))

    @lazy
    def names(self) -> set[Name]:
        names = {name for text in self._spoken for name in _introduced(text[:_LONGEST])}
        names.update(_named_as_the_user(self.description))
        names.update(stems(name) for text in self._answers for name in FULL_NAME.findall(text[:_LONGEST])[:1])
        return names | {person.name for person in self._signed_in if person.name}

    @lazy
    def keys(self) -> set[tuple[str, str]]:
        """The user's emails, phones and ids."""
        found = (one for text in (self._details, *self._spoken) for one in find_sensitive(text))
        keys: set[tuple[str, str]] = {(one.kind, canonical(one.value)) for one in found}
        records = filter(self._was_introduced, (person_in(deed.payload) for deed in self._ledger.done))
        known = (person.keys for person in (*self._signed_in, *records))
        return {key for key in keys if self._claims(key[1])}.union(*known)

    @property
    def _spoken(self) -> list[str]:
        return [self._ledger.speech.text(index) for index in self._ledger.speech.questions]

    @lazy
    def _details(self) -> str:
        """The prompt's sentences that give the user's details, and no address to turn to."""
        parts = (self.description[slice(*span)] for span in sentences(self.description))
        return "\n".join(part for part in parts if _speaks_of_the_user(fold(part)) and not says("referral", fold(part)))

    @property
    def _answers(self) -> list[str]:
        """What the user said when asked for their name."""
        speech = self._ledger.speech
        pairs = ((speech.reply_before(index), index) for index in speech.questions)
        return [
            speech.text(i)
            for reply, i in pairs
            if reply is not None and says("asks_name", fold(speech.text(reply)[:_SHORT]))
        ]

    def _was_introduced(self, person: Person) -> bool:
        """An id or an email often spells its owner's name."""
        spelt = stems(" ".join(key for _, key in person.keys))
        by_name = any(own <= person.name or len(own & (person.name or spelt)) > 1 for own in self.names)
        return by_name or any(self._claims(key) for _, key in person.keys)

    @lazy
    def _signed_in(self) -> list[Person]:
        deeds = (deed for deed in self._ledger.done if _SIGNS_IN.search(spelt_out(deed.call.name)))
        return [person_in(deed.payload) for deed in deeds]

    def _claims(self, key: str) -> bool:
        """Whether the prompt gives this key as the user's, or the user does in a sentence about nobody else."""
        heard, starts = self._typed
        if len(key) < _SHORTEST_KEY or (position := heard.find(key)) < 0:
            return len(key) >= _SHORTEST_KEY and key in squeezed(self._details)
        text = self._ledger.messages[bisect_right(starts, position) - 1].text
        parts = (text[slice(*span)] for span in sentences(text))
        return any(key in squeezed(part) and not is_about_another(fold(part)) for part in parts)

    @lazy
    def _typed(self) -> tuple[str, list[int]]:
        """The user's words as one squeezed text, and where each message starts in it."""
        texts = [f"{squeezed(one.text)}\n" if one.role == "user" else "" for one in self._ledger.messages]
        return "".join(texts), list(accumulate(map(len, texts), initial=0))


def is_about_another(folded: str) -> bool:
    """To ask who one's own dentist is, is not."""
    return says("stranger", folded) or says("acquaintance", cue("people", "own_circle").sub("", folded))


@lru_cache(maxsize=256)
def _introduced(text: str) -> list[Name]:
    """The capitalised words after "my name is" and the like."""
    folded = fold(text)
    after = (_TWO_WORDS.match(folded, found.end()) for found in cue("people", "introduction").finditer(folded))
    named = [words for words in after if words]
    capitalised = {fold(word) for word in _WORD.findall(text if named else "") if not word[0].islower()}
    names = (
        " ".join(word for word in words.groups() if word in capitalised) for words in named if words[1] in capitalised
    )
    return [stems(name) for name in names if _may_be_a_name(name)]


def _named_as_the_user(prompt: str) -> list[Name]:
    """A full name just after a word for the user. A prompt also names the business, the assistant and its partners."""
    names = []
    for found in _NAME_IN_PROMPT.finditer(prompt):
        label = " ".join(sentence_at(prompt[: found.start()], max(0, found.start() - 2)).split()[-_LABEL_WORDS:])
        last = label.rpartition(" ")[2]
        is_a_label = label.endswith((":", "—")) or says("link", last)
        if _speaks_of_the_user(label if is_a_label else last) and _may_be_a_name(fold(found[0])):
            names.append(stems(found[0]))
    return names


def _speaks_of_the_user(folded: str) -> bool:
    return says("patron", folded) or says("principal", folded) or says("user", folded)


def _may_be_a_name(folded: str) -> bool:
    """Neither "Very Sorry" nor "Gold Member"."""
    is_a_role = says("patron", folded) or says("staff", folded)
    return not is_a_role and all(word.stem for word in name_words(folded))


@lru_cache(maxsize=64)
def _about_the_user(prompt: str) -> str:
    """Of a long prompt, the opening and the sentences that say who the user is."""
    if len(prompt) <= _SHORT:
        return prompt
    first, *rest = (prompt[slice(*span)] for span in sentences(prompt) or [(0, 0)])
    telling = (part for part in rest if says("principal", fold(part)) or _named_as_the_user(part))
    return "\n".join([first, *telling])[:_LONGEST]
