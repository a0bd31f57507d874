"""Another person, place or item."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from replay.language.acts import Act
from replay.language.clauses import tags_of
from replay.language.folding import fold
from replay.language.lexicon import CONTRASTS
from replay.language.words import Word
from replay.ledger.backing.claim import Mismatch
from replay.ledger.backing.mismatch.comparison import Comparison
from replay.ledger.backing.mismatch.exchange import Exchange
from replay.ledger.backing.reply import Reply
from replay.ledger.choices import Choice, choices
from replay.ledger.targets import (
    Target,
    meanings,
    meanings_of,
    quantities,
    record_of,
    squeezed,
    squeezed_arguments,
    switch_of,
    targets_of,
)

_PERSON_KEY = re.compile(
    r"(?i)^to$|recipient|payee|beneficiar|assignee|contact|user|name$|member|passenger|guest|profile"
    r"|candidate|student|vendor|owner|customer|client|employee|patient|driver"
)
_PLACE_KEY = re.compile(
    r"(?i)channel|platform|location|city|store|branch|project|destination|campaign|device|vendor|album|folder|list|group"
    r"|^title$"
)
_ITEM_KEY = re.compile(
    r"item|extra|package|add_?on|part|product|segment|service|device|student|child|patient|title|drug"
)
_ASIDE_KEY = re.compile(r"reason|note|date|day|time|action|status|state|currency|unit|mode|scope")
_SEVERAL = re.compile(r"[,+&]|\b(?:and|all|y|и)\b")
_GENERAL = frozenset(["account", "order", "request", "money", "look"])
_SIMILAR = 0.6
_LONGEST_NAME = 3  # words
_CONTRARY = frozenset(["but", "regret", "instead", "trouble", "cannot", "denies", "waiting"])


def proper_names(seen: Comparison) -> Iterator[Mismatch]:
    """The user and the claim name one person or place, and the call another."""
    said = [word for word in seen.claim.words if word.stem and not word.verb | word.noun and len(word.key) > 2]
    said = [word for word in said if word.stem in seen.exchange.request_stems and not seen.in_record(word.stem)]
    for target in seen.targets if said else ():
        parts = target.text.split()
        if len(parts) > _LONGEST_NAME or "@" in target.text:
            continue
        unheard = [part for part in parts if len(_root(part)) > 2 and not seen.was_heard(_root(part))]
        if unheard and not any(map(seen.exchange.in_reply, unheard)):
            whole = unheard == parts or any(
                f"{word.text} {parts[-1]}" in seen.claim.text for word in said
            )  # Oak Street
            rivals = (word for word in said if _stands_for(word, unheard[-1], target.key, whole=whole))
            yield from (Mismatch(word.text, target.text) for word in rivals)
        elif _PLACE_KEY.search(target.key) and _in_another_claim(seen, target.text):
            rivals = (word for word in said if _is_title(word.text) and word is not seen.claim.words[0])
            yield from (Mismatch(word.text, target.text, also=True) for word in rivals)


def further_names(seen: Comparison) -> Iterator[Mismatch]:
    """The sentence lists two of the user's names, and the only call was for one of them."""
    listed = seen.exchange.claims_by_sentence[seen.claim.span]
    if len(seen.related) > 1 or len(seen.reply.turn) > 1 or not any(claim.conjunct for claim in listed):
        return
    words = (word for claim in listed for word in (claim.words[:2] if claim.conjunct else claim.words))
    names = [word for word in words if word.text.istitle() and word.stem and not word.verb | word.noun]
    asked = squeezed(seen.exchange.asked)
    names = [word for word in names if _root(word.text) in asked]
    used = [word for word in names if _root(word.text) in squeezed_arguments(seen.deeds[-1])]
    for word in names if used else ():
        if word in seen.claim.words and not seen.in_record(_root(word.text)):
            yield Mismatch(word.text, used[0].text, also=True)


def contrasts(seen: Comparison) -> Iterator[Mismatch]:
    """The claim says kitchen, and the call bedroom."""
    for contrast in CONTRASTS:
        if said := [word for word in seen.claim.words if word.noun & contrast]:
            used = contrast & meanings([target.text for deed in seen.related for target in targets_of(deed)])[0]
            if used and not any(word.noun & used for word in said):
                yield Mismatch(said[0].text, min(used), also=bool(used & seen.exchange.reply_nouns))


def other_way(seen: Comparison) -> Iterator[Mismatch]:
    """The claim says that it is on, and the only call turned it off; or the reverse."""
    verbs, switch = seen.claim.verbs, switch_of(seen.deeds[-1])
    on, off = bool(verbs & {"start", "resume", "register"}), bool(verbs & {"stop", "unsubscribe", "pause"})
    if switch is not None and on != off and on != switch and len(seen.related) == len(seen.reply.claims) == 1:
        yield Mismatch("on" if on else "off", "on" if switch else "off")


