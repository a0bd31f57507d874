"""Bytes to conversations."""

from replay.importers.reading import LogReader, log_files, read_bytes, read_logs
from replay.importers.records import Unreadable
from replay.importers.schemas import read_tools

__all__ = ["LogReader", "Unreadable", "log_files", "read_bytes", "read_logs", "read_tools"]
