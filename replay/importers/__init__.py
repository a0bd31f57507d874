"""Bytes to conversations."""

from replay.importers.locations import find_logs, log_files
from replay.importers.reading import LogReader, read_bytes, read_logs
from replay.importers.records import Unreadable
from replay.importers.schemas import read_tools

__all__ = ["LogReader", "Unreadable", "find_logs", "log_files", "read_bytes", "read_logs", "read_tools"]