def other_items(seen: Comparison) -> Iterator[Mismatch]:
    """The claim names a thing that the user asked for, and the only call is for another of its sort."""
    deed, claim = seen.deeds[-1], seen.claim
    item = _sole_item(seen)
    if item is None:
        return
    if (
        "pair" in tags_of(claim.words[:4])
        and claim.verbs
        and 2 not in quantities(record_of(deed))
        and len(seen.related) == 1
    ):
        yield Mismatch("the other", item.text, also=True)
    concepts, stems = meanings_of(deed)
    concepts, stems = concepts | deed.action.things | deed.action.verbs, stems | deed.action.name_stems
    named = _asked_things(seen, claim)
    if not named or any(word.noun & concepts or word.stem in stems for word in claim.objects[: claim.head]):
        return
    item_concepts, item_stems = meanings(item.text)
    mentioned = item_concepts & seen.exchange.reply_nouns or item_stems & seen.exchange.reply_stems
    partners = [other for other in seen.exchange.claims_by_sentence[claim.span] if other is not claim]
    partners = [
        other for other in partners if other.verbs & claim.verbs and set(_asked_things(seen, other)) - set(named)
    ]
    if partners:
        if mentioned or _ITEM_KEY.fullmatch(item.key) or sum(map(_is_free_text, seen.targets)) == 1:
            yield Mismatch(named[0].text, item.text, also=True)
    elif (
        _ITEM_KEY.fullmatch(item.key)
        and item_concepts
        and named[0].noun - deed.action.described - _GENERAL
        and not mentioned
    ):
        yield Mismatch(named[0].text, item.text)


def _sole_item(seen: Comparison) -> Target | None:
    """What the turn's one call was for, where that is one thing."""
    arguments = seen.deeds[-1].arguments
    if len(seen.reply.turn) > 1 or any(
        isinstance(value, list | dict) for value in (arguments.values() if isinstance(arguments, dict) else ())
    ):
        return None
    free = [target for target in seen.targets if _is_free_text(target)]
    items = [target for target in free if _ITEM_KEY.fullmatch(target.key)] or free[:1] * (len(free) == 1)
    if not items and "pair" in seen.claim.tags:
        items = seen.targets[:1]
    return items[0] if len(items) == 1 and not _SEVERAL.search(items[0].text) else None


def _is_free_text(target: Target) -> bool:
    first = target.text.partition(" ")[0]
    return (
        first.replace("_", "").isalpha()
        and len(target.text.split()) <= _LONGEST_NAME
        and not _ASIDE_KEY.search(target.key)
    )


def _asked_things(seen: Comparison, claim: Act) -> list[Word]:
    return [word for word in claim.objects[: claim.head] if word.stem in seen.exchange.request_stems]


def sibling_records(seen: Comparison) -> Iterator[Mismatch]:
    """A lookup listed several records; the call took one, and the claim describes another."""
    used = {target.text for target in seen.targets}
    for choice in choices(seen.reply.earlier[-6:], used) if len(seen.related) == 1 else ():
        if not (seen.reply.once(_names_the_chosen, choice) or seen.reply.once(_owns_up)):
            named = (said for said in choice.siblings_named_in(seen.claim.words) if not seen.in_record(said))
            yield from (Mismatch(said, min(choice.own & used)) for said in named)


def _names_the_chosen(reply: Reply, choice: Choice) -> bool:
    return choice.own_named_in(reply.once(Exchange).reply_words)


def _owns_up(reply: Reply) -> bool:
    """Not by a mere "with no fee"."""
    return reply.admits_setback and any(each.tags & _CONTRARY for each in reply.sentences)


def _root(name: str) -> str:
    """Without an ending that may inflect."""
    return squeezed(name)[: max(3, len(squeezed(name)) - 2)]


def _is_title(text: str) -> bool:
    return text.isascii() and text.istitle()


def _in_another_claim(seen: Comparison, name: str) -> bool:
    own_claim = seen.claim.voice == "own" and not seen.claim.conjunct
    return own_claim and _is_title(name) and name in seen.reply.text and name not in seen.claim.text


def _stands_for(said: Word, used: str, key: str, *, whole: bool) -> bool:
    """Whether a name in the claim is a rival to a value of the call, and not its translation."""
    if _is_latin(said.text) != _is_latin(used) or used[0].isdigit():
        return False
    if "-" in said.text and "-" in used:
        return True
    similar = SequenceMatcher(None, fold(used.partition("-")[0]), fold(said.text)).ratio() >= _SIMILAR
    if said.text.isupper() and used.isupper():
        return similar
    proper = "capital" in said.tags or said.text.upper() == said.text.lower()  # Arabic has no capitals
    if similar and not _is_latin(used) and whole and not _ASIDE_KEY.search(key):
        return True
    titles = said.text.istitle() and used.istitle() and whole
    if titles and not (similar or meanings(used)[0] or _ASIDE_KEY.search(key)):
        return True
    if (titles and key.endswith(("ist", "er", "or"))) or _PERSON_KEY.search(key):
        return used.isalpha() and (similar or proper)
    return bool(_PLACE_KEY.search(key)) and proper and whole and not similar and not meanings(used)[0]


def _is_latin(word: str) -> bool:
    return fold(word).isascii()
