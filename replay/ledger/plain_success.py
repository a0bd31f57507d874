"""Results that say only that all went well, in words that may sound like trouble: `{"errcode": 0, "errmsg": "ok"}`."""

import re
from itertools import islice
from typing import Any

from replay.ledger import outcome_words as words
from replay.ledger.fields import leaves

_SUCCESS = re.compile(r"(?:ok|done|success(?:ful)?|succeeded|completed)[.!]?")
_OPENING = re.compile(r"(?:done|success)[.!] |succeeded (?:on|after) ")
_RESERVATION = re.compile(r"\b(?:but|however|although|only|0|nothing|no (?!further|fee|charge))\b")
_NOTHING = ("", "0", "none", "null", "false")
_CODE_KEY = re.compile(r"(?:ret|result|status)?code|ret|msg|data")
_PAST_TRY = re.compile(r"(?:last|prev|previous)(?:error|failure|status)|attempts")
_FIELDS = 6
_BRIEF = 200  # characters


def is_plain_success(payload: Any) -> bool:
    if isinstance(payload, str):
        return bool(_SUCCESS.fullmatch(payload[:_BRIEF].lower())) or _opens_with_success(payload)
    signs = [_sign(words.bare(key), value) for key, value in islice(leaves(payload), _FIELDS + 1)]
    return len(signs) <= _FIELDS and any(signs) and None not in signs


def _opens_with_success(text: str) -> bool:
    """ "Done. This cannot be undone." """
    if len(text) > _BRIEF or not _OPENING.match(plain := text.lower()):
        return False
    return not (_RESERVATION.search(plain) or words.PENDING.search(plain) or words.DENIED.search(plain))


def _sign(key: str, value: Any) -> bool | None:
    """True for a field that tells of success, False for one that tells nothing, and None for any other."""
    text = str(value)[: _BRIEF + 1].lower()
    if _PAST_TRY.fullmatch(key):
        return False
    if _SUCCESS.fullmatch(text) or _opens_with_success(text) or (value is True and key in ("ok", "success")):
        return True
    if value in (200, 201, 204) and words.HTTP_KEY.fullmatch(key):
        return True
    of_errors = words.ERROR_KEY.fullmatch(key) or _CODE_KEY.fullmatch(key) or key in ("message", "errmsg", "errcode")
    return False if of_errors and text in _NOTHING else None
