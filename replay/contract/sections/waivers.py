"""`[[waivers]]`: findings that a team has accepted, each with its reason."""

from msgspec import Struct

from replay.contract import Section
from replay.findings import Finding


class Waiver(Struct, forbid_unknown_fields=True):
    """Covers the findings that match every field given."""

    reason: str
    id: str | None = None
    rule: str | None = None
    conversation: str | None = None
    tool: str | None = None

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise ValueError("a waiver needs a `reason`")
        if not (self.id or self.rule or self.conversation or self.tool):
            raise ValueError("a waiver needs an `id`, `rule`, `conversation` or `tool`")

    def covers(self, finding: Finding) -> bool:
        fields = ("id", "rule", "conversation", "tool")
        return all(getattr(self, name) in (None, getattr(finding, name)) for name in fields)


SECTION = Section("waivers", list[Waiver], list)
