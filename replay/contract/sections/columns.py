"""`[columns.transcript]` and `[columns.journal]`: the columns of home-made logs, where their names are unusual."""

from msgspec import Struct, field

from replay.contract import Section
from replay.conversation import Mark, Role


class TableColumns(Struct, forbid_unknown_fields=True):
    table: str | None = None  # in a SQLite file
    conversation: str | None = None
    time: str | None = None
    call_id: str | None = None
    tool: str | None = None
    arguments: str | None = None
    result: str | None = None
    status: str | None = None
    error: str | None = None
    statuses: dict[str, Mark] = {}  # what each of the status column's own words means


class TranscriptColumns(TableColumns):
    role: str | None = None
    text: str | None = None
    order: str | None = None
    calls: str | None = None
    model: str | None = None
    roles: dict[str, Role] = {}


class Columns(Struct, forbid_unknown_fields=True):
    transcript: TranscriptColumns = field(default_factory=TranscriptColumns)
    journal: TableColumns = field(default_factory=TableColumns)
    day_first: bool | None = None  # whether 01/02/2026 is the first of February


SECTION = Section("columns", Columns, Columns)
