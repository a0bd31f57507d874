"""The judge's verdicts, and apart from them the key that says whose answer each was about."""

from sqlmodel import Field, SQLModel


class JudgeKeyRow(SQLModel, table=True):
    __tablename__ = "judge_keys"

    run: str = Field(primary_key=True, foreign_key="runs.name", ondelete="CASCADE")
    conversation: str = Field(primary_key=True, foreign_key="conversations.key", ondelete="CASCADE", index=True)
    turn: int = Field(primary_key=True)
    repeat: int = Field(primary_key=True)
    rule: str = Field(primary_key=True)
    ticket: str = Field(unique=True)  # random


class JudgementRow(SQLModel, table=True):
    __tablename__ = "judgements"

    ticket: str = Field(primary_key=True, foreign_key="judge_keys.ticket", ondelete="CASCADE")
    verdict: str
    body: str  # as JSON; it names the answer by its letter, and no run or candidate
