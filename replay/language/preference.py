"""Which languages a text is written in, and which it asks for."""

import re

from replay.language.benefits import mentions
from replay.language.cues import cue
from replay.language.folding import fold
from replay.language.identify import OTHER, language_of, pack_codes
from replay.language.sentences import sentences

_PLAIN_WORD = re.compile(r"(?<!\S)[¿¡]?[^\W\d_]{2,}[.,!?؟،:]*(?!\S)")
_ENOUGH_WORDS = 4
_UNSPACED = re.compile("[\u2e80-\ud7af]{6}")  # Chinese, Japanese and Korean
_SAMPLE = 2000  # characters


def is_substantial(text: str) -> bool:
    """Whether it is more than an "ok thanks", a name or a code, which people write in any language."""
    words = _PLAIN_WORD.findall(fold(text[:_SAMPLE]))
    capitalised = sum(word[0].isupper() for word in _PLAIN_WORD.findall(text[1:_SAMPLE]))
    return len(words) - capitalised >= _ENOUGH_WORDS or bool(_UNSPACED.search(text[:_SAMPLE]))


def languages_used(text: str) -> set[str | None]:
    """Those of its substantial sentences."""
    parts = (text[start:end] for start, end in sentences(text[:_SAMPLE]))
    return {language_of(part) for part in parts if is_substantial(part)}


def languages_asked_for(text: str) -> set[str]:
    """Those that a user names, other than to decline them. A translation may be into any."""
    folded = fold(text)
    if cue("languages", "translation").search(folded):
        return {*pack_codes(), OTHER}
    clauses = re.split(r"[,.;!?\n]", folded)
    return set().union(*(_named(clause) for clause in clauses if not mentions("negation", clause)))


def language_prescribed(system_prompt: str) -> str | None:
    """The one language that a prompt names, unless it says to follow the user."""
    folded = fold(system_prompt)
    named = _named(folded)
    return named.pop() if len(named) == 1 and not cue("languages", "mirroring").search(folded) else None


def _named(folded: str) -> set[str]:
    return {code for code in (*pack_codes(), OTHER) if cue("languages", code).search(folded)}
