"""Replays."""

from sqlmodel import Field, Index, SQLModel


class RunRow(SQLModel, table=True):
    __tablename__ = "runs"

    name: str = Field(primary_key=True)
    created: str
    body: str  # the run's description as JSON


class ReplayedTurnRow(SQLModel, table=True):
    __tablename__ = "replayed_turns"
    # `diff` ranks a whole run from this index alone, and reads the bodies of only the turns that it shows.
    __table_args__ = (
        Index(
            "turn_marks", "run", "conversation", "turn", "repeat", "status", "faults", "undecided", "calls", "wording"
        ),
    )

    run: str = Field(primary_key=True, foreign_key="runs.name", ondelete="CASCADE")
    conversation: str = Field(primary_key=True, foreign_key="conversations.key", ondelete="CASCADE", index=True)
    turn: int = Field(primary_key=True)
    repeat: int = Field(primary_key=True)
    status: str  # against the recording
    faults: str  # this and the next three: `compare.marks.Marks` of the candidate's answer
    undecided: bool
    calls: str
    wording: str
    body: str  # the recorded and the candidate's answer as JSON


class ReplyRow(SQLModel, table=True):
    """The response cache."""

    __tablename__ = "replies"

    key: str = Field(primary_key=True)  # SHA-256 of the candidate, its endpoint, the request and the repeat
    conversation: str | None = Field(foreign_key="conversations.key", ondelete="CASCADE", index=True)
    created: str
    body: str  # the reply as JSON
