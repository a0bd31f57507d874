"""Errors that are the user's to fix. The command line prints them as one line and exits 2."""

from collections.abc import Iterable
from difflib import get_close_matches


class ReplayError(Exception):
    """The message names the cause and, where there is one, the fix."""


class UnknownNameError(ReplayError):
    def __init__(self, what: str, name: str, known: Iterable[str]) -> None:
        choices = sorted(known)
        nearest = get_close_matches(name, choices, n=1)
        hint = f"did you mean {nearest[0]!r}?" if nearest else f"known: {', '.join(choices) or 'none'}"
        super().__init__(f"unknown {what} {name!r}; {hint}")
