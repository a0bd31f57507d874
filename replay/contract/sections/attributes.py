"""`[attributes]`: a catalogue's own words for product characteristics."""

from msgspec import Struct

from replay.contract import Section


class AttributeTerms(Struct, forbid_unknown_fields=True):
    words: dict[str, tuple[str, ...]] = {}  # a field name or a value, and other ways to say it in any language


SECTION = Section("attributes", AttributeTerms, AttributeTerms)
