"""`[[invariants]]`: a team's own rules over structured output, arguments and results."""

from msgspec import Struct

from replay.contract import Section
from replay.contract.expressions import REPLY_NAMES, REQUEST_NAMES, RESULT_NAMES, names_in, validate
from replay.contract.repairs import Repair
from replay.findings import Severity


class Invariant(Struct, forbid_unknown_fields=True):
    name: str
    require: str
    when: str | None = None
    each: str | None = None  # a list; `require` must hold for every `item` of it
    tool: str | None = None  # a name or glob; without it the invariant is about replies
    severity: Severity = "error"
    reason: str | None = None
    repair: tuple[Repair, ...] | Repair = ()

    def __post_init__(self) -> None:
        known = REQUEST_NAMES | RESULT_NAMES if self.tool else REPLY_NAMES
        validate(self.require, known | {"item"} if self.each else known)
        for source in filter(None, (self.when, self.each)):
            validate(source, known)
        roots = ("args", "result") if self.tool else ("output",)
        if any(repair.path[0] not in roots for repair in self.repairs):
            raise ValueError(f"the path of this repair must begin with {' or '.join(roots)}")

    @property
    def repairs(self) -> tuple[Repair, ...]:
        return self.repair if isinstance(self.repair, tuple) else (self.repair,)

    @property
    def names(self) -> frozenset[str]:
        """What it reads, and what its repairs write."""
        read = (names_in(source) for source in (self.require, self.when, self.each) if source)
        return frozenset(repair.path[0] for repair in self.repairs).union(*read) - {"item"}


SECTION = Section("invariants", list[Invariant], list)
