"""`[quality]`: the least share of answers that must be free of findings, on each axis and in each category."""

from typing import Annotated

from msgspec import Meta, Struct

from replay.contract import Section

Share = Annotated[float, Meta(ge=0, le=1)]


class Quality(Struct, forbid_unknown_fields=True):
    threshold: Share | None = None
    categories: dict[str, Share] = {}  # by tag


SECTION = Section("quality", Quality, Quality)
