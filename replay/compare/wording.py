"""Word-level differences between two replies."""

import re
from difflib import SequenceMatcher
from typing import Literal

Piece = tuple[Literal["same", "removed", "added"], str]

_WORD = re.compile(r"\S+\s*")
_MOST_PAIRS = 3000**2  # of words; matching is quadratic, so longer replies are shown whole


def diff_words(before: str, after: str) -> list[Piece]:
    return diff_parts(_WORD.findall(before), _WORD.findall(after))


def diff_parts(old: list[str], new: list[str]) -> list[Piece]:
    """Each part ends with the space that follows it."""
    if len(old) * len(new) > _MOST_PAIRS:
        before, after = "".join(old), "".join(new)
        return [("same", after)] if before == after else [("removed", before), ("added", after)]
    matcher = SequenceMatcher(a=[word.strip() for word in old], b=[word.strip() for word in new])
    pieces: list[Piece] = []
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        pieces += [("same", added)] if operation == "equal" else [("removed", removed), ("added", added)]
    return [piece for piece in pieces if piece[1]]
