"""`[[preconditions]]`: what must come before a call: the user's explicit consent, or another call."""

from typing import Literal

from msgspec import Struct

from replay.contract import Section
from replay.contract.expressions import REQUEST_NAMES, validate


class Precondition(Struct, forbid_unknown_fields=True):
    tool: str  # a name or glob
    consent: bool | Literal["confirmed"] = False  # true: the user asked or agreed; "confirmed": agreed when asked
    after: tuple[str, ...] | str = ()  # each of these tools must have succeeded
    same: tuple[str, ...] | str = ()  # arguments that the earlier call must have had, or returned, with the same value
    when: str | None = None

    def __post_init__(self) -> None:
        self.after, self.same = ((names,) if isinstance(names, str) else names for names in (self.after, self.same))
        if not (self.consent or self.after):
            raise ValueError("a precondition needs `consent = true` or `after`")
        if self.same and not self.after:
            raise ValueError("`same` needs `after`")
        if self.when is not None:
            validate(self.when, REQUEST_NAMES)


SECTION = Section("preconditions", list[Precondition], list)
