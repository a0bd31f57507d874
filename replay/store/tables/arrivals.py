"""When each unreadable record was stored. It has no time of its own for `prune` to go by."""

from sqlalchemy import DDL, event
from sqlmodel import Field, SQLModel


class UnreadableArrivalRow(SQLModel, table=True):
    __tablename__ = "unreadable_arrivals"

    hash: str = Field(primary_key=True, foreign_key="unreadable.hash", ondelete="CASCADE")
    ingested: str


_NOTE_ARRIVAL = """
    CREATE TRIGGER note_arrival AFTER INSERT ON unreadable BEGIN
        INSERT INTO unreadable_arrivals VALUES (new.hash, strftime('%%Y-%%m-%%dT%%H:%%M:%%f+00:00'));
    END
"""
event.listen(SQLModel.metadata.tables["unreadable_arrivals"], "after_create", DDL(_NOTE_ARRIVAL))  # type: ignore[no-untyped-call]
