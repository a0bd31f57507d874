"""Bytes to conversations."""

from replay.importers.reading import Unreadable, read_bytes, read_logs, read_tools

__all__ = ["Unreadable", "read_bytes", "read_logs", "read_tools"]
