"""`[actions.TOOL]`: what a tool does, where its name and schema do not tell."""

import re
from typing import Literal

from msgspec import Struct

from replay.contract import Section


class ActionTerms(Struct, frozen=True, forbid_unknown_fields=True):
    effect: Literal["reads", "changes"] | None = None
    words: tuple[str, ...] = ()  # more words for the action, in any language
    side_effects: tuple[str, ...] = ()  # other actions that a success performs
    # Regular expressions, searched in the result's text.
    success: str | None = None  # a result that matches none of the three has failed
    failure: str | None = None
    pending: str | None = None

    def __post_init__(self) -> None:
        for key in ("success", "failure", "pending"):
            try:
                re.compile(getattr(self, key) or "")
            except re.error as error:
                raise ValueError(f"`{key}` is not a regular expression: {error}") from error

    def outcome_in(self, result: str) -> Literal["succeeded", "failed", "pending"] | None:
        if self.failure and re.search(self.failure, result):
            return "failed"
        if self.pending and re.search(self.pending, result):
            return "pending"
        if self.success:
            return "succeeded" if re.search(self.success, result) else "failed"
        return None


SECTION = Section("actions", dict[str, ActionTerms], dict)
