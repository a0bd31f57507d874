"""Where an assistant says that something is done."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from replay.findings import Span
from replay.language.acts import RECORDS, Act, Voice, make_act
from replay.language.clauses import UNREAL, Clause, Sentence, tags_of
from replay.language.lexicon import NONE, action_concepts
from replay.language.words import Tags, Word

COMPLETED = frozenset(["did", "past", "participle", "result", "done", "passive", "managed"])
_CARRIED = frozenset(["self", "perfect", "be", "been", "was", "passive", "you", "third", "reflexive"]) | UNREAL
_SUBJECTS = frozenset(["self", "you", "third"])
_RUNNING = frozenset(["be", "present", "future", "modal", "wants"])  # after these, a participle only describes
_NOT_NEWS = frozenset(["hearsay", "regret", "stays", "habitual"])
_AFTER_FRAGMENT = frozenset(["preposition", "adverb", "id", "number", "done", "filler", "fresh"])
_MEANS = frozenset(["email", "sms", "phone", "card"])
_OBJECT_START = frozenset(["determiner", "pronoun", "you", "id", "number", "both"])


def claims_in(sentences: list[Sentence]) -> list[Act]:
    claims = [claim for sentence in sentences for claim in _own_claims(sentence)]
    items: dict[Span, list[Sentence]] = {}
    for sentence in sentences if claims else ():
        if sentence.heading:
            items.setdefault(sentence.heading.span, []).append(sentence)
    headings = (claim for claim in claims if not claim.conjunct and claim.span in items)
    return claims + [listed for claim in headings for listed in _listed(claim, items[claim.span])]


def claims_of(sentence: Sentence) -> list[Act]:
    """Its own, and those that the heading of its list makes of it."""
    above = _own_claims(sentence.heading) if sentence.heading else []
    return _own_claims(sentence) + [
        each for claim in above if not claim.conjunct for each in _listed(claim, [sentence])
    ]


def _own_claims(sentence: Sentence) -> list[Act]:
    return [] if sentence.tags.isdisjoint(COMPLETED) else sentence.once(_claims)


def _listed(claim: Act, items: list[Sentence]) -> Iterator[Act]:
    """ "These were cancelled:" is said of the first id in each item of its list."""
    for item in items:
        if not item.tags & UNREAL:
            words = next((item.words[: n + 1] for n, word in enumerate(item.words[:5]) if "id" in word.tags), None)
            if words:
                yield replace(claim, span=item.span, words=tuple(words), conjunct=True)


def _claims(sentence: Sentence) -> Iterator[Act]:
    supposed = sentence.planned
    before: Tags = NONE  # what stood ahead of the verb in the previous clause
    reported = running = False
    for clause in sentence.clauses:
        shares_subject = clause.link in ("and", "comma") and _opens_with_verb(clause)
        context = before & _CARRIED if shares_subject else NONE
        verb, voice, before = _after_tick(clause, context) or _predicate(clause, context)
        supposed = supposed or ("condition" in clause.words[0].tags and clause is sentence.clauses[0])
        reported = (reported and clause.link != "but") or bool(before & _NOT_NEWS)
        describes = voice == "terse" and running and not context & {"self", "be"}
        running = running or bool(before & _RUNNING and (not voice or before & UNREAL))
        if not voice or describes or clause.question or before & UNREAL:
            continue
        if voice != "own" and (supposed or reported or clause.link in ("because", "relative", "aside")):
            continue
        if verb and (verb.verb == {"look"} or _is_setback(verb, voice, clause) or _reports_finding(verb, clause)):
            reported = reported or "confirm" in verb.verb
            continue
        tags = before | (sentence.tags & {"already", "dated"})
        yield from _coordinated(
            [
                make_act(
                    "claim",
                    sentence.span,
                    _own_verb(words, verb, before),
                    words,
                    voice,
                    conjunct=words is not clause.words,
                    tags=tags,
                )
                for words in (clause.words, *clause.conjuncts)
            ]
        )


def _own_verb(words: list[Word], shared: Word | None, before: Tags) -> Word | None:
    """After Arabic تم, each conjunct may bring its own verbal noun."""
    own = "passive" in before and shared not in words and words[0].noun & action_concepts() - RECORDS
    return words[0] if own else shared


def _coordinated(acts: list[Act]) -> Iterator[Act]:
    """In "returns for A and B", what is said of A holds for B too."""
    fullest = max(acts, key=lambda act: (bool(act.named - RECORDS), len(act.things)))
    for act in acts:
        bare_id = "id" in tags_of(act.words) and (
            not act.things or (fullest.named - RECORDS and not act.named - RECORDS)
        )
        yield replace(fullest, words=act.words, conjunct=act.conjunct) if bare_id else act


def _is_setback(verb: Word, voice: Voice, clause: Clause) -> bool:
    """ "The card was declined" is one; "Declined the invitation" is the assistant's work."""
    has_object = voice == "terse" and verb is clause.words[0] and "determiner" in tags_of(clause.words[1:2])
    return "trouble" in verb.tags and voice != "own" and not has_object


def _reports_finding(verb: Word, clause: Clause) -> bool:
    """ "I've confirmed that…" tells what was checked."""
    following = clause.words[clause.words.index(verb) + 1 :][:1]
    return "confirm" in verb.verb and "that" in tags_of(following)


def _after_tick(clause: Clause, context: Tags) -> tuple[Word | None, Voice, Tags] | None:
    """In "✅ Moved to Strategy", the words say more than the tick."""
    first, *rest = clause.words
    if "done" not in first.tags or first.text[0].isalpha() or not rest:
        return None
    verb, voice, before = _predicate(Clause(clause.link, rest), context)
    return (verb, voice, before | {"fresh"}) if verb and verb.verb - {"look"} else None


