"""Attributes that the assistant states and the catalogue has no field for: the source's gaps that cost the most."""

import re
from collections.abc import Iterator
from functools import cached_property

from replay.audit.items import Catalogue, field_key
from replay.audit.results import Tally
from replay.language.stated.attributes import UNCHECKED_GROUPS, Attribute, Vocabulary, with_implied
from replay.language.stated.cues import is_spanish
from replay.language.stated.values import values_in
from replay.language.stated.words import key_words, normal_key, words_in
from replay.ledger import Ledger
from replay.ledger.facts.stated_attributes import judge_attributes
from replay.ledger.rows import NAME_KEYS, items_of
from replay.ledger.typed.claims import Claim, declared_in, read_claim

_GROUP_FIELDS = {  # a field for a whole group of attributes
    "colours": r"colou?r|цвет|لون",
    "materials": r"material|fabric|composition|материал|خامه|ماده",
    "origins": r"origin|origen|country|madein|страна|pais|منشا",
    "contents": r"ingredient|allergen|diet|состав|مكونات",
}
_MEASURES = {  # by what they are called: their units, and the fields that may hold them
    "weight or load": ("g kg lb tonne", r"weight|load|capacity|kg$|lbs?$|вес|нагруз|peso|carga|وزن|حموله"),
    "dimensions": ("mm cm m inch foot", r"width|height|depth|length|dimens|size|[cm]m$|ширин|высот|размер|medid|ancho"),
}
_SHORT = 40  # characters of a value; a longer one is prose, and no field
_MOST_VALUES = 500  # of one field that are read


class StatedAttributes:
    def __init__(self, catalogue: Catalogue, vocabulary: Vocabulary) -> None:
        self.tally = Tally()
        self._catalogue, self._vocabulary = catalogue, vocabulary
        self._paths = {field_key(path) for path in catalogue.key_counts}
        self._keys = "\n".join(step for path in self._paths for step in path)

    def add(self, ledger: Ledger) -> None:
        """What a retrieved description bears out is no gap, though it has no field."""
        stated: dict[tuple[int, str], tuple[str, str]] = {}
        for said in judge_attributes(ledger):
            text = ledger.messages[said.message].text[slice(*said.span)]
            self.tally.observations += said.type == "source-fact"
            if said.fault:
                results = " ".join(ledger.messages[index].text for index in said.evidence)
                stated |= {(said.message, name): (kind, text) for kind, name in self._fieldless(text, results)}
        for index, message in enumerate(ledger.messages):
            declared = declared_in(message) if message.role == "assistant" else None
            for claim in map(read_claim, declared.claims if declared else ()):
                if isinstance(claim, Claim) and claim.field_path and claim.type == "source_fact":
                    self.tally.observations += 1
                    leaf = field_key((claim.field_path,))[-1]
                    if claim.state != "not_in_source" and not any(leaf == path[-1] for path in self._paths):
                        stated[index, claim.field_path] = "typed-claim", claim.wording
        for (index, name), (kind, text) in stated.items():
            self.tally.fault(kind, "warning", name, f"{ledger.conversation.id}, message {index}: “{text}”")

    def _fieldless(self, text: str, results: str) -> Iterator[tuple[str, str]]:
        held = self._concepts | with_implied(self._vocabulary.stated_in(results[:20_000]))
        for attribute in self._attributes(text):
            group_field = _GROUP_FIELDS.get(attribute.group)
            if attribute.senses.isdisjoint(held) and not (group_field and re.search(group_field, self._keys)):
                yield attribute.group, attribute.concept
        units = {value.unit for value in values_in(text, spanish=is_spanish(text)) if value.kind == "measure"}
        for name, (listed, fields) in _MEASURES.items():
            if units & set(listed.split()) and not re.search(fields, self._keys, re.MULTILINE):
                yield "measures", name

    def _attributes(self, text: str) -> list[Attribute]:
        found = self._vocabulary.attributes_in(words_in(text), is_spanish(text))
        return [attribute for attribute in found if attribute.group not in UNCHECKED_GROUPS]

    @cached_property
    def _concepts(self) -> frozenset[str]:
        """Those that a key names, or that some item has as a field's value."""
        texts: dict[tuple[str, ...], set[str]] = {}
        for item in self._catalogue.items:
            for path, value in item.fields.items():
                seen = texts.setdefault(path, set())
                if len(seen) < _MOST_VALUES and normal_key(path[-1]) not in NAME_KEYS:
                    parts = items_of(value) if isinstance(value, list) or len(str(value)) <= _SHORT else []
                    seen.update(part for part in parts if isinstance(part, str))
        keys = (" ".join(key_words(path[-1])) for path in texts)
        return with_implied(set().union(*map(self._vocabulary.stated_in, {*keys}.union(*texts.values()))))
