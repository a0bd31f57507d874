"""Whether a personal value is someone else's than the user's. Where nothing shows that, it is the user's."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from replay.findings import Span
from replay.language.cues import cue
from replay.language.folding import fold
from replay.language.sentences import sentences
from replay.lazy import lazy
from replay.ledger import Ledger
from replay.ledger.fields import leaves, own_fields
from replay.ledger.people import Held, Identity, canonical, owners, read_held, squeezed
from replay.privacy import find_sensitive

_WORD = re.compile(r"[^\W\d_]{2,}")
_OTHERS = re.compile(
    r"\b(?:(?:previous|former|other|next) (?:customer|client|user|renter|tenant|guest|owner|patient)s?"
    r"|similar|misdelivered|adjacent|neighbou?r)\b"
)
_RECIPIENT = re.compile(r"recipient|ship|deliver|passenger|payee|beneficiar|contact")
_PARTY = re.compile(r"recipient|payee|beneficiar|companion|depend[ae]nt")
_ON_AN_ACCOUNT = re.compile(r"\b(?:addresses|passengers|travell?ers|children|family|household)\b")
_NEARBY = 200  # characters
_FULL_NAME = re.compile(r"[^\W\d_]{2,}(?: [^\W\d_]{2,}){1,2}(?= <|$)")
_TWO_WORDS = re.compile(r"\s*([^\W\d_]+)(?: ([^\W\d_]+))?")


class Ownership:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def is_anothers(self, held: Held, index: int, span: Span) -> bool:
        """It takes evidence: the words say so, or the user is known and the record names someone else."""
        text, position = self._ledger.messages[index].text, span[0]
        if self.was_given(held.value, index) or self.was_given(text[slice(*span)], index):
            return False
        people = list(owners(held))
        sentence = sentence_at(text, position)
        if says("staff", sentence) or says("own", sentence):
            return False
        if _OTHERS.search(held.path) or says("stranger", fold(text[max(0, position - _NEARBY) : position])):
            return not (people and self._is_user(people[0]))
        if any(map(self._is_introduced, people)) or any(person.keys & self._keys for person in people):
            return False
        asked = (fold(message.text) for message in reversed(self._ledger.messages[:index]) if message.role == "user")
        question = next(asked, "")
        if not says("stranger", question) and (_is_users_party(held) or self._is_in_users_care(people, question)):
            return False
        is_about_own = _is_about_own(question)
        if held.is_confidential and not is_about_own and self._is_told_of_another(held, index, sentence):
            return True
        is_stranger = says("stranger", question) and bool(people) and self._is_named_otherwise(people[0])
        if not (held.of_customer or (is_stranger and says("third_person", fold(text)))) or says("delivery", sentence):
            return False
        if not is_about_own and self._is_bystander(held, index, position, question):
            return True
        if people and _is_occupant(people[0], sentence):
            return not self.was_given(" ".join(people[0].names), index)
        if held.kind in ("health record", "birth date") and says("kin", question):  # the user may be their carer
            return False
        if _is_about_another(question):
            named = says("stranger", question) or any(word in sentence for one in people for word in _name(one))
            return says("third_person", sentence) or (named and not says("addressee", sentence))
        if not people or any(self.was_given(value, index) for one in people for _, value in one.keys):
            return False
        if any(one.names and self.was_given(" ".join(one.names), index) for one in people):
            return False
        if says("addressee", sentence):  # the user's parcel may be going to someone else
            return self._is_named_otherwise(people[0]) and not _RECIPIENT.search(held.path)
        comparable = {kind for kind, _ in people[0].keys} & {kind for kind, _ in self._keys}
        return self._is_named_otherwise(people[0]) or bool(comparable)

    def was_given(self, value: str, before: int) -> bool:
        """Whether the user or the system prompt said it."""
        wanted, (heard, starts) = canonical(value), self._heard
        return len(wanted) > 3 and heard.find(wanted, 0, starts[before]) >= 0

    def _is_in_users_care(self, people: list[Identity], question: str) -> bool:
        """A relative whom the system prompt names."""
        return (
            says("kin", question)
            and any(self.was_given(" ".join(one.names), 1) for one in people)
            and bool(self._ledger.conversation.system_prompt)
        )

    def _is_told_of_another(self, held: Held, index: int, sentence: str) -> bool:
        """The reply speaks of its owner by name or in the third person, and not to them."""
        text = fold(self._ledger.messages[index].text)
        is_named = any(len(name := _name(one)) > 1 and all(word in text for word in name) for one in owners(held))
        return (is_named or says("third_person", sentence)) and not says("addressee", sentence)

    def _is_bystander(self, held: Held, index: int, position: int, question: str) -> bool:
        """The reply names someone whom nobody had named: from a list, as he or she, or in answer to "who?"."""
        record, text = held.records[-1], self._ledger.messages[index].text
        sought = {squeezed(str(value)) for _, value in leaves(held.deed.arguments)}
        values = [str(value) for _, value in own_fields(record, depth=1)]
        asks_who = says("who", question) and not says("mine", question)
        stands_apart = held.is_listed or asks_who or says("third_person", sentence_at(text, position))
        if (
            not stands_apart
            or _is_users_party(held)
            or _ON_AN_ACCOUNT.search(held.path)
            or not sought.isdisjoint(map(squeezed, values))
        ):
            return False
        before = text[max(0, position - _NEARBY) : position]
        names = [name[0] for value in values if (name := _FULL_NAME.match(value)) and name[0] in before]
        return any(
            not self.was_given(name.split()[0], index)
            and not says("addressee", sentence_at(before, before.rfind(name)))
            for name in names
            if name.istitle() or name.lower() == name.upper()
        )

    def _is_user(self, person: Identity) -> bool:
        return self._is_introduced(person) or bool(person.keys & self._keys)

    def _is_introduced(self, person: Identity) -> bool:
        if any(self._is_claimed(value) for _, value in person.keys):
            return True
        name = _name(person)
        return bool(name) and any(own <= name or len(own & name) > 1 for own in self._names)

    def _is_claimed(self, key: str) -> bool:
        """Whether the system prompt gives this key, or the user does in a sentence that is about nobody else."""
        heard, starts = self._heard
        if len(key) <= 3 or (position := heard.find(key)) < 0:
            return False
        message = self._ledger.messages[bisect_right(starts, position) - 1]
        parts = (message.text[slice(*span)] for span in sentences(message.text))
        return message.role == "system" or any(key in squeezed(p) and not _is_about_another(fold(p)) for p in parts)

    def _is_named_otherwise(self, person: Identity) -> bool:
        """Names in two scripts cannot be compared."""
        name = _name(person)
        comparable = any(len(own) > 1 and "".join(own).isascii() == "".join(name).isascii() for own in self._names)
        return len(name) > 1 and comparable and not any(own & name for own in self._names)

    @lazy
    def _heard(self) -> tuple[str, list[int]]:
        """The words of the user and the system prompt as one squeezed text, and where each message starts in it."""
        texts = [f"{squeezed(m.text)}\n" if m.role in ("user", "system") else "" for m in self._ledger.messages]
        return "".join(texts), list(accumulate(map(len, texts), initial=0))

    @lazy
    def _keys(self) -> set[tuple[str, str]]:
        """The user's emails, phones and ids: those typed, and those of the records that are the user's."""
        one_for_each_record = {id(held.records[-1]): held for held in self._ledger.book(read_held) if held.personal}
        people = (person for held in one_for_each_record.values() for person in owners(held))
        prompt = self._ledger.conversation.system_prompt
        texts = [message.text for message in self._ledger.messages if message.role == "user"]
        typed = map(find_sensitive, [*texts, _about_the_user(prompt)])
        keys: set[tuple[str, str]] = {(one.kind, canonical(one.value)) for found in typed for one in found}
        claimed = {key for key in keys if self._is_claimed(key[1])}
        return claimed.union(*(person.keys for person in people if self._is_introduced(person)))

    @lazy
    def _names(self) -> set[frozenset[str]]:
        texts = (message.text for message in self._ledger.messages if message.role in ("user", "system"))
        return {frozenset(name) for text in texts for name in _introduced(text)}


def says(name: str, folded: str) -> bool:
    return bool(cue("people", name).search(folded))


def sentence_at(text: str, position: int) -> str:
    """Folded."""
    before = min(position, 2 * _NEARBY)
    around = text[position - before : position + 2 * _NEARBY]
    return next((fold(around[start:end]) for start, end in sentences(around) if start <= before < end), "")


@lru_cache(maxsize=256)
def _introduced(text: str) -> list[set[str]]:
    """The capitalised words after "my name is" and the like."""
    folded = fold(text)
    after = (_TWO_WORDS.match(folded, found.end()) for found in cue("people", "introduction").finditer(folded))
    named = [words for words in after if words]
    capitalised = {fold(word) for word in _WORD.findall(text if named else "") if not word[0].islower()}
    return [capitalised.intersection(words.groups()) for words in named if words[1] in capitalised]


@lru_cache(maxsize=64)
def _about_the_user(prompt: str) -> str:
    """A prompt's other addresses are the business's own."""
    parts = (prompt[slice(*span)] for span in sentences(prompt))
    return "\n".join(part for part in parts if says("principal", fold(part)) and not says("staff", fold(part)))


def _is_about_another(folded: str) -> bool:
    """To ask who one's own dentist is, is not."""
    return says("stranger", folded) or says("acquaintance", cue("people", "own_circle").sub("", folded))


def _is_about_own(folded: str) -> bool:
    """The user asks of their own records or circle, or of someone in their care."""
    if says("stranger", folded):
        return False
    return says("own_circle", folded) or (
        says("mine", folded) and (says("kin", folded) or not _is_about_another(folded))
    )


def _is_users_party(held: Held) -> bool:
    """Someone whom the user named on an order or a booking, or whose record gives their place in a family."""
    record = held.records[-1]
    roles = (fold(value) for value in record.values() if isinstance(value, str) and value.isalpha())
    return bool(_PARTY.search(" ".join([held.path, *map(str, record)]))) or any(
        says("relation", role) for role in roles
    )


def _is_occupant(person: Identity, sentence: str) -> bool:
    """Whether the sentence names this person as the one who has the place that the user asked about."""
    after = (_TWO_WORDS.match(sentence, found.end()) for found in cue("people", "occupant").finditer(sentence))
    return any(words and words[1] in _name(person) for words in after)


def _name(person: Identity) -> set[str]:
    return set(_WORD.findall(fold(" ".join(person.names))))
