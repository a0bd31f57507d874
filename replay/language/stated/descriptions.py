"""What a clause says that a product is like."""

import re
from collections.abc import Iterator

from msgspec import Struct, structs

from replay.language.stated.attributes import UNCHECKED_GROUPS, Attribute, Vocabulary
from replay.language.stated.clauses import Clause, Reply
from replay.language.stated.cues import cue_hits, cues_in, has_currency, is_spanish
from replay.language.stated.units import DURATIONS
from replay.language.stated.values import Value, split_ids, values_in
from replay.language.stated.words import Words, words_in

_COUNTED = frozenset({"drawer", "shelf", "bedroom", "bathroom", "pocket", "airbag", "speaker", "camera", "usb", "port"})
_LASTING = frozenset({"warranty", "battery", "long-battery", "commitment"})
_TECHNICAL_TERM = re.compile(r"(?<![\w/-])(?:IPX?\d\d?|[A-Z]{2,5}\d{1,2}X?)(?![\w/-])")
_BUSINESS = frozenset({"price", "total", "stock", "logistics", "rate", "identifier", "negation", "month", "own"})
_PRODUCTS = frozenset(  # as often the thing bought as a part of it
    {"charger", "speaker", "camera", "router", "microphone", "fridge", "washer", "dryer", "television", "filter"}
    | {"case", "oven", "microwave", "dishwasher", "coffee-maker", "projector", "shelf", "grinder", "lock", "towels"}
    | {"certificate", "coated", "lights", "breakfast", "meals", "parking", "strap", "lid", "lens"}
)
_SOLD_APART = frozenset({"places", "services", "build", "vehicles"})
_NOT_DESCRIBING = frozenset({"negation", "absent", "former", "another", "comparison", "price", "logistics", "stock"})
_TIME_OF_DAY = re.compile(r"\d:\d\d")
_QUOTED = re.compile("«[^«»]{1,40}»")  # a name
_CODE = re.compile(r"\b[A-Z]{2,4}-\d+")
_SHORT = 240  # characters of a question that a bare yes answers


class Description(Struct, frozen=True):
    words: Words
    spanish: bool
    attributes: list[Attribute]
    measures: list[Value] = []
    terms: list[str] = []  # such as IP68, which read the same in any language
    unlisted: Words = ()  # what follows `comes with` and the like, where the vocabulary knows none of it
    negated: bool = False  # it continues a list that a negation began
    pure: bool = False
    plain: Words = ()  # its other words, where it describes and does not deny
    counts: tuple[float, ...] = ()  # in its sentence; a measure may be so many times the record's
    compares: bool = False  # its measures may be sums or differences

    @property
    def in_english(self) -> bool:
        return not self.spanish and all(map(str.isascii, filter(str.isalpha, self.words)))

    @property
    def claims(self) -> bool:
        """Whether it could be a fault even with no record in view."""
        return bool(self.measures or self.terms or self.unlisted or any(a.group != "terms" for a in self.attributes))


def describe(reply: Reply, clauses: list[Clause], vocabulary: Vocabulary) -> Iterator[Description | None]:
    """One item for each clause of a sentence; None for a clause that describes nothing."""
    negated = False
    timetable = _TIME_OF_DAY.search(reply.text, clauses[0].span[0], clauses[-1].span[1])
    logistics = bool(timetable) or any("logistics" in clause.cues for clause in clauses)
    compares = any(clause.cues & {"total", "comparison", "bound"} for clause in clauses)
    for clause, following in zip(clauses, [*clauses[1:], None], strict=True):
        text = reply.text[slice(*clause.span)]
        negated = negated and len(clause.words) <= 4
        answered_no = bool(following and len(following.words) <= 2 and following.cues & {"negation", "absent"})
        found = vocabulary.attributes_in(clause.words, reply.spanish)
        attributes = [] if answered_no else list(_claims(found, text, clause, following, reply.spanish))
        measures = list(_measures(text, found, reply.spanish, vocabulary, logistics))
        lists_features = attributes or measures or clause.cues & {"feature", "have", "each"}
        described = Description(
            clause.words,
            reply.spanish,
            attributes,
            measures,
            terms=[] if clause.cues & _BUSINESS else _TECHNICAL_TERM.findall(text),
            unlisted=() if attributes or measures else _unlisted(clause, found, reply.spanish),
            negated=negated,
            pure="pure" in clause.cues and not negated,
            plain=clause.words if lists_features and not (negated or clause.cues & _NOT_DESCRIBING) else (),
            counts=_counts(reply, clauses) if measures else (),
            compares=compares,
        )
        yield described if attributes or described.claims or described.plain else None
        negated = negated or ("negation" in clause.cues and (bool(found) or len(clause.words) > 3))


