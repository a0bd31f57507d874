"""Received spans. They are kept, since a late one has its whole conversation assembled again."""

from sqlmodel import Field, SQLModel


class BundleRow(SQLModel, table=True):
    """Traces that are assembled together: as a rule, those of one conversation."""

    __tablename__ = "bundles"

    number: int = Field(primary_key=True)
    due: float | None = Field(index=True)  # when to assemble it next, in seconds since 1970
    raised: str  # as JSON: when each of its findings was first raised; 0 once it is shown


class SpanRow(SQLModel, table=True):
    __tablename__ = "spans"

    trace: str = Field(primary_key=True)
    id: str = Field(primary_key=True)  # for log records, with their time
    bundle: int = Field(foreign_key="bundles.number", ondelete="CASCADE", index=True)
    received: float
    body: bytes  # zlib-compressed JSON


class BundleTieRow(SQLModel, table=True):
    """What another bundle of the same conversation finds this one by."""

    __tablename__ = "bundle_ties"

    tie: str = Field(primary_key=True)  # a hash, or "watched" for the bundles of `ingest --watch`
    bundle: int = Field(primary_key=True, foreign_key="bundles.number", ondelete="CASCADE", index=True)


class BundleConversationRow(SQLModel, table=True):
    """What the last assembly stored."""

    __tablename__ = "bundle_conversations"

    bundle: int = Field(primary_key=True, foreign_key="bundles.number", ondelete="CASCADE")
    key: str = Field(primary_key=True, foreign_key="conversations.key", ondelete="CASCADE", index=True)
    id: str
    digest: str
