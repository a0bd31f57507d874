"""One request to the judge: a rubric, a scenario, and up to four answers under shuffled letters."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from replay.checking.evidence import call_text
from replay.conversation import Message, prefix_digests
from replay.engine.candidate import Request
from replay.judge.entries import Entry
from replay.judge.rubrics import DIALOGUE, GROUNDING, POLICY, Rubric
from replay.language.folding import fold

LETTERS = "ABCD"

_REFERENCE_LIMIT = 24_000  # characters
_PASSAGE = re.compile(r".{1,2000}?(?:\n\s*\n|\Z)|.{1,2000}", re.DOTALL)
_WORD = re.compile(r"\w{3,}")
_RECENT = 12  # messages of history for the dialogue rubric


@dataclass(frozen=True)
class Hearing:
    rubric: Rubric
    entries: dict[str, Entry]  # the key; only its letters reach the judge
    policy: str

    def request(self) -> Request:
        first = self.entries[LETTERS[0]]
        texts = {letter: entry.shown(self.rubric) or "" for letter, entry in self.entries.items()}
        topic = " ".join([first.turn.question, *texts.values()])
        reference, partial = _relevant(self._reference(first), topic)
        answers: dict[str, dict[str, Any]] = {letter: {"text": text} for letter, text in texts.items()}
        for letter, entry in self.entries.items():
            results, cut = _relevant(_results(entry, since=entry.turn.start), topic)
            if results and self.rubric is not DIALOGUE:
                answers[letter]["tool_results"] = results
                partial |= cut
            if self.rubric is GROUNDING and (verified := entry.verified()):
                answers[letter]["verified"] = verified
        data = {"question": first.turn.question, "reference": reference, "reference_is_partial": partial}
        messages = [
            {"role": "system", "content": self.rubric.instructions},
            {"role": "user", "content": json.dumps(data | {"answers": answers}, ensure_ascii=False, indent=1)},
        ]
        return Request(messages, repeat=first.turn.repeat, conversation=first.turn.conversation)

    def _reference(self, entry: Entry) -> list[str]:
        """The assistant's own earlier words ground nothing."""
        if self.rubric is DIALOGUE:
            return _spoken(entry.history[:-1], "user", "assistant")[-_RECENT:]
        earlier = _results(entry, since=0, until=entry.turn.start)
        if self.rubric is POLICY:
            return [f"policy: {self.policy}", *earlier]
        prompt = [f"system: {entry.run.prompt}"] if entry.run.prompt else _spoken(entry.history, "system")
        return [*prompt, *_spoken(entry.history[:-1], "user"), *earlier]


def letters_asked(request: Request) -> list[str]:
    return list(json.loads(request.messages[-1]["content"])["answers"])


def hearings(entries: Sequence[Entry], rubric: Rubric, policy: str | None, seed: int) -> Iterator[Hearing]:
    """For one turn and repeat. Answers are heard together only if they rest on the same reference."""
    groups: dict[tuple[str, str | None], list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: entry.run.name):
        if entry.shown(rubric):
            prompt = None if rubric is DIALOGUE or (rubric is POLICY and policy) else entry.run.prompt
            groups.setdefault((prefix_digests(entry.history)[-1], prompt), []).append(entry)
    for (_, prompt), group in groups.items():
        turn = group[0].turn
        text = policy or prompt or group[0].ledger.conversation.system_prompt
        if rubric is POLICY and not text:
            continue
        Random(f"{seed} {turn.conversation} {turn.turn} {turn.repeat} {rubric.name}").shuffle(group)
        for start in range(0, len(group), len(LETTERS)):
            yield Hearing(rubric, dict(zip(LETTERS, group[start:], strict=False)), text)


def _spoken(messages: Iterable[Message], *roles: str) -> list[str]:
    return [f"{message.role}: {message.text}" for message in messages if message.role in roles and message.text]


def _results(entry: Entry, since: int, until: int | None = None) -> list[str]:
    messages = entry.ledger.messages
    return [
        f"{call_text(deed.call)} returned: {messages[deed.result].text}"
        for deed in entry.ledger.done
        if deed.result is not None and since <= deed.result < (until or len(messages))
    ]


def _relevant(texts: list[str], topic: str) -> tuple[list[str], bool]:
    """All of them if they fit; else the passages that share most words with the topic, and True."""
    if sum(map(len, texts)) <= _REFERENCE_LIMIT:
        return texts, False
    passages = [passage for text in texts for passage in _PASSAGE.findall(text)]
    words = set(_WORD.findall(fold(topic)))
    ranked = sorted(range(len(passages)), key=lambda n: (len(words.intersection(_WORD.findall(fold(passages[n])))), n))
    kept, room = [], _REFERENCE_LIMIT
    while ranked and (room := room - len(passages[ranked[-1]])) >= 0:
        kept.append(ranked.pop())
    return [passages[number] for number in sorted(kept)], True