def _claims(
    found: list[Attribute], text: str, clause: Clause, following: Clause | None, spanish: bool
) -> Iterator[Attribute]:
    """Leaves out attribute words that are a unit, a quoted name, part of a code, or a thing beside its price."""
    if not found:
        return
    hits = cue_hits(clause.words, spanish)
    units = {hit.start for hit in hits if hit.term.group == "units" and clause.words[hit.start - 1].isdigit()}
    quoted = words_in(" ".join([*_QUOTED.findall(text), *_CODE.findall(text)]))
    priced = has_currency(clause.words, spanish)
    price_follows = following and len(clause.words) <= 7 and has_currency(following.words[:4], spanish)
    for claim in found:
        if claim.group in UNCHECKED_GROUPS or claim.start in units or clause.words[claim.start] in quoted:
            continue
        if "stock" in clause.cues and claim.start and clause.words[claim.start - 1].isdigit():
            continue  # the goods that are counted
        thing = claim.concept in _PRODUCTS and (priced or claim.end - claim.start == 1)
        on_sale = thing and not clause.cues & {"feature", "have"}
        if _is_about_a_product(claim, clause) and not (on_sale and (priced or price_follows)):
            incidental = claim.incidental or on_sale or (priced and claim.group in _SOLD_APART)
            yield structs.replace(claim, incidental=incidental)


def _is_about_a_product(claim: Attribute, clause: Clause) -> bool:
    """A country may be where the customer is going, and praise may be for their choice."""
    if claim.concept == "praise":
        wordy = len(clause.words) >= 3 and "".join(clause.words).isalpha()
        return wordy and not clause.cues & {"verdict", "advice", "person", "dealing", *_BUSINESS - {"negation"}}
    return claim.group != "origins" or "origin" in clause.cues


def _counts(reply: Reply, clauses: list[Clause]) -> tuple[float, ...]:
    values = reply.values((clauses[0].span[0], clauses[-1].span[1]))
    return tuple(value.readings[0] for value in values[:8] if value.kind == "number" and value.unit in ("", "piece"))


def affirmed(question: str, reply: Reply, vocabulary: Vocabulary) -> tuple[Clause, Description] | None:
    """A yes states what was asked: the clause with the yes, and the one attribute of the question."""
    if len(question) > _SHORT or not re.search("[?؟]", question) or not (first := reply.opening_yes):
        return None
    if reply.cues((0, _SHORT)) & {"unknown", "negation", "stock", "offer", "assumption"}:
        return None
    words, spanish = words_in(split_ids(question)[1]), is_spanish(question)
    if cues_in(words, spanish) & {"stock", "sells"}:
        return None
    found = vocabulary.attributes_in(words, spanish)
    asked = [a for a in found if a.group not in {*UNCHECKED_GROUPS, "colours", "vague"} and not a.incidental]
    asked = [a for a in asked if a.concept not in _PRODUCTS or a.end - a.start > 1 or a.group == "places"]
    return (first, Description(words, spanish, asked)) if len(asked) == 1 else None


def _measures(
    text: str, found: list[Attribute], spanish: bool, vocabulary: Vocabulary, logistics: bool
) -> Iterator[Value]:
    lasting = any(attribute.concept in _LASTING for attribute in found)
    for value in values_in(text, spanish=spanish, spelled=True):
        if value.cues & {"bound", "per"} or (value.unit in ("", "hour") and "ordinal" in value.cues):
            continue
        if value.kind == "number" and not value.unit:
            counted = vocabulary.attributes_in(words_in(text[value.span[1] :])[:1], spanish)
            yield from (structs.replace(value, unit=a.concept) for a in counted if a.concept in _COUNTED)
        elif value.kind != "measure" or value.unit in ("night", "room", "seat"):
            continue
        elif value.unit not in DURATIONS or lasting or (value.unit == "hour" and not logistics):
            yield value


def _unlisted(clause: Clause, found: list[Attribute], spanish: bool) -> Words:
    if "feature" not in clause.cues or clause.cues & _BUSINESS or any(map(str.isdigit, clause.words)):
        return ()
    hits = cue_hits(clause.words, spanish)
    start = next(hit.end for hit in hits if hit.term.name == "feature")
    if any(attribute.start >= start for attribute in found):
        return ()
    small = {place for hit in hits for place in range(hit.start, hit.end)}
    return tuple(
        word for place, word in enumerate(clause.words) if place >= start and place not in small and len(word) > 2
    )
