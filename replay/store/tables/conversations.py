"""Ingested logs and what was found in them."""

from sqlmodel import Field, Index, SQLModel, text


class SharedText(SQLModel, table=True):
    """A system prompt or tool list, stored once however many conversations use it."""

    __tablename__ = "shared_texts"

    hash: str = Field(primary_key=True)
    text: str


class ConversationRow(SQLModel, table=True):
    __tablename__ = "conversations"

    number: int = Field(primary_key=True)  # also its row in the search index
    key: str = Field(unique=True)  # the log's id, with a suffix where another conversation had it first
    lineage: str = Field(index=True)  # shared by the rows that an incoming conversation may be a longer copy of
    digest: str = Field(index=True)
    length: int
    fingerprint: str  # of the body and its findings
    source: str
    model: str | None
    prompt_version: str | None
    time: str | None = Field(index=True)
    ingested: str
    opening: str
    user_turns: int
    tool_calls: int
    errors: int
    warnings: int
    unchecked: str | None = Field(index=True)
    prompt: str | None = Field(foreign_key="shared_texts.hash")
    tools: str | None = Field(foreign_key="shared_texts.hash")
    body: bytes  # zlib-compressed JSON, without the prompt and tools


class FindingRow(SQLModel, table=True):
    __tablename__ = "findings"
    # Covers the grouping of findings, which then reads no bodies.
    __table_args__ = (Index("ix_findings_alike", "rule", "tool", "cause", "severity", "model", "prompt_version"),)

    number: int = Field(primary_key=True)
    id: str = Field(index=True)
    conversation: str = Field(foreign_key="conversations.key", ondelete="CASCADE", index=True)
    rule: str
    kind: str
    severity: str
    tool: str | None
    message: int
    owner: int  # the conversation's number, model and prompt version, repeated to spare a join
    model: str | None
    prompt_version: str | None
    cause: str  # the reason without its particulars
    words: str  # what a filter looks in, normalised
    body: str  # the whole finding as JSON


class UnreadableRow(SQLModel, table=True):
    """A record that could not be read, kept for inspection."""

    __tablename__ = "unreadable"

    hash: str = Field(primary_key=True)
    source: str
    reason: str
    raw: bytes
    ingested: str = Field(sa_column_kwargs={"server_default": text("(strftime('%Y-%m-%dT%H:%M:%f+00:00'))")})
