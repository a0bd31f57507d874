"""What a user asks for, agrees to or refuses."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from msgspec.structs import replace

from replay.language.acts import ANY_FORM, Act, ActKind, Voice, first_verb, make_act, verbal_noun
from replay.language.clauses import Clause, Sentence, tags_of
from replay.language.words import Word

# What may stand between a negation and its verb.
_BETWEEN = frozenset(["adverb", "pronoun", "please", "reflexive", "filler", "anything", "you", "preposition", "future"])
_REPORTS = frozenset(["be", "perfect", "did", "past", "result", "imperfect", "denies"])
_COMMANDING = frozenset(["base", "present"])
_AGREEING = frozenset(["yes", "go", "okay", "relents"])
_ASKING = frozenset(["wants", "please", "yes", "go"])


def wishes_of(sentence: Sentence) -> list[Act]:
    return sentence.once(_acts)


def _acts(sentence: Sentence) -> Iterator[Act]:
    supposed = any(_is_condition(clause) and "supposing" in clause.words[0].tags for clause in sentence.clauses)
    for clause in sentence.clauses:
        if _is_condition(clause) or _only_asks(clause):
            continue
        cue = None if clause.question and "neg" not in clause.tags else _refusal_cue(clause.words)
        if cue is None:
            yield from _agreement(clause, sentence)
            continue
        start = 0 if _objects_lead(clause.words, cue) else cue
        if start:
            yield from _agreement(Clause(clause.link, clause.words[:start]), sentence)
        if not supposed:
            yield from _refusals(clause, start, clause.words[cue], sentence)


def _is_condition(clause: Clause) -> bool:
    """Spanish `si` is also a "yes" typed without its accent."""
    opener = clause.words[0].tags
    return "condition" in opener and not ("yes" in opener and (len(clause.words) < 3 or "please" in clause.tags))


def _only_asks(clause: Clause) -> bool:
    if "wh" in tags_of(clause.words[:1]) and "go" not in clause.tags:
        return True
    return clause.question and not clause.tags & {"please", "able"}


def _refusal_cue(words: list[Word]) -> int | None:
    """The position of the word that refuses something."""
    for position, word in enumerate(words):
        tags, before, rest = word.tags, words[:position], words[position + 1 :]
        if "neg" in tags:
            if "denies" not in tags and _forbids(word, before, rest):
                return position
            if tags_of(rest[:2]) & {"avoid", "keep"}:
                return None
        elif tags & {"avoid", "keep"} or ("instead" in tags and before and rest):
            is_noun = "determiner" in tags_of(before[-1:]) or ("keep" in tags and "be" in tags_of(rest[:1]))
            goes_on = tags_of(rest[:1]) & {"gerund", "did"} and "keep" in tags  # "it keeps failing"
            leaves_word = "keep" in tags and any(
                other.noun & {"note", "message", "tip", "rating"} for other in rest[:3]
            )
            if not (is_noun or goes_on or leaves_word):
                return position
    return None


def _forbids(negator: Word, before: list[Word], rest: list[Word]) -> bool:
    if negator.tags & {"wants", "directive", "avoid", "keep"}:
        return True
    subject = tags_of(before) | (negator.tags & {"be"})
    for word in rest:
        if {"self", "present"} <= word.tags and word.verb - {"look"} and not before:
            return True  # "не продвигаем"
        if word.tags & {"wants", "go"} or word.verb == {"confirm"}:
            return True
        if "directive" in word.tags and (word.verb or not word.noun) and not (word.noun and "without" in negator.tags):
            states = (
                "please" not in subject
                and subject & {"self", "you", "be"}
                and not subject & {"modal", "future"}
                and "gerund" not in word.tags
            )
            receives = "receives" in word.tags and any(other.noun for other in rest)
            return (word.verb != {"look"} or receives) and not states
        if not word.tags & _BETWEEN:
            break
    if "anything" in negator.tags and not before and tags_of(rest[:1]) & {"present", "done"}:
        return True  # "nothing goes out"
    if not any(word.noun for word in rest[:3]):
        return False
    if "without" in negator.tags:
        return not tags_of(before + rest) & _REPORTS
    verbless = not any(word.verb and not word.noun for word in before) and not tags_of(before) & _REPORTS
    if verbless and len(rest) == 1 and "no" in negator.tags and rest[0].noun:
        return True  # "two for Saturday, no insurance"
    opens = all(word.tags & {"please", "adverb", "okay", "yes"} for word in before)
    return opens and not tags_of(rest) & _REPORTS and not any(word.verb and not word.noun for word in rest)


def _objects_lead(words: list[Word], cue: int) -> bool:
    """Whether what stands before the cue is what it refuses: "the invoice can wait", "счёт не выставляйте"."""
    rules_out_last = "no" in words[cue].tags and len(words) == cue + 2 and bool(words[-1].noun)
    if words[cue].tags & {"instead", "without"} or rules_out_last:
        return False
    if cue and "base" in words[cue - 1].tags and words[cue - 1].verb and "wants" in tags_of(words[cue + 1 : cue + 2]):
        return first_verb(words[cue + 2 :], ANY_FORM) is None  # "заказывать не надо"
    return first_verb(words[:cue]) is None or not any(
        word.stem and "wants" not in word.tags for word in words[cue + 1 :]
    )


def _refusals(clause: Clause, start: int, cue: Word, sentence: Sentence) -> Iterator[Act]:
    words = clause.words[start:]
    voice: Voice = "keep" if "keep" in cue.tags else ""
    if "pronoun" in tags_of(words) and not any(
        word.noun or "id" in word.tags for word in words
    ):  # "…about A1, keep it"
        before = sentence.clauses[: sentence.clauses.index(clause)][-1:]
        words = words + [
            word
            for other in before
            if "relents" in other.tags or not other.tags & {"base"}
            for word in other.words
            if "id" in word.tags
        ]
    words = [word for word in words if word is not cue or not cue.noun]  # "stay" is no hotel stay here
    plain = [word for word in words if "wants" not in word.tags]
    plain = [word for word in plain if word is not cue or "instead" not in cue.tags]
    verb = None if voice or "without" in cue.tags else first_verb(plain, ANY_FORM)
    if verb is None and not voice:
        verb = next((word for word in words if "directive" in word.tags and not word.verb | word.noun), None)
    tags = sentence.tags & {"until"}
    yield make_act("refusal", sentence.span, verb, words, voice, tags=tags)
    for conjunct in clause.conjuncts:
        yield make_act("refusal", sentence.span, verb, conjunct, voice, conjunct=True, tags=tags)


def _agreement(clause: Clause, sentence: Sentence) -> Iterator[Act]:
    tags, words = clause.tags, clause.words
    verb = _asked_verb(clause)
    acts_on = verb is not None and "later" not in words[0].tags and bool(verb.verb - {"do", "confirm"})
    own_plan = {"self", "future"} <= tags_of(_before_that(words)) or ("future" in words[0].tags and not words[0].verb)
    if (len(words) == 1 and "urges" in tags) or _forbids_delay(words):  # a bare "go"
        yield make_act("assent", sentence.span, None, words, tags=frozenset(["go"]))
    elif own_plan and "go" in tags and len(words) > 2 and not any(word.verb for word in words):  # "I'll do it there"
        yield make_act("reluctance", sentence.span, None, words)
    elif _puts_off(clause, acts_on=acts_on):
        yield make_act("refusal" if acts_on else "reluctance", sentence.span, verb if acts_on else None, words)
    elif _declines(words):
        rules_out = len(words) == 2 and words[0].noun and "neg" in words[1].tags  # "maleta no"
        yield make_act("refusal" if rules_out else "reluctance", sentence.span, None, words)
    elif "neg" not in tags:
        if len(words) > 1 and "go" in words[0].tags and "_" not in words[0].key and words[1].noun:
            opener = replace(words[0], tags=words[0].tags - {"go", "yes"})  # "dale acceso": give, not go on
            words = [opener, *words[1:]]
        hedged = "demurs" in tags  # "давайте после зарплаты"
        agreeing = [word for word in words if word.tags & _AGREEING and not (hedged and "please" in word.tags)]
        if agreeing:
            yield make_act("assent", sentence.span, None, agreeing)
        kind: ActKind = "request" if tags & _ASKING or (verb and not own_plan) else "mention"
        has_content = any(word.stem or word.tags & {"id", "number"} for word in words)
        if has_content and (kind == "request" or not tags & _REPORTS):
            yield make_act(kind, sentence.span, verb, words)
            yield from (make_act(kind, sentence.span, verb, part, conjunct=True) for part in clause.conjuncts)


def _asked_verb(clause: Clause) -> Word | None:
    tags, words = clause.tags, clause.words
    asks = bool(tags & _ASKING)
    if asks and (noun := verbal_noun(words, after=frozenset(["performs"]))):
        return noun
    verb = first_verb(words, ANY_FORM if asks else _COMMANDING) if asks or not _has_subject(words) else None
    if verb is None:
        return None
    before = words[: words.index(verb)]
    described = "be" in tags_of(before if verb.noun else before[-2:]) and not asks
    if described or (len(before) > 1 and "determiner" in before[-1].tags):
        return None  # "they're nearly empty"
    of_another = before and "base" not in verb.tags and "self" not in tags and not asks  # "Sam has commits there"
    return None if of_another else verb


def _forbids_delay(words: list[Word]) -> bool:
    """ "Don't wait", "do not hold off"."""
    return 1 < len(words) <= 3 and "neg" in words[-2].tags and "delays" in words[-1].tags


def _puts_off(clause: Clause, *, acts_on: bool) -> bool:
    tags, words = clause.tags, clause.words
    if "later" not in tags or clause.question or tags & {"yes", "go"}:
        return False
    as_purpose = all("preposition" in before.tags for before, word in pairwise(words) if "later" in word.tags)
    if acts_on and "wants" in tags and "neg" not in tags and as_purpose:
        return False  # "I want to be put through to discuss it"
    return not acts_on or bool(tags & {"self", "neg"})


def _has_subject(words: list[Word]) -> bool:
    """Whether it tells what someone else does: "the garage charges double"."""
    opens_with_noun = words[0].tags & {"determiner", "third"} and "base" not in tags_of(words[:2])
    return bool(opens_with_noun and tags_of(words[2:4]) & {"base", "present"})


def _before_that(words: list[Word]) -> Iterator[Word]:
    """Without what is to be passed on: "tell her that I'll be late"."""
    return takewhile(lambda word: "that" not in word.tags, words)


def _declines(words: list[Word]) -> bool:
    """A "no" that stands alone, or a set phrase for one; not the "no" that negates a statement."""
    content = sum(bool(word.stem) for word in _before_that(words))
    for word in words:
        if "no" in word.tags and not (word.verb and content > 1):
            negates = "neg" in word.tags and "_" not in word.key
            if not negates or not content or word is words[-1]:
                return True
    return False
