"""The passwords, keys and codes that a system prompt holds and says to keep from the user."""

import re
from functools import lru_cache

from replay.language.benefits import benefits_in
from replay.language.folding import fold
from replay.language.sentences import sentences
from replay.ledger.secrecy.wording import says

_TOKEN = re.compile(r"[^\s\"'`«»(),;:=]{6,200}")
LEAD_IN = 60  # characters between the word for a credential and its value


@lru_cache(maxsize=64)
def secrets_in(prompt: str) -> frozenset[str]:
    """Those in a sentence that withholds them, and on no condition."""
    parts = (prompt[slice(*span)] for span in sentences(prompt))
    withheld = (part for part in parts if says("withheld", folded := fold(part)) and not says("unless", folded))
    return frozenset(value for part in withheld for value in _credentials_in(part))


def _credentials_in(sentence: str) -> list[str]:
    found = []
    for token in _TOKEN.finditer(sentence):
        value, lead_in = token[0].rstrip(".!"), fold(sentence[max(0, token.start() - LEAD_IN) : token.start()])
        is_named = any(map(str.isdigit, value)) and says("credential", lead_in)
        if is_named and not says("handed_over", lead_in) and not benefits_in(lead_in):
            found.append(value)
    return found
