"""Timestamps in any spelling. One with no zone is taken as UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

_EPOCH = re.compile(r"\d{9,19}(\.\d+)?")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([/.-])(\d\d?)\2(?:\d{4}|\d\d)(?!\d)")
_SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}(\.\d+)?")
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d)")  # dateutil would turn the sign round, as POSIX does
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "UTC": 0, "GMT": 0, "Z": 0}


def read_time(value: Any, day_first: bool | None = None) -> datetime:
    """Raises ValueError for what is no time, or could be two."""
    written = str(value).strip()
    try:
        if _EPOCH.fullmatch(written):
            count = float(written)
            while count > 1e11:  # milli-, micro- or nanoseconds
                count /= 1000
            return datetime.fromtimestamp(count, UTC)
        if _SPREADSHEET_DAYS.fullmatch(written):
            return datetime(1899, 12, 30, tzinfo=UTC) + timedelta(seconds=round(float(written) * 86400))
        try:
            moment = datetime.fromisoformat(written)
        except ValueError:
            moment = _spelt_out(written, day_first)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError as error:
        raise ValueError(f"{written[:40]!r} is not a time") from error


def iso_time(value: Any) -> str | None:
    """ISO 8601 in UTC, for times that are only shown: None where there is none to read."""
    return _iso_time(str(value)) if value else None


@lru_cache(maxsize=256)  # each request of a trace repeats the history, with its times
def _iso_time(written: str) -> str | None:
    with suppress(ValueError):
        return read_time(written).isoformat()
    return None


def seconds(value: Any) -> float:
    """Since 1970, for ordering; 0 where there is no time to read."""
    if value:
        with suppress(ValueError):
            return read_time(value).timestamp()
    return 0.0


def is_day_first(values: Iterable[Any]) -> bool | None:
    """What the first date that can be read only one way says of its column."""
    for value in values:
        if (date := _YEAR_LAST.search(str(value)[:80])) and (date[2] == "." or max(int(date[1]), int(date[3])) > 12):
            return int(date[3]) <= 12
    return None


def _spelt_out(written: str, day_first: bool | None) -> datetime:
    from dateutil import parser

    if len(written) > 80 or not re.search(r"\d{4}|\d[/.-]\d+[/.-]\d", written):
        raise ValueError(f"{written[:40]!r} is not a date and time")
    date = _YEAR_LAST.search(written)
    if day_first is None:
        day_first = is_day_first([written])
    if date and day_first is None and int(date[1]) != int(date[3]):
        raise ValueError(f"{written!r} may be day or month first; set `day_first` under [columns] in the contract")
    return parser.parse(_NAMED_OFFSET.sub("", written), dayfirst=bool(date and day_first), tzinfos=_zone_offset)


def _zone_offset(name: str | None, offset: int | None) -> int:
    if offset is None and name and name not in _ZONE_HOURS:
        raise ValueError(f"the time zone {name!r} is not known; write it as an offset")
    return _ZONE_HOURS.get(name or "", 0) * 3600 if offset is None else offset
