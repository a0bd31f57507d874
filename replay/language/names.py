"""The meaning of identifiers and labels: tool names, argument keys, statuses."""

import re
from functools import lru_cache

from replay.language.identify import OTHER, language_of
from replay.language.words import Word, vocabulary

_JOINTS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_./:-]+|(?<=[a-z])(?=\d)")
_LONGEST = 400  # characters


@lru_cache(maxsize=8192)
def name_words(name: str) -> tuple[Word, ...]:
    """The words of `sendQuote`, `crm.create-lead` or a short text, in any language with a pack."""
    spaced = _JOINTS.sub(" ", name[:_LONGEST]).lower()
    code = "en" if spaced.isascii() and spaced.count(" ") < 3 else language_of(spaced)
    return tuple(vocabulary("en" if code is None or code == OTHER else code).read(spaced))
