"""`[[forbidden]]`: tools that must not be called, ever or under a condition."""

from msgspec import Struct

from replay.contract import Section
from replay.contract.expressions import REQUEST_NAMES, validate


class Ban(Struct, forbid_unknown_fields=True):
    tool: str  # a name or glob
    when: str | None = None
    reason: str | None = None

    def __post_init__(self) -> None:
        if self.when is not None:
            validate(self.when, REQUEST_NAMES)


SECTION = Section("forbidden", list[Ban], list)
