"""`[playback.TOOL]`: how a candidate's calls are matched with recorded ones. `[playback."*"]` is for every tool."""

from typing import Any

from msgspec import Struct

from replay.contract import Section


class PlaybackTerms(Struct, forbid_unknown_fields=True):
    """Arguments are named by key, or by a dotted path with no list positions."""

    ignore: tuple[str, ...] = ()
    loose: tuple[str, ...] = ()  # free text: any wording, but no other id, amount or address
    exact: tuple[str, ...] = ()  # not free text, whatever the name suggests
    stub: str | dict[str, Any] | list[Any] | None = None  # the result of an unrecorded call; `$name` is an argument
    recorded_as: str | None = None  # the tool's name in the logs, where it has been renamed since


SECTION = Section("playback", dict[str, PlaybackTerms], dict)