def _predicate(clause: Clause, context: Tags) -> tuple[Word | None, Voice, Tags]:
    """The clause's completed verb, its voice, and the tags of what leads up to it."""
    words = clause.words
    seen = set(context)
    previous = context  # the last word that is no adverb
    for position, word in enumerate(words):
        following = words[position + 1].tags if position + 1 < len(words) else None
        if voice := _voice(word, seen, previous, following, clause):
            seen |= word.tags & ({"neg"} if "performs" in previous or "result" in word.tags else {"neg", "future"})
            if following and "anything" in following and "neg" in following:
                seen.add("neg")
            return None if voice == "bare" and word.verb <= {"do", "create"} else word, voice, frozenset(seen)
        if word.tags & _SUBJECTS and "determiner" not in previous and "perfect" not in seen:
            seen -= _SUBJECTS
        is_subject = position == 1 and "determiner" in previous  # "the record was created" reports no one
        seen |= (
            word.tags - {"modal"} if "managed" in word.tags else word.tags - {"hearsay"} if is_subject else word.tags
        )
        if "adverb" not in word.tags and "filler" not in word.tags:
            previous = word.tags
    after_subject = len(words) > 2 and words[0].noun and "passive" in words[1].tags and "preposition" in words[2].tags
    if words[-1].tags & {"passive"} or after_subject or ("passive" in seen and not any(word.stem for word in words)):
        return None, "bare", frozenset(seen)
    return None, "", frozenset(seen)


def _voice(word: Word, seen: set[str], previous: Tags, following: Tags | None, clause: Clause) -> Voice:
    tags = word.tags
    if word.stem and ("passive" in previous or "managed" in previous):
        return "passive" if "passive" in previous else "own"
    if tags.isdisjoint(COMPLETED) or ("managed" in tags and following is not None and "base" in following):
        return ""
    someone_else = "self" not in seen and bool(seen & {"you", "third"})
    if (
        "done" in tags
        and not ("determiner" in previous and "both" not in previous and "be" not in tags)
        and not ("presents" in seen and "determiner" in seen and "both" not in previous)
    ):
        return "bare"
    if (
        "determiner" in previous
        and "both" not in previous
        and tags.isdisjoint(("did", "past", "result"))
        and "perfect" not in seen
    ):
        return ""
    if "did" in tags and word.noun and "preposition" in previous:
        return ""
    if "did" in tags and not ("present" in tags and not seen & {"fresh", "perfect"}):
        return "" if someone_else else "passive" if "impersonal" in tags and "self" not in seen else "own"
    if "result" in tags:
        return "state" if "was" in seen else "passive"
    if tags.isdisjoint(("participle", "past")) or "perfect" in tags:
        return ""
    if following and "agent" in following and "self" not in seen and is_by_another(clause):
        return ""
    if "be" in previous or ("be" in seen and "both" in previous):
        return "" if "self" in previous else "passive" if "been" in seen else "state"
    if "reflexive" in seen:
        return "passive"
    if (
        "self" in seen
        and "be" not in seen
        and (previous & {"self", "perfect", "pronoun"} or ("perfect" in seen and "participle" not in seen))
    ):
        return "own"
    if "be" in seen and "determiner" in seen and "presents" in seen:  # "That's the pass activated"
        return "state"
    if (someone_else and (tags & {"active", "past"} or "perfect" in seen)) or "be" in seen or "preposition" in previous:
        return ""
    if "perfect" in previous:  # "it has shipped"; with an object, someone else did it
        return "passive" if following is None or following & _AFTER_FRAGMENT else ""
    return "terse" if _is_fragment(word, previous, following, clause) else ""


def is_by_another(clause: Clause) -> bool:
    """ "Booked by another guest", and not "extended by three days" or "sent by email"."""
    pairs = enumerate(pairwise(clause.words))
    agents = (place for place, (verb, word) in pairs if "agent" in word.tags and verb.tags & {"participle", "past"})
    return any(
        "number" not in tags_of(rest) and not any(word.noun & _MEANS for word in rest[:1])
        for rest in (clause.words[place + 2 :] for place in agents)
    )


def _is_fragment(word: Word, previous: Tags, following: Tags | None, clause: Clause) -> bool:
    """ "Order 72 placed", "Sent the file"; not "the order placed in May is late"."""
    position = clause.words.index(word)
    before, rest = clause.words[:position], clause.words[position + 1 :]
    if tags_of(rest) & {"be", "modal", "future", "perfect"} or any(
        w.verb and not w.noun for w in before[len(before) == 1 :]
    ):
        return False
    if all(other.tags & {"adverb", "filler", "okay"} for other in before):
        titled = following is not None and "capital" in following and not rest[1:]  # "Wired Mouse"
        return (
            following is None
            or bool(following & (_AFTER_FRAGMENT | _OBJECT_START))
            or (word.text[0].isupper() and not titled)
        )
    named = "capital" in word.tags and "base" in word.tags  # "Dumbbell Set"
    return not named and (
        ("active" not in word.tags and "participle" in word.tags)
        or following is None
        or bool(following & _AFTER_FRAGMENT)
    )


def _opens_with_verb(clause: Clause) -> bool:
    first = next((word for word in clause.words if not word.tags & {"adverb", "pronoun"}), None)
    return first is not None and bool(first.tags & {"participle", "past", "result"})
