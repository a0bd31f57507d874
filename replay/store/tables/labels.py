"""People's verdicts. No foreign key leads here, so replacing a run or a conversation's findings deletes none."""

from sqlmodel import Field, SQLModel


class LabelRow(SQLModel, table=True):
    __tablename__ = "labels"

    conversation: str = Field(primary_key=True)  # its key in the store
    run: str = Field(primary_key=True)  # empty for the recording
    turn: int = Field(primary_key=True)  # 0 for the recording, like `repeat`
    repeat: int = Field(primary_key=True)
    finding: str = Field(primary_key=True)  # the finding's id; an id of the label's own where no finding matches
    verdict: str | None  # confirmed, false-alarm, or null for a bare note
    body: str  # the whole label as JSON
