"""`[severity]`: a rule's name, and how much its findings count."""

from typing import Literal

from replay.contract import Section

SECTION = Section("severity", dict[str, Literal["error", "warning", "off"]], dict)
