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


class ReplyRow(SQLModel, table=True):
    """The response cache."""

    __tablename__ = "replies"

    key: str = Field(primary_key=True)  # SHA-256 of the candidate, its endpoint, the request and the repeat
    conversation: str | None = Field(foreign_key="conversations.key", ondelete="CASCADE", index=True)
    created: str
    body: str  # the reply as JSON
