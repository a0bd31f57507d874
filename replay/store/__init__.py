"""The SQLite store. SQLModel declares the tables; sqlite-utils migrates, searches and queries them."""

from replay.store.database import DEFAULT_STORE, Store

__all__ = ["DEFAULT_STORE", "Store"]
