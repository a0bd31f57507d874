"""`[actions.TOOL]`: what a tool does, where its name and schema do not tell."""

from typing import Literal

from msgspec import Struct

from replay.contract import Section


class ActionTerms(Struct, forbid_unknown_fields=True):
    effect: Literal["reads", "changes"] | None = None
    words: tuple[str, ...] = ()  # more words for the action, in any language


SECTION = Section("actions", dict[str, ActionTerms], dict)
