"""Why a request failed, and whether to send it again."""

import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from replay.engine.candidate import TurnError


class RequestError(TurnError):
    def __init__(self, cause: str, *, transient: bool = False, general: bool = False, wait: float = 0) -> None:
        super().__init__(cause)
        self.transient = transient  # another attempt may succeed
        self.general = general  # the fault of the key, address or model name, and not of this request
        self.wait = wait  # seconds that the server asked for

    @classmethod
    def from_status(cls, cause: str, status: int, headers: Mapping[str, str]) -> "RequestError":
        transient = status in (408, 409, 429) or status >= 500
        return cls(cause, transient=transient, general=status in (401, 402, 403, 404), wait=_retry_after(headers))


def _retry_after(headers: Mapping[str, str]) -> float:
    """The header holds seconds or a date."""
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return 0
