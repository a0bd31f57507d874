"""Replays."""

from sqlmodel import Field, SQLModel


class RunRow(SQLModel, table=True):
    __tablename__ = "runs"

    name: str = Field(primary_key=True)
    created: str
    body: str  # the run's description as JSON


class ReplayedTurnRow(SQLModel, table=True):
    __tablename__ = "replayed_turns"

    run: str = Field(primary_key=True, foreign_key="runs.name", ondelete="CASCADE")
    conversation: str = Field(primary_key=True, foreign_key="conversations.key", ondelete="CASCADE", index=True)
    turn: int = Field(primary_key=True)
    repeat: int = Field(primary_key=True)
    body: str  # the recorded and the candidate's answer as JSON
