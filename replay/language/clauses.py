"""Sentences to clauses: the unit that is negated, asked, supposed or asserted."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from replay.findings import Span
from replay.language.identify import OTHER, language_of
from replay.language.lexicon import NONE, one_copy
from replay.language.sentences import sentences
from replay.language.words import Tags, Vocabulary, Word, vocabulary
from replay.lazy import lazy

T = TypeVar("T")

# Code, block quotes and quoted speech are not the speaker's own words. A short quoted name is kept.
_NOT_SPOKEN = re.compile(
    r'```.*?(?:```|\Z)|<think>.*?</think>|\{"[^\n]*|^[ \t]*>[^\n]*|["“«](?:[^\s"”»]{1,40} ){2}[^"”»\n]{1,600}["”»]',
    re.DOTALL | re.MULTILINE,
)
_LIST_ITEM = re.compile(r"[-*•|+]\s|\d{1,2}[.)]\s")
_QUESTION_END = re.compile(r"[?؟][^\w]*$")
_LINKS = ("break", "comma", "and", "but", "because", "relative", "condition")
_MAY_DIVIDE = frozenset([*_LINKS, "joined", "restricts"])
VERBAL = frozenset(["be", "perfect", "passive", "modal", "future", "managed", "wants", "did", "past", "result"]) | {
    "participle",
    "done",
    "avoid",
    "keep",
    "imperfect",
}
UNREAL = frozenset(["neg", "future", "modal", "condition", "offers", "please"])
_FINITE = frozenset(["be", "perfect", "modal", "future", "self", "did", "done", "yes", "no", "filler"])
_NOT_OF_THINGS = frozenset(["neg", "yes", "no", "go", "later", "okay", "condition", "self", "restricts"])
_NOT_ASSERTED = (UNREAL - {"future"}) | {"hearsay"}
_PASSED_OVER = frozenset(["adverb", "please", "only"])
_TAGS = attrgetter("tags")
_LONGEST_SENTENCE = 2000  # characters; anything longer is data


class Clause(Struct, gc=False):
    link: str  # how it joins the clause before: "start", "aside" or one of _LINKS
    words: list[Word]
    conjuncts: list[list[Word]] = []  # further subjects or objects: "the bag [and the seat]"
    question: bool = False
    tags: Tags = frozenset()  # of `words`

    def __post_init__(self) -> None:
        if not self.tags:
            self.hold(self.words)

    def hold(self, words: list[Word]) -> None:
        self.words, self.tags = words, one_copy(tags_of(words))

    @property
    def all_words(self) -> list[Word]:
        return self.words + [word for conjunct in self.conjuncts for word in conjunct]


class Sentence:
    def __init__(self, text: str, span: Span, vocabulary: Vocabulary, heading: "Sentence | None") -> None:
        self.text = text
        self.span = span
        self.vocabulary = vocabulary
        self.heading = heading  # the line that introduces the list which this sentence is in
        self.question = ("?" in text or "؟" in text) and bool(_QUESTION_END.search(text))
        self._readings: dict[object, list[Any]] = {}

    @lazy
    def words(self) -> list[Word]:
        return self.vocabulary.read(self.text)

    @lazy
    def tags(self) -> Tags:
        return one_copy(tags_of(self.words))

    @lazy
    def segments(self) -> list[Clause]:
        """What stands between its commas and conjunctions."""
        return _segments_of(self.words)

    def once(self, read: Callable[["Sentence"], Iterable[T]]) -> list[T]:
        if read not in self._readings:
            self._readings[read] = list(read(self))
        return self._readings[read]

    @property
    def planned(self) -> bool:
        """Whether it is an item in a list of what would happen, or of what a lookup showed."""
        return self.heading is not None and bool(self.heading.tags & (UNREAL | {"hearsay"}))

    @property
    def asserts(self) -> bool:
        """Whether it opens with a plain statement of fact."""
        opening = self.clauses[0].tags if self.clauses else UNREAL
        return not self.question and not self.planned and opening.isdisjoint(_NOT_ASSERTED)

    @lazy
    def clauses(self) -> list[Clause]:
        words, asides = _without_asides(self.words) if "(" in self.text or ")" in self.text else (self.words, [])
        segments = list(map(replace, self.segments)) if words is self.words else _segments_of(words)
        if self.question and segments:
            openers = (n for n, segment in enumerate(segments) if "asks" in segment.words[0].tags or segment.question)
            asserted = (n for n in range(len(segments) - 1, -1, -1) if segments[n].link not in ("and", "condition"))
            for segment in segments[next(openers, next(asserted, 0)) :]:
                segment.question = True
        return _attach_verbless(segments) + [
            replace(clause, link="aside", question=False) for aside in asides for clause in _segments_of(aside)
        ]


def parse(text: str, language: str = "en") -> list[Sentence]:
    """`language` is used where the text is too slight to show its own. A text with no pack has no sentences."""
    code = language_of(text) or language
    if code == OTHER:
        return []
    spoken = _blank_unspoken(text) if _may_quote(text) else text
    parsed: list[Sentence] = []
    heading = None
    for start, end in sentences(spoken):
        piece = spoken[start:end]
        listed = _LIST_ITEM.match(piece)
        if not listed and (start == 0 or "\n" in spoken[parsed[-1].span[1] if parsed else 0 : start]):
            heading = heading if piece.startswith("**") else None
        if end - start <= _LONGEST_SENTENCE:
            parsed.append(Sentence(piece[listed.end() :] if listed else piece, (start, end), vocabulary(code), heading))
            if heading is None and not listed and (piece.rstrip("*").endswith(":") or _is_title_of_a_plan(parsed[-1])):
                heading = parsed[-1]
    return parsed


def _is_title_of_a_plan(line: Sentence) -> bool:
    return (
        line.text.startswith(("#", "**")) and not line.text.rstrip("*").endswith((".", "!")) and "future" in line.tags
    )


def tags_of(words: Iterable[Word]) -> Tags:
    return NONE.union(*map(_TAGS, words))


def _blank_unspoken(text: str) -> str:
    thought, closing, rest = text.rpartition("</think>")
    rest = rest.replace("<think>", "‹think>")  # or each that is never closed is followed to the end of the text
    return _NOT_SPOKEN.sub(lambda found: " " * len(found[0]), thought + closing + rest)


def _may_quote(text: str) -> bool:
    return '"' in text or "`" in text or ">" in text or "“" in text or "«" in text


def _without_asides(words: list[Word]) -> tuple[list[Word], list[list[Word]]]:
    """Brackets do not end a clause. Their ids and figures stay in it, and so does a lone word."""
    kept: list[Word] = []
    asides: list[list[Word]] = []
    inside = False
    for word in words:
        if word.key in "()":
            kept += asides.pop() if inside and len(asides[-1]) == 1 and asides[-1][0].stem else []
            inside = word.key == "("
            asides += [[]] if inside else []
        elif inside and word.tags.isdisjoint(("id", "number")):
            asides[-1].append(word)
        else:
            kept.append(word)
    return kept, asides


def _segments_of(words: list[Word]) -> list[Clause]:
    segments = []
    link, start, question = "start", 0, False
    for position, word in enumerate(words):
        tags = word.tags
        if tags.isdisjoint(_MAY_DIVIDE):
            continue
        negated = "restricts" in tags and "neg" in tags_of(words[start:position])
        if negated and "base" in tags_of(words[position + 1 : position + 2]):  # "no agent just unblock it"
            segments.append(Clause(link, words[start:position], question=question))
            link, start, question = "but", position, False
        if opened := _link_of(tags):
            if start < position:
                segments.append(Clause(link, words[start:position], question=question))
                link, question = opened, False
            elif opened != "comma":
                link = opened
            question |= word.key == "¿"
            start = position if opened in ("condition", "relative") or "joined" in tags else position + 1
    return [*segments, Clause(link, words[start:], question=question)] if start < len(words) else segments


@cache
def _link_of(tags: Tags) -> str | None:
    return next((link for link in _LINKS if link in tags), "and" if "joined" in tags else None)


def _attach_verbless(segments: list[Clause]) -> list[Clause]:
    """A list of things belongs to the clause that it continues, or else to the one that it leads into."""
    clauses: list[Clause] = []
    leading: list[Clause] = []
    for segment in segments:
        if segment.link == "comma" and _lacks_subject(segment) and not any(c.tags & _FINITE for c in clauses):
            leading, clauses = [Clause(c.link, c.all_words) for c in clauses + leading], []  # "X, with Y, has been"
        if not _only_things(segment):
            if leading and segment.link in ("and", "comma", "break") and segment.question == leading[0].question:
                joined = segment.link == "and"
                segment.conjuncts = [lead.words for lead in leading] if joined else []
                segment.hold(segment.words if joined else [w for lead in leading for w in lead.words] + segment.words)
                segment.link = leading[0].link
            else:
                clauses += leading
            leading = []
            clauses.append(segment)
        elif leading or not clauses or segment.link not in ("and", "comma", "break") or not _has_verb(clauses[-1]):
            leading.append(segment)
        elif segment.link == "and":
            clauses[-1].conjuncts = [*clauses[-1].conjuncts, segment.words]
        elif clauses[-1].conjuncts:
            clauses[-1].conjuncts[-1] = clauses[-1].conjuncts[-1] + segment.words
        else:
            clauses[-1].hold(clauses[-1].words + segment.words)
    return clauses + leading


def _lacks_subject(segment: Clause) -> bool:
    return bool(segment.words[0].tags & {"be", "perfect"}) and not segment.words[0].tags & {"self", "you"}


def _only_things(segment: Clause) -> bool:
    tags = segment.tags
    return tags.isdisjoint(_NOT_OF_THINGS) and not _has_verb(segment)


def _has_verb(clause: Clause) -> bool:
    previous = NONE
    for position, word in enumerate(clause.words):
        tags = word.tags
        verbal = word.verb and ("noun" not in tags or (not previous and _commands(clause, position)))
        if verbal or not tags.isdisjoint(VERBAL):
            modifies = "determiner" in previous or ("preposition" in previous and "noun" in tags)
            if not modifies:
                return True
        if tags.isdisjoint(_PASSED_OVER):
            previous = tags
    return False


def _commands(clause: Clause, position: int) -> bool:
    """Of an opening word that may be a noun: "Order two", and not "Order 72" or "Order number"."""
    word, *rest = clause.words[position : position + 2]
    if not rest or rest[0].noun:
        return False
    labelled = "capital" in word.tags and not rest[0].tags.isdisjoint(("id", "number"))
    return not labelled or (clause.link == "start" and len(clause.words) > 2)
