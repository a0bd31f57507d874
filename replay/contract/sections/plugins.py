"""`plugins`: Python files or modules that hold rules of the project's own."""

from replay.contract import Section

SECTION = Section("plugins", list[str], list)
