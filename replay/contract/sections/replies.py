"""`[replies]`: the form and length that the assistant's replies must have."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from replay.contract import Section

Limit = Annotated[int, Meta(ge=1)] | None


class ReplyFormat(Struct, forbid_unknown_fields=True):
    schema: str | dict[str, Any] | None = None  # a JSON Schema, or the file that holds it
    min_characters: Limit = None
    max_characters: Limit = None
    max_words: Limit = None


SECTION = Section("replies", ReplyFormat, ReplyFormat)
