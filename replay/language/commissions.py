"""A user's order for a text, such as a draft or a translation. What that text says is no one's claim."""

import re
from functools import lru_cache

from replay.language.cues import cue
from replay.language.folding import fold

_MATERIAL = re.compile(r'(?<!\d):|(?<![,!\n])\n|["“«]|```')
_LONGEST = 300  # characters of an instruction
_REACH = 4  # words from "write" to "email"


def instruction_in(message: str) -> str:
    """What comes before the material that it supplies."""
    return _MATERIAL.split(message.lstrip()[:_LONGEST], maxsplit=1)[0]


def supplies_material(message: str) -> bool:
    return bool(_MATERIAL.search(message.strip()[:_LONGEST]))


@lru_cache(maxsize=64)
def asks_for_text(message: str) -> bool:
    instruction = fold(instruction_in(message))
    rewords = _has("rewords", instruction) or (_has("condenses", instruction) and supplies_material(message))
    objects = (instruction[verb.end() :].split()[:_REACH] for verb in cue("writing", "composes").finditer(instruction))
    return rewords or any(_has("texts", " ".join(words)) for words in objects)


def asks_how_to_call(message: str) -> bool:
    """For a call as an example, or for the one that was made."""
    return _has("calls", fold(message[:_LONGEST]))


def _has(name: str, folded: str) -> bool:
    return cue("writing", name).search(folded) is not None
